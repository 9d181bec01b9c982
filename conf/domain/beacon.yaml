# A torus with the goal anywhere, and a compass among features that do not transfer
defaults:
  - override /transfer_method@_global_.transfer_method: shaping
  - override /feature_selector@_global_.feature_selector: cross_validated
_target_: headstart.domains.beacon.Beacon
size: 7
discount: 0.95
max_steps: 500
usual:
  learner: {step_size: 1.0, epsilon: 0.01}
  feature_selector: {features: [goal_x, goal_y]}
  source: {tasks: 8, episodes: 500}
  target: {episodes: 100}
  threshold: {value: -5, window: 10}
