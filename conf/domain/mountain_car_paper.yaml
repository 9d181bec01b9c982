# The 2D car, learned at the settings of Taylor, Kuhlmann & Stone (2008). The usual source
defaults: [mountain_car, _self_]
usual:
  learner: {step_size: 0.5, epsilon: 0.1, trace_decay: 0.95, initial_value: 0}
  approximator: {tiles: 8, clear_traces: true}  # not in the paper: see docs/mountain_car.md
  target: {steps: null, episodes: 200}
