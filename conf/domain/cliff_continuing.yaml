# The cliff without episodes: the goal pays 10 and leads back to the start
defaults:
  - override /transfer_method@_global_.transfer_method: shaping
  - override /feature_selector@_global_.feature_selector: cross_validated
  - override /learner@_global_.learner: q_learning
  - override /potential_target@_global_.potential_target: on_policy
_target_: headstart.domains.cliff.ContinuingCliff
size: 5
discount: 0.95
max_steps: 100  # in each block of results
usual:
  # tuned: see docs/potentials.md
  learner: {step_size: 1.0, epsilon: 0.0, initial_value: 32.0}
  feature_selector: {features: [sensor]}
  source: {tasks: 8, episodes: 300}
  target: {episodes: 100}
  threshold: {value: 120, window: 5}
  with:
    shaping:  # the potential sets the level
      learner: {initial_value: 0.0}
    on_policy:
      source: {learner: sarsa}
