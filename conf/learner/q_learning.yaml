# Watkins's Q(λ): off-policy TD control
defaults: [sarsa, _self_]
_target_: headstart.learners.td.QLearning
