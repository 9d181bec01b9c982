# Which potential target is best, across domains, exploration and step size
# The potential has the learner's own features, as in the paper. Targets differ only if the learner
# explores, so these arms are far from the tuned settings, and are compared with one another.
settings: domain=cliff,cliff_continuing target.episodes=50 replicates=40
arms:
  scratch: transfer_method=none
  optimal: >-
    potential_target=optimal feature_selector=all
    learner=sarsa learner.epsilon=0.01,0.05,0.2 learner.step_size=0.1,0.5
  on_policy: >-
    potential_target=on_policy feature_selector=all
    learner=sarsa learner.epsilon=0.01,0.05,0.2 learner.step_size=0.1,0.5
  cross_task: >-
    potential_target=cross_task feature_selector=all
    learner=sarsa learner.epsilon=0.01,0.05,0.2 learner.step_size=0.1,0.5
  paper's genetic search: >-
    domain=cliff replicates=6 potential_target=cross_task potential_target.search=genetic
    feature_selector=all learner=sarsa learner.epsilon=0.05 learner.step_size=0.1
baselines:
  optimal: scratch
  on_policy: scratch
  cross_task: scratch
  paper's genetic search: scratch, cliff
claims:
  - claim: >-
      At ε = 0.05 and α = 0.1, optimal beats on_policy on the episodic cliff and loses to it on the
      continuing one (the smaller margin in total reward)
    published: the best target depends on the domain
    measure: >-
      min(total_reward("optimal, cliff, epsilon=0.05, step_size=0.1")
      - total_reward("on_policy, cliff, epsilon=0.05, step_size=0.1"),
      total_reward("on_policy, cliff_continuing, epsilon=0.05, step_size=0.1")
      - total_reward("optimal, cliff_continuing, epsilon=0.05, step_size=0.1"))
    above: 0
  - claim: The genetic search's potential earns within 10% of the gradient search's (ratio of costs)
    measure: >-
      total_reward("paper's genetic search")
      / total_reward("cross_task, cliff, epsilon=0.05, step_size=0.1")
    above: 0.9
    below: 1.1
figures:
  - kind: potentials
    arms:
      - optimal, cliff, epsilon=0.05, step_size=0.1
      - on_policy, cliff, epsilon=0.05, step_size=0.1
      - cross_task, cliff, epsilon=0.05, step_size=0.1
      - paper's genetic search
