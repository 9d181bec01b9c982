# 3D Mountain Car with a weaker engine and at most 500 steps, and the like 2D car as its source
defaults: [mountain_car_3d, _self_]
power: 0.0007
max_steps: 500
usual:
  learner: {step_size: 0.4, trace_decay: 0.98, initial_value: 0}  # see docs/timbrel.md
  approximator: {tiles: 3}
  source: {domain: mountain_car_low_power}
  threshold: {value: -300}
  metrics: {floor: -500}
