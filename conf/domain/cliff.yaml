# A cliff along any edge of a grid, walked in either direction: 8 tasks
defaults:
  - override /transfer_method@_global_.transfer_method: shaping
  - override /feature_selector@_global_.feature_selector: cross_validated
_target_: headstart.domains.cliff.Cliff
size: 5
discount: 0.95
max_steps: 500
usual:
  # tuned: see docs/potentials.md
  learner: {step_size: 1.0, epsilon: 0.0, initial_value: -6.0}
  feature_selector: {features: [sensor]}
  source: {tasks: 8, episodes: 300}
  target: {episodes: 100}
  threshold: {value: -12, window: 5}
  with:
    shaping:  # the potential sets the level
      learner: {initial_value: 0.0}
