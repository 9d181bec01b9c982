# Any Gymnasium environment, named by domain.id
defaults:
  - override /learner@_global_.learner: q_learning
_target_: headstart.interop.gymnasium.domain.Gymnasium
id: FrozenLake-v1  # module:Name-v0 imports the module that registers it
kwargs: {}  # for gymnasium.make
attributes: {}  # new values for the environment's attributes, such as gravity
wrappers: []  # put around it in order: a name, or {call: name, argument: value}
vary: {}  # arguments, attributes or wrappers drawn for each task: a list, {low: , high: } or {call: module.function}
bounds: {}  # [low, high] by variable, for unbounded observations
shape: null  # splits a Discrete observation into variables, such as [4, 4]
variable_names: null  # x0, x1, ...
action_names: null  # a0, a1, ...
use_table: true  # run compiled, from the transition table, if that is certain to be the environment
use_mask: true  # take only the actions that its action_mask allows
check_seed: true  # refuse an environment that ignores the seed of reset
discount: 0.99
max_steps: null  # the environment's own limit
usual:
  source: {steps: 100000}
  target: {steps: 100000}
  threshold: {window: 100}
