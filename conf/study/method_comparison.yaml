# Every method on one pair of tasks, by mean return: three 2D cars with stronger engines, to the 3D car
# The sources differ enough from the target that no method starts near the best return.
settings: >-
  domain=mountain_car_3d mapping.which=per_plane placebo=true
  source.domain=mountain_car_high_power source.tasks=3 source.settings.domain.power_spread=0.3
  source.transitions=20000 target.steps=50000 threshold.value=-250 threshold.window=10 replicates=20
arms:
  scratch: >-
    transfer_method=none learner.initial_value=0 approximator.tiles=1 approximator.tilings=64
  value_function: >-
    transfer_method=value_function learner.initial_value=0
    learner.step_size=0.3 learner.trace_decay=0.95 approximator.tiles=2
  q_reuse: >-
    transfer_method=q_reuse learner.initial_value=0
    learner.step_size=0.8 learner.trace_decay=0.85 approximator.tiles=2
  shaping: >-
    transfer_method=shaping learner.initial_value=0
    learner.step_size=0.8 learner.trace_decay=0.85 approximator.tiles=2
  max_q_init: >-
    transfer_method=max_q_init learner.initial_value=0
    learner.step_size=0.8 learner.trace_decay=0.85 approximator.tiles=2
  rules: >-
    transfer_method=rules learner.initial_value=0
    learner.step_size=0.8 learner.trace_decay=0.95 approximator.tiles=6
  representation: >-
    transfer_method=representation learner.initial_value=0
    learner.step_size=0.8 learner.trace_decay=0.85 approximator.tiles=4
  policy_reuse: >-
    transfer_method=policy_reuse learner.initial_value=0
    learner.step_size=0.3 learner.trace_decay=0.85 approximator.tiles=2
  R-max scratch: learner=fitted_rmax transfer_method=none replicates=6
  timbrel: learner=fitted_rmax transfer_method=timbrel source.episodes=100 replicates=6
  NEAT scratch: learner=neat transfer_method=none
  policy: learner=neat transfer_method=policy source.learner=neat
baselines:
  value_function: scratch
  q_reuse: scratch
  shaping: scratch
  max_q_init: scratch
  rules: scratch
  representation: scratch
  policy_reuse: scratch
claims:
  - claim: Value function transfer beats scratch and its placebo (gap in mean return to the better)
    measure: area("value_function") - max(area("scratch"), area("value_function placebo"))
    above: 0
  - claim: Q-value reuse beats scratch and its placebo (gap in mean return to the better)
    measure: area("q_reuse") - max(area("scratch"), area("q_reuse placebo"))
    above: 0
  - claim: Shaping beats scratch and its placebo (gap in mean return to the better)
    measure: area("shaping") - max(area("scratch"), area("shaping placebo"))
    above: 0
  - claim: MaxQInit beats scratch and its placebo (gap in mean return to the better)
    measure: area("max_q_init") - max(area("scratch"), area("max_q_init placebo"))
    above: 0
  - claim: Rule transfer beats scratch and its placebo (gap in mean return to the better)
    measure: area("rules") - max(area("scratch"), area("rules placebo"))
    above: 0
  - claim: Representation transfer beats scratch and its placebo (gap in mean return to the better)
    measure: area("representation") - max(area("scratch"), area("representation placebo"))
    above: 0
  - claim: Policy reuse beats scratch and its placebo (gap in mean return to the better)
    measure: area("policy_reuse") - max(area("scratch"), area("policy_reuse placebo"))
    above: 0
  - claim: TIMBREL beats R-max scratch and its placebo (gap in mean return to the better)
    measure: area("timbrel") - max(area("R-max scratch"), area("timbrel placebo"))
    above: 0
  - claim: Policy transfer beats NEAT scratch and its placebo (gap in mean return to the better)
    measure: area("policy") - max(area("NEAT scratch"), area("policy placebo"))
    above: 0
figures:
  - kind: learning_curves
    name: sarsa
    arms: [scratch, value_function, q_reuse, rules, representation, policy_reuse]
