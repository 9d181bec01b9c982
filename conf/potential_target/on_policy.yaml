# The values of each source task's best ε-greedy policy, at which Sarsa settles
_target_: headstart.transfer.potentials.targets.OnPolicy
epsilon: null  # null takes learner.epsilon
