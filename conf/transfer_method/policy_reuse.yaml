# Probabilistic policy reuse: the sources' policies guide exploration
_target_: headstart.transfer.policy_reuse.PolicyReuse
probability: ${usual:1.0}  # of following a source's policy at an episode's first decision
decay: ${usual:0.95}  # of that probability, with each decision
sharpening: ${usual:0.05}  # of the softmax that picks a policy, with each episode
usual:
  with:
    mountain_car*:  # a push is of use only if the next hundred follow it up
      transfer_method: {decay: 1.0, sharpening: 0.5}
    mountain_car_3d*:  # a policy must say which plane a push acts in
      mapping: {which: per_plane}
