# The grid with a movable goal at 21 × 21, with the goal in a corner
defaults: [moved_goal, _self_]
size: 21
goal: [20, 20]
usual:
  source: {episodes: 2000}
  target: {episodes: 1000}
  threshold: {value: 0.68}
