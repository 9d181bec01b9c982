# Any Gymnasium environment with discrete actions, named by domain.id
defaults:
  - override /learner@_global_.learner: q_learning
_target_: headstart.interop.gymnasium.domain.Gymnasium
id: FrozenLake-v1  # module:Name-v0 imports the module that registers it
kwargs: {}  # for gymnasium.make
vary: {}  # arguments drawn for each task: a list, {low: , high: } or {call: module.function}
bounds: {}  # [low, high] by variable, for unbounded observations
shape: null  # splits a Discrete observation into variables, such as [4, 4]
variable_names: null  # x0, x1, ...
action_names: null  # a0, a1, ...
use_table: true  # run compiled, from the transition table, if the environment publishes one
discount: 0.99
max_steps: null  # the environment's own limit
usual:
  source: {steps: 100000}
  target: {steps: 100000}
  threshold: {window: 100}
