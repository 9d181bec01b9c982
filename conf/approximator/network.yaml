# A neural network for each action, with one layer of sigmoid units
_target_: headstart.approximators.network.Network
hidden: ${usual:30}
steepness: ${usual:32.0}  # of the untrained units
usual:
  with:
    mountain_car*:  # every update moves the whole function, so the tiles' step is too large
      learner: {step_size: 0.1}
    mountain_car:  # tuned for learning from scratch: see docs/representations.md
      learner: {step_size: 0.6, trace_decay: 0.95}
