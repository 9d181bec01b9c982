# Mountain Car in 3D, with the 2D car as its source
defaults:
  - override /approximator@_global_.approximator: tiles
  - override /transfer_method@_global_.transfer_method: q_reuse
_target_: headstart.domains.mountain_car.MountainCar3D
power: 0.001
power_spread: 0.0
goal: 0.5
start_spread: 0.0
discount: 1.0
max_steps: 5000
usual:
  # Step size and ε are chosen for each arm from one grid: see docs/mountain_car.md.
  learner: {step_size: 0.8, epsilon: 0.0, epsilon_decay: 0.99, trace_decay: 0.95}
  approximator: {tilings: 14}
  source: {domain: mountain_car, episodes: 100}
  target: {episodes: 600, evaluate_every: 1}
  threshold: {value: -300, window: 10}
  metrics: {floor: -5000}
  with:
    q_reuse: &transfer
      learner: {step_size: 0.2}
    shaping: *transfer
