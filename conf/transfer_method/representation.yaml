# Representation transfer: another approximator or kind of learner takes over what was learned
_target_: headstart.transfer.representation.RepresentationTransfer
complexify: ${usual:true}  # from separate tiles or RBFs to joint ones; all else is done offline
samples: ${usual:20000}  # decisions that are recorded
epsilon: ${usual:0.1}  # the exploration meanwhile
epochs: ${usual:4}  # of fitting values
margin: ${usual:0.25}  # from a policy to values, in standard deviations of the return
usual:
  with:
    hand_coded: &given  # enough for the placebo; a learned mapping needs more
      source: {transitions: 1000}
    partial: *given
    shuffled: *given
    neat:
      source: {learner: sarsa}
    mountain_car:
      with:
        tiles:
          source: {approximator: separate_tiles}
        rbf: &from_tiles
          source: {approximator: tiles}
        network:
          source: {domain: mountain_car_paper, approximator: tiles}
          learner: {step_size: 0.01, trace_decay: 0.85}
    keepaway_3v2*:
      with:
        tiles:
          source: {approximator: rbf}
        rbf: *from_tiles
        network: *from_tiles
    mountain_car_3d*:  # a policy must say which plane a push acts in
      mapping: {which: per_plane}
