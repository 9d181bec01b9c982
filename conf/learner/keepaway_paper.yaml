# Sarsa at the Keepaway benchmark's settings, with weights copied unscaled: for replications
_target_: headstart.learners.td.Sarsa
step_size: 0.125
epsilon: 0.01
epsilon_decay: 1.0
trace_decay: 0.0
initial_value: 0.0
usual:
  target: {steps: 1008000}  # 28 hours
  with:
    from_keepaway_*:
      source: {learner: keepaway_paper}
    value_function:
      with:
        keepaway_*:  # two conditions, to win over the domains' tuned scales
          transfer_method: {scale: 1.0}
