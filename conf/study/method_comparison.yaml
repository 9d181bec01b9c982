# Every method on the same tasks: three 2D Mountain Cars of varying power, to the 3D car
# Learning episodes are scored, since greedy ones would take no advice. The step size 1.2 is the
# best of 0.2, 0.4, 0.8, 1.2 and 1.6 for each Sarsa arm, or within 5% of it, on other seeds.
settings: >-
  domain=mountain_car_3d mapping.which=per_plane
  source.tasks=3 source.settings.domain.power_spread=0.3 source.transitions=20000
  target.episodes=300 target.evaluate_every=null threshold.window=10
arms:
  scratch: transfer_method=none learner.step_size=1.2
  value_function: transfer_method=value_function learner.step_size=1.2
  q_reuse: transfer_method=q_reuse learner.step_size=1.2
  shaping: transfer_method=shaping learner.step_size=1.2
  max_q_init: transfer_method=max_q_init learner.step_size=1.2
  rules: transfer_method=rules learner.step_size=1.2
  representation: transfer_method=representation learner.step_size=1.2
  policy_reuse: transfer_method=policy_reuse learner.step_size=1.2
  R-max scratch: learner=fitted_rmax transfer_method=none
  timbrel: learner=fitted_rmax transfer_method=timbrel source.episodes=100
  NEAT scratch: learner=neat transfer_method=none learner.population=30 learner.episodes_per_network=1
  policy: >-
    learner=neat transfer_method=policy learner.population=30 learner.episodes_per_network=1
    source.learner=neat source.episodes=300
  scratch again: transfer_method=none learner.step_size=1.2  # gives the controls their own panel
  max_q_init shuffled: transfer_method=max_q_init learner.step_size=1.2 mapping=shuffled
  policy_reuse shuffled: transfer_method=policy_reuse learner.step_size=1.2 mapping=shuffled
baselines:
  max_q_init shuffled: scratch again
  policy_reuse shuffled: scratch again
claims:
  - claim: value_function reaches -300 in fewer steps than scratch, with its sources counted (ratio)
    measure: total_time("value_function") / total_time("scratch")
    below: 1
  - claim: q_reuse reaches -300 in fewer steps than scratch, with its sources counted (ratio)
    measure: total_time("q_reuse") / total_time("scratch")
    below: 1
  - claim: shaping reaches -300 in fewer steps than scratch, with its sources counted (ratio)
    measure: total_time("shaping") / total_time("scratch")
    below: 1
  - claim: max_q_init reaches -300 in fewer steps than scratch, with its sources counted (ratio)
    measure: total_time("max_q_init") / total_time("scratch")
    below: 1
  - claim: rules reaches -300 in fewer steps than scratch, with its sources counted (ratio)
    measure: total_time("rules") / total_time("scratch")
    below: 1
  - claim: representation reaches -300 in fewer steps than scratch, with its sources counted (ratio)
    measure: total_time("representation") / total_time("scratch")
    below: 1
  - claim: policy_reuse reaches -300 in fewer steps than scratch, with its sources counted (ratio)
    measure: total_time("policy_reuse") / total_time("scratch")
    below: 1
  - claim: timbrel reaches -300 in fewer target steps than Fitted R-max alone (ratio)
    measure: time_to_threshold("timbrel") / time_to_threshold("R-max scratch")
    below: 1
  - claim: policy starts ahead of NEAT alone (return in the first 10 episodes, difference)
    measure: initial_performance("policy") - initial_performance("NEAT scratch")
    above: 0
  - claim: The gain of max_q_init needs the right mapping (ratio of times to a shuffled one's)
    measure: time_to_threshold("max_q_init") / time_to_threshold("max_q_init shuffled")
    below: 1
  - claim: The gain of policy_reuse needs the right mapping (ratio of times to a shuffled one's)
    measure: time_to_threshold("policy_reuse") / time_to_threshold("policy_reuse shuffled")
    below: 1
  - claim: Fitted R-max alone needs fewer steps than Sarsa with q_reuse and its sources (ratio)
    measure: total_time("R-max scratch") / total_time("q_reuse")
    below: 1
