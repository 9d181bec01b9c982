# The 3D car at the settings of Taylor, Kuhlmann & Stone (2008), for replications
defaults: [mountain_car_3d, _self_]
usual:
  target: {steps: null, episodes: 600, evaluate_every: 1}
  threshold: {value: -300}
  with:
    "*":  # whatever the method
      learner: {step_size: 0.2, epsilon: 0.5, trace_decay: 0.95, initial_value: 0}
      approximator: {tilings: 14, tiles: 8, clear_traces: true}  # as in mountain_car_paper
