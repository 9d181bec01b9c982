# Helpful and harmful priors, with and without the guard, on pairs set aside in its design
arms:
  cliff scratch: domain=cliff replicates=100 transfer_method=none
  cliff helpful: domain=cliff replicates=100 feature_selector=fixed transfer_method=shaping
  cliff helpful guarded: domain=cliff replicates=100 feature_selector=fixed transfer_method=guarded
  cliff harmful: domain=cliff replicates=100 feature_selector=fixed transfer_method=shaping feature_selector.features=[x,y]
  cliff harmful guarded: domain=cliff replicates=100 feature_selector=fixed transfer_method=guarded feature_selector.features=[x,y]
  car scratch: domain=mountain_car_3d transfer_method=none
  car helpful: domain=mountain_car_3d transfer_method=q_reuse
  car helpful guarded: domain=mountain_car_3d transfer_method=guarded
  car harmful: domain=mountain_car_3d transfer_method=q_reuse mapping=shuffled
  car harmful guarded: domain=mountain_car_3d transfer_method=guarded mapping=shuffled
  heat scratch: domain=heat transfer_method=none
  heat helpful: domain=heat feature_selector=fixed transfer_method=shaping
  heat helpful guarded: domain=heat feature_selector=fixed transfer_method=guarded
  heat harmful: domain=heat feature_selector=fixed transfer_method=shaping mapping=shuffled
  heat harmful guarded: domain=heat feature_selector=fixed transfer_method=guarded mapping=shuffled
  grid scratch: domain=moved_goal_large replicates=100 transfer_method=none
  grid helpful: domain=moved_goal_large replicates=100 transfer_method=q_reuse source.settings.domain.goal=[20,18]
  grid helpful guarded: domain=moved_goal_large replicates=100 transfer_method=guarded source.settings.domain.goal=[20,18]
  grid harmful: domain=moved_goal_large replicates=100 transfer_method=q_reuse source.settings.domain.goal=[20,0]
  grid harmful guarded: domain=moved_goal_large replicates=100 transfer_method=guarded source.settings.domain.goal=[20,0]
  grid library: domain=moved_goal_large replicates=100 transfer_method=q_reuse source.tasks=4 source.settings.domain.goal=null
  grid library guarded: domain=moved_goal_large replicates=100 transfer_method=guarded source.tasks=4 source.settings.domain.goal=null
  Keepaway scratch: domain=keepaway_4v3 transfer_method=none
  Keepaway helpful: domain=keepaway_4v3 transfer_method=value_function
  Keepaway helpful guarded: domain=keepaway_4v3 transfer_method=guarded
  Keepaway harmful: domain=keepaway_4v3 transfer_method=value_function source.domain=keepaway_3v2_giveaway
  Keepaway harmful guarded: domain=keepaway_4v3 transfer_method=guarded source.domain=keepaway_3v2_giveaway
claims:
  - claim: "Cliff: the harmful prior slows learning (ratio to scratch's time)"
    measure: time_to_threshold("cliff harmful") / time_to_threshold("cliff scratch")
    above: 1
  - claim: "Cliff: guarded, it takes at most 1.15 times scratch's time"
    measure: time_to_threshold("cliff harmful guarded") / time_to_threshold("cliff scratch")
    below: 1.15
  - claim: "Cliff: the helpful prior speeds learning (ratio to scratch's time)"
    measure: time_to_threshold("cliff helpful") / time_to_threshold("cliff scratch")
    below: 1
  - claim: "Cliff: guarded, it keeps at least 80% of its saving"
    measure: >-
      (time_to_threshold("cliff scratch") - time_to_threshold("cliff helpful guarded"))
      / (time_to_threshold("cliff scratch") - time_to_threshold("cliff helpful"))
    above: 0.8
  - claim: "Car: the harmful prior slows learning (ratio to scratch's time)"
    measure: time_to_threshold("car harmful") / time_to_threshold("car scratch")
    above: 1
  - claim: "Car: guarded, it takes at most 1.15 times scratch's time"
    measure: time_to_threshold("car harmful guarded") / time_to_threshold("car scratch")
    below: 1.15
  - claim: "Car: the helpful prior speeds learning (ratio to scratch's time)"
    measure: time_to_threshold("car helpful") / time_to_threshold("car scratch")
    below: 1
  - claim: "Car: guarded, it keeps at least 80% of its saving"
    measure: >-
      (time_to_threshold("car scratch") - time_to_threshold("car helpful guarded"))
      / (time_to_threshold("car scratch") - time_to_threshold("car helpful"))
    above: 0.8
  - claim: "Heat: the harmful prior slows learning (ratio to scratch's time)"
    measure: time_to_threshold("heat harmful") / time_to_threshold("heat scratch")
    above: 1
  - claim: "Heat: guarded, it takes at most 1.15 times scratch's time"
    measure: time_to_threshold("heat harmful guarded") / time_to_threshold("heat scratch")
    below: 1.15
  - claim: "Heat: the helpful prior speeds learning (ratio to scratch's time)"
    measure: time_to_threshold("heat helpful") / time_to_threshold("heat scratch")
    below: 1
  - claim: "Heat: guarded, it keeps at least 80% of its saving"
    measure: >-
      (time_to_threshold("heat scratch") - time_to_threshold("heat helpful guarded"))
      / (time_to_threshold("heat scratch") - time_to_threshold("heat helpful"))
    above: 0.8
  - claim: "Grid: the harmful prior slows learning (ratio to scratch's time)"
    measure: time_to_threshold("grid harmful") / time_to_threshold("grid scratch")
    above: 1
  - claim: "Grid: guarded, it takes at most 1.15 times scratch's time"
    measure: time_to_threshold("grid harmful guarded") / time_to_threshold("grid scratch")
    below: 1.15
  - claim: "Grid: the helpful prior speeds learning (ratio to scratch's time)"
    measure: time_to_threshold("grid helpful") / time_to_threshold("grid scratch")
    below: 1
  - claim: "Grid: guarded, it keeps at least 80% of its saving"
    measure: >-
      (time_to_threshold("grid scratch") - time_to_threshold("grid helpful guarded"))
      / (time_to_threshold("grid scratch") - time_to_threshold("grid helpful"))
    above: 0.8
  - claim: "Grid: the mean of four priors with random goals slows learning"
    measure: time_to_threshold("grid library") / time_to_threshold("grid scratch")
    above: 1
  - claim: "Grid: guarded as a library, they take at most 1.15 times scratch's time"
    measure: time_to_threshold("grid library guarded") / time_to_threshold("grid scratch")
    below: 1.15
  - claim: "Keepaway: the harmful prior slows learning (ratio to scratch's time)"
    measure: time_to_threshold("Keepaway harmful") / time_to_threshold("Keepaway scratch")
    above: 1
  - claim: "Keepaway: guarded, it takes at most 1.15 times scratch's time"
    measure: time_to_threshold("Keepaway harmful guarded") / time_to_threshold("Keepaway scratch")
    below: 1.15
  - claim: "Keepaway: the helpful prior speeds learning (ratio to scratch's time)"
    measure: time_to_threshold("Keepaway helpful") / time_to_threshold("Keepaway scratch")
    below: 1
  - claim: "Keepaway: guarded, it keeps at least 80% of its saving"
    measure: >-
      (time_to_threshold("Keepaway scratch") - time_to_threshold("Keepaway helpful guarded"))
      / (time_to_threshold("Keepaway scratch") - time_to_threshold("Keepaway helpful"))
    above: 0.8
