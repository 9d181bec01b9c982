# A slippery grid with the start in the middle, and a goal that differs between tasks
defaults:
  - override /learner@_global_.learner: q_learning
_target_: headstart.domains.moved_goal.MovedGoal
size: 11
goal: null  # [x,y]; null draws a cell of the border for each task
step_reward: -0.01
goal_reward: 1.0
slip: 0.2
discount: 0.99
max_steps: null
usual:
  # tuned: see docs/potentials.md
  learner: {step_size: 0.5, epsilon: 0.05, trace_decay: 0.9, initial_value: 0.45}
  source: {episodes: 1000}
  target: {episodes: 500}
  threshold: {value: 0.84, window: 10}
  with:
    shaping:  # the potential sets the level
      learner: {initial_value: 0.0}
