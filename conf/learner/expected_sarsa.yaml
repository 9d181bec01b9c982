# Expected Sarsa(λ): bootstraps on the ε-greedy policy's mean value
defaults: [sarsa, _self_]
_target_: headstart.learners.td.ExpectedSarsa
