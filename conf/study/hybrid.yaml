# A potential fitted to five 2D cars, with selected features, shapes the 3D car through MASTER's mapping
settings: >-
  domain=mountain_car_3d target.shuffle=true target.episodes=400 replicates=25
  transfer_method=shaping potential_target=optimal feature_selector=fs_tek
  source.tasks=5 source.settings.domain.power_spread=0.3
arms:
  scratch: transfer_method=none
  learned mapping: mapping=master
  hand-coded mapping: mapping=hand_coded
  shuffled mapping: mapping=shuffled
claims:
  - claim: Each of the five cars gets the right state mapping (share)
    measure: table_mean("learned mapping", "agreement", "views")
    above: 0.95
  - claim: The hybrid reaches -300 in under a tenth of scratch's steps
    measure: time_to_threshold("learned mapping") / time_to_threshold("scratch")
    below: 0.1
  - claim: The learned mapping gives at least 80% of the hand-coded one's saving
    measure: >-
      (time_to_threshold("scratch") - time_to_threshold("learned mapping"))
      / (time_to_threshold("scratch") - time_to_threshold("hand-coded mapping"))
    above: 0.8
  - claim: The gain needs the mapping (ratio of times, learned to shuffled)
    measure: time_to_threshold("learned mapping") / time_to_threshold("shuffled mapping")
    below: 1
  - claim: It saves steps with all five sources and the exploration counted (ratio of total times)
    measure: total_time("learned mapping") / total_time("scratch")
    below: 1
