# The reversals that potential_targets leaves undecided, tested again on new seeds
# 500 replicates, fixed beforehand: enough to detect the smaller of the effects seen there.
settings: >-
  domain=cliff_continuing learner=sarsa learner.epsilon=0.01 learner.step_size=0.1,0.5
  target.episodes=50 seed=1 replicates=500
  transfer_method=shaping transfer_method.scale=1 feature_selector=all
arms:
  on_policy: potential_target=on_policy
  cross_task: potential_target=cross_task
claims:
  - claim: At ε = 0.01 and α = 0.5, cross_task earns more than on_policy, unlike at ε = 0.2
    published: the best target depends on the learning parameters
    measure: total_reward("cross_task, step_size=0.5") - total_reward("on_policy, step_size=0.5")
    above: 0
  - claim: With α lowered to 0.1, on_policy earns more than cross_task again
    published: the best target depends on the learning parameters
    measure: total_reward("on_policy, step_size=0.1") - total_reward("cross_task, step_size=0.1")
    above: 0
