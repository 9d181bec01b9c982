# Mountain Car in 2D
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
  # Tuned for learning from scratch: see docs/mountain_car.md.
  learner: {step_size: 0.8, epsilon: 0.0, epsilon_decay: 0.99, trace_decay: 0.85, initial_value: -100}
  approximator: {tilings: 14, tiles: 2}
  target: {steps: 15000}
  threshold: {value: -150, window: 10}
