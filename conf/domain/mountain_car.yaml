# Mountain Car in 2D, at the settings of Taylor, Kuhlmann & Stone (2008)
defaults:
  - override /approximator@_global_.approximator: tiles
_target_: headstart.domains.mountain_car.MountainCar
power: 0.001
power_spread: 0.0
goal: 0.5
start_spread: 0.0
discount: 1.0
max_steps: 5000
usual:
  learner: {step_size: 0.5, epsilon: 0.1, epsilon_decay: 0.99, trace_decay: 0.95}
  approximator: {tilings: 14}
  target: {episodes: 200}
  threshold: {value: -150, window: 10}
