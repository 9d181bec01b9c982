# A robot with noisy sensors seeks a heat source; continuous, and without a model
defaults:
  - override /transfer_method@_global_.transfer_method: shaping
  - override /feature_selector@_global_.feature_selector: cross_validated
  - override /approximator@_global_.approximator: tiles
_target_: headstart.domains.heat.Heat
reach: 0.1
speed: 0.05
noise: 0.03
discount: 0.97
max_steps: 500
usual:
  # tuned: see docs/potentials.md
  learner: {step_size: 1.0, epsilon: 0.0, trace_decay: 0.9, initial_value: -15.0}
  approximator: {tilings: 8, tiles: 6, joint: false}
  feature_selector: {features: [intensity, gradient]}
  source: {tasks: 8, episodes: 300, transitions: 2000}
  target: {episodes: 100}
  threshold: {value: -15, window: 10}
  with:
    shaping:  # the potential sets the level
      learner: {initial_value: 0.0}
    optimal:
      source: {learner: q_learning}
