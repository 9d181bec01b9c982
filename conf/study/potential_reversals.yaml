# Whether the learning parameters reverse the order of potential targets, with many replicates
# The Sarsa arms test again what potential_targets suggests, so the seeds are new.
settings: domain=cliff_continuing target.episodes=50 seed=1 replicates=200
arms:
  scratch: transfer_method=none
  Q optimal: >-
    learner=q_learning learner.epsilon=0.2 learner.step_size=0.1,0.5 potential_target=optimal
    feature_selector=fixed feature_selector.features=[x,y]
  Q on_policy: >-
    learner=q_learning learner.epsilon=0.2 learner.step_size=0.1,0.5 potential_target=on_policy
    feature_selector=fixed feature_selector.features=[x,y]
  Sarsa on_policy: >-
    learner=sarsa learner.epsilon=0.01 learner.step_size=0.1,0.5 potential_target=on_policy
    feature_selector=all
  Sarsa cross_task: >-
    learner=sarsa learner.epsilon=0.01 learner.step_size=0.1,0.5 potential_target=cross_task
    feature_selector=all
baselines:
  Q optimal: scratch
  Q on_policy: scratch
  Sarsa on_policy: scratch
  Sarsa cross_task: scratch
claims:
  - claim: >-
      For Q-learning with Φ(x, y), optimal beats on_policy at α = 0.1 and loses to it at α = 0.5
      (the smaller margin in total reward)
    published: &published the best target depends on the learning parameters
    measure: >-
      min(total_reward("Q optimal, step_size=0.1") - total_reward("Q on_policy, step_size=0.1"),
      total_reward("Q on_policy, step_size=0.5") - total_reward("Q optimal, step_size=0.5"))
    above: 0
  - claim: >-
      For Sarsa at ε = 0.01, on_policy beats cross_task at α = 0.1 and loses to it at α = 0.5
      (the smaller margin in total reward)
    published: *published
    measure: >-
      min(total_reward("Sarsa on_policy, step_size=0.1")
      - total_reward("Sarsa cross_task, step_size=0.1"),
      total_reward("Sarsa cross_task, step_size=0.5")
      - total_reward("Sarsa on_policy, step_size=0.5"))
    above: 0
