# The grid with a movable goal at 21 × 21, with the goal in a corner
defaults: [moved_goal, _self_]
size: 21
goal: [20, 20]
usual:
  learner: {step_size: 0.8, epsilon: 0.0, trace_decay: 0.8}
  source: {episodes: 2000}
  target: {episodes: 1000}
  threshold: {value: 0.68}
  with:
    q_reuse:
      learner: {step_size: 0.5}
