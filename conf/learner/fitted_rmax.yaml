# Fitted R-max: plans in a model made of instances, for tasks with few variables
_target_: headstart.learners.fitted_rmax.learner.FittedRmax
points: ${usual:9}  # of the grid, along each continuous variable
breadth: ${usual:0.15}  # of the kernel, as a share of each variable's range
known: ${usual:1.0}  # the weight of instances at which an action is known at a point
neighbours: ${usual:8}  # the instances that its model is made of
max_value: ${usual:null}  # what an unknown action is worth; null rises from 0 with the rewards seen
tolerance: ${usual:0.01}
backups: ${usual:20}  # of planning after each step
usual:
  target: {evaluate_every: null}  # it always acts greedily
  with:
    mountain_car*:
      learner: {neighbours: 4}
      source: {episodes: 25}
      target: {steps: 15000}
      threshold: {window: 5}
    mountain_car_3d*:  # tuned for learning from scratch: see docs/timbrel.md
      learner: {breadth: 0.22, known: 3.0}
    knight_joust:
      learner: {max_value: 520}
      target: {episodes: 2000}
      threshold: {window: 100}
