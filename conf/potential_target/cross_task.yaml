# The values of the best single policy for all source tasks
_target_: headstart.transfer.potentials.cross_task.CrossTask
search: gradient  # or genetic, the paper's
features: null  # that the policy sees; null is all of them
# The gradient search
iterations: 100
restarts: 2
# The genetic search
population: 100
mutation_probability: 0.5
mutation_step: 0.05
generations: 1000
# Sources without a model: episodes in each to learn the policy, and as many to evaluate it
episodes: ${source.episodes}
