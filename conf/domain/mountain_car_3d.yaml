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
  # Scratch and Q-value reuse were tuned with equal effort: see docs/mountain_car.md.
  learner: {step_size: 0.8, epsilon: 0.0, epsilon_decay: 0.99, trace_decay: 0.95, initial_value: 100}
  approximator: {tilings: 14, tiles: 2}
  source: {domain: mountain_car_paper, episodes: 100}
  target: {steps: 100000}
  threshold: {value: -210, window: 10}
  metrics: {floor: -5000}
  with:
    q_reuse: &from_values
      learner: {step_size: 0.1, trace_decay: 0.85, initial_value: 0}
      approximator: {tilings: 14, tiles: 6}
    shaping: *from_values
    max_q_init: *from_values
    value_function:
      <<: *from_values
      approximator: {tilings: 14, tiles: 8}  # the source's, so that the weights line up
