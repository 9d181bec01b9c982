# 3v2 Keepaway in which the keepers try to lose the ball: each cycle pays -1
defaults: [keepaway_3v2, _self_]
reward: giveaway
usual:
  learner: {initial_value: 0}
