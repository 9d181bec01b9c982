# A cliff along any edge of a grid, walked in either direction: 8 tasks
defaults:
  - override /transfer_method@_global_.transfer_method: shaping
  - override /feature_selector@_global_.feature_selector: cross_validated
_target_: headstart.domains.cliff.Cliff
size: 5
discount: 0.95
max_steps: 500
usual:
  learner: {step_size: 1.0, epsilon: 0.01}
  feature_selector: {features: [sensor]}
  source: {tasks: 8, episodes: 300}
  target: {episodes: 100}
  threshold: {value: -12, window: 5}
