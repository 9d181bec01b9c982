# A torus with the goal anywhere, and a compass among features that do not transfer
defaults:
  - override /transfer_method@_global_.transfer_method: shaping
  - override /feature_selector@_global_.feature_selector: cross_validated
_target_: headstart.domains.beacon.Beacon
size: 7
discount: 0.95
max_steps: 500
usual:
  # tuned: see docs/potentials.md
  learner: {step_size: 0.25, epsilon: 0.0, trace_decay: 0.75, initial_value: -6.0}
  feature_selector: {features: [goal_x, goal_y]}
  source: {tasks: 8, episodes: 500}
  target: {episodes: 100}
  threshold: {value: -5, window: 10}
  with:
    shaping:  # the potential sets the level
      learner: {initial_value: 0.0}
