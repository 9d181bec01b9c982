# A slippery grid, crossed from corner to corner
defaults:
  - override /learner@_global_.learner: q_learning
_target_: headstart.domains.gridworld.Gridworld
size: 10
slip: 0.2
discount: 0.99
max_steps: null
usual:
  # tuned: see docs/potentials.md
  learner: {step_size: 0.8, epsilon: 0.0, initial_value: -30.0}
  target: {episodes: 1000}
  threshold: {value: -35, window: 20}
