# 3v2 Keepaway that pays 1 for each action, however long it takes
defaults: [keepaway_3v2, _self_]
reward: flat
usual:
  learner: {initial_value: 30}
