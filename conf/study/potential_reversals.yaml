# Whether the learning parameters reverse the order of potential targets, with many replicates
# New seeds, since the Sarsa arms test again what potential_targets leaves undecided.
settings: >-
  domain=cliff_continuing learner.step_size=0.1,0.5 target.episodes=50 seed=1 replicates=500
  transfer_method=shaping transfer_method.scale=1
arms:
  Q optimal: >-
    learner=q_learning learner.epsilon=0.2 potential_target=optimal
    feature_selector=fixed feature_selector.features=[x,y]
  Q on_policy: >-
    learner=q_learning learner.epsilon=0.2 potential_target=on_policy
    feature_selector=fixed feature_selector.features=[x,y]
  Sarsa on_policy: learner=sarsa learner.epsilon=0.01 potential_target=on_policy feature_selector=all
  Sarsa cross_task: learner=sarsa learner.epsilon=0.01 potential_target=cross_task feature_selector=all
claims:
  - claim: For Q-learning with Φ(x, y) at α = 0.1, optimal earns more than on_policy
    published: &published the best target depends on the learning parameters
    measure: total_reward("Q optimal, step_size=0.1") - total_reward("Q on_policy, step_size=0.1")
    above: 0
  - claim: With α raised to 0.5, on_policy earns more than optimal
    published: *published
    measure: total_reward("Q on_policy, step_size=0.5") - total_reward("Q optimal, step_size=0.5")
    above: 0
  - claim: For Sarsa at ε = 0.01 and α = 0.5, cross_task earns more than on_policy, unlike at ε = 0.2
    published: *published
    measure: >-
      total_reward("Sarsa cross_task, step_size=0.5") - total_reward("Sarsa on_policy, step_size=0.5")
    above: 0
  - claim: With α lowered to 0.1, on_policy earns more than cross_task
    published: *published
    measure: >-
      total_reward("Sarsa on_policy, step_size=0.1") - total_reward("Sarsa cross_task, step_size=0.1")
    above: 0
