# A slippery grid, crossed from corner to corner
defaults:
  - override /learner@_global_.learner: q_learning
_target_: headstart.domains.gridworld.Gridworld
size: 10
slip: 0.2
discount: 0.99
max_steps: null
usual:
  target: {episodes: 1000}
  threshold: {value: -35, window: 20}
