# Which potential target is best, across domains, exploration and step size
# The potential has the learner's own features, as in the paper, and is not scaled.
settings: >-
  domain=cliff,cliff_continuing learner=sarsa learner.epsilon=0.01,0.05,0.2
  learner.step_size=0.1,0.5 target.episodes=50 replicates=60
  transfer_method=shaping transfer_method.scale=1 feature_selector=all
arms:
  optimal: potential_target=optimal
  on_policy: potential_target=on_policy
  cross_task: potential_target=cross_task
claims:
  - claim: On the episodic cliff at ε = 0.05 and α = 0.1, optimal earns more than on_policy
    published: the best target depends on the domain
    measure: >-
      total_reward("optimal, cliff, epsilon=0.05, step_size=0.1")
      - total_reward("on_policy, cliff, epsilon=0.05, step_size=0.1")
    above: 0
  - claim: On the continuing cliff at the same ε and α, on_policy earns more than optimal
    published: the best target depends on the domain
    measure: >-
      total_reward("on_policy, cliff_continuing, epsilon=0.05, step_size=0.1")
      - total_reward("optimal, cliff_continuing, epsilon=0.05, step_size=0.1")
    above: 0
  - claim: On the continuing cliff at ε = 0.2 and α = 0.5, on_policy earns more than cross_task
    published: the best target depends on the learning parameters
    measure: >-
      total_reward("on_policy, cliff_continuing, epsilon=0.2, step_size=0.5")
      - total_reward("cross_task, cliff_continuing, epsilon=0.2, step_size=0.5")
    above: 0
  - claim: With ε lowered to 0.01, cross_task earns more than on_policy
    published: the best target depends on the learning parameters
    measure: >-
      total_reward("cross_task, cliff_continuing, epsilon=0.01, step_size=0.5")
      - total_reward("on_policy, cliff_continuing, epsilon=0.01, step_size=0.5")
    above: 0
  - claim: With α also lowered, to 0.1, on_policy earns more than cross_task again
    published: the best target depends on the learning parameters
    measure: >-
      total_reward("on_policy, cliff_continuing, epsilon=0.01, step_size=0.1")
      - total_reward("cross_task, cliff_continuing, epsilon=0.01, step_size=0.1")
    above: 0
figures:
  - kind: potentials
    arms:
      - optimal, cliff, epsilon=0.2, step_size=0.5
      - on_policy, cliff, epsilon=0.2, step_size=0.5
      - cross_task, cliff, epsilon=0.2, step_size=0.5
      - optimal, cliff_continuing, epsilon=0.2, step_size=0.5
      - on_policy, cliff_continuing, epsilon=0.2, step_size=0.5
      - cross_task, cliff_continuing, epsilon=0.2, step_size=0.5
