# Helpful and harmful priors, with and without the guard, on pairs set aside in its design
# The cliff's usual settings are tuned for total reward. For time, scratch is best with traces.
arms:
  cliff scratch: domain=cliff replicates=150 learner.trace_decay=0.25 transfer_method=none
  cliff helpful: >-
    domain=cliff replicates=150 learner.trace_decay=0.25 transfer_method=shaping
    feature_selector=fixed placebo=true
  cliff helpful guarded: >-
    domain=cliff replicates=150 learner.trace_decay=0.25 transfer_method=guarded
    feature_selector=fixed
  cliff harmful: >-
    domain=cliff replicates=150 learner.trace_decay=0.25 transfer_method=shaping
    feature_selector=fixed feature_selector.features=[x,y]
  cliff harmful guarded: >-
    domain=cliff replicates=150 learner.trace_decay=0.25 transfer_method=guarded
    feature_selector=fixed feature_selector.features=[x,y]
  heat scratch: domain=heat replicates=25 transfer_method=none
  heat helpful: >-
    domain=heat replicates=25 transfer_method=shaping feature_selector=fixed placebo=true
  heat helpful guarded: domain=heat replicates=25 transfer_method=guarded feature_selector=fixed
  heat harmful: >-
    domain=heat replicates=25 transfer_method=shaping feature_selector=fixed mapping=shuffled
  heat harmful guarded: >-
    domain=heat replicates=25 transfer_method=guarded feature_selector=fixed mapping=shuffled
  grid scratch: domain=moved_goal_large replicates=100 transfer_method=none
  grid helpful: >-
    domain=moved_goal_large replicates=100 transfer_method=q_reuse
    source.settings.domain.goal=[20,18] placebo=true
  grid helpful guarded: >-
    domain=moved_goal_large replicates=100 transfer_method=guarded
    source.settings.domain.goal=[20,18]
  grid harmful: >-
    domain=moved_goal_large replicates=100 transfer_method=q_reuse
    source.settings.domain.goal=[20,0]
  grid harmful guarded: >-
    domain=moved_goal_large replicates=100 transfer_method=guarded
    source.settings.domain.goal=[20,0]
  grid library: >-
    domain=moved_goal_large replicates=100 transfer_method=q_reuse source.tasks=4
    source.settings.domain.goal=null
  grid library guarded: >-
    domain=moved_goal_large replicates=100 transfer_method=guarded source.tasks=4
    source.settings.domain.goal=null
  car scratch: domain=mountain_car_3d transfer_method=none
  car helpful: domain=mountain_car_3d transfer_method=q_reuse placebo=true
  car helpful guarded: domain=mountain_car_3d transfer_method=guarded
  car harmful: domain=mountain_car_3d transfer_method=q_reuse mapping=shuffled
  car harmful guarded: domain=mountain_car_3d transfer_method=guarded mapping=shuffled
  Keepaway scratch: domain=keepaway_4v3 replicates=6 transfer_method=none
  Keepaway helpful: domain=keepaway_4v3 replicates=6 transfer_method=value_function placebo=true
  Keepaway helpful guarded: domain=keepaway_4v3 replicates=6 transfer_method=guarded
  Keepaway harmful: >-
    domain=keepaway_4v3 replicates=6 transfer_method=value_function source.domain=keepaway_3v2_giveaway
  Keepaway harmful guarded: >-
    domain=keepaway_4v3 replicates=6 transfer_method=guarded source.domain=keepaway_3v2_giveaway
claims:
  - claim: "Cliff: a guarded harmful prior takes at most 1.15 times scratch's time"
    measure: time_to_threshold("cliff harmful guarded") / time_to_threshold("cliff scratch")
    below: 1.15
  - claim: "Cliff: a guarded helpful prior keeps at least 80% of its saving"
    measure: >-
      (time_to_threshold("cliff scratch") - time_to_threshold("cliff helpful guarded"))
      / (time_to_threshold("cliff scratch") - time_to_threshold("cliff helpful"))
    above: 0.8
  - claim: "Heat: a guarded harmful prior takes at most 1.15 times scratch's time"
    measure: time_to_threshold("heat harmful guarded") / time_to_threshold("heat scratch")
    below: 1.15
  - claim: "Heat: a guarded helpful prior keeps at least 80% of its saving"
    measure: >-
      (time_to_threshold("heat scratch") - time_to_threshold("heat helpful guarded"))
      / (time_to_threshold("heat scratch") - time_to_threshold("heat helpful"))
    above: 0.8
  - claim: "Grid: a guarded harmful prior takes at most 1.15 times scratch's time"
    measure: time_to_threshold("grid harmful guarded") / time_to_threshold("grid scratch")
    below: 1.15
  - claim: "Grid: a guarded helpful prior keeps at least 80% of its saving"
    measure: >-
      (time_to_threshold("grid scratch") - time_to_threshold("grid helpful guarded"))
      / (time_to_threshold("grid scratch") - time_to_threshold("grid helpful"))
    above: 0.8
  - claim: "Grid: four guarded priors with random goals take at most 1.15 times scratch's time"
    measure: time_to_threshold("grid library guarded") / time_to_threshold("grid scratch")
    below: 1.15
  - claim: "3D Mountain Car: a guarded harmful prior takes at most 1.15 times scratch's time"
    measure: time_to_threshold("car harmful guarded") / time_to_threshold("car scratch")
    below: 1.15
  - claim: "3D Mountain Car: a guarded helpful prior keeps at least 80% of its saving"
    measure: >-
      (time_to_threshold("car scratch") - time_to_threshold("car helpful guarded"))
      / (time_to_threshold("car scratch") - time_to_threshold("car helpful"))
    above: 0.8
  - claim: "4v3 Keepaway: a guarded harmful prior takes at most 1.15 times scratch's time"
    measure: time_to_threshold("Keepaway harmful guarded") / time_to_threshold("Keepaway scratch")
    below: 1.15
  - claim: "4v3 Keepaway: a guarded helpful prior keeps at least 80% of its saving"
    measure: >-
      (time_to_threshold("Keepaway scratch") - time_to_threshold("Keepaway helpful guarded"))
      / (time_to_threshold("Keepaway scratch") - time_to_threshold("Keepaway helpful"))
    above: 0.8
