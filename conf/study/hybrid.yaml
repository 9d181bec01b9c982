# A potential fitted to five 2D cars, with selected features, shapes the 3D car through MASTER's mapping
settings: >-
  domain=mountain_car_3d target.shuffle=true placebo=true
  transfer_method=shaping potential_target=optimal feature_selector=fs_tek
  source.tasks=5 source.settings.domain.power_spread=0.3
arms:
  scratch: transfer_method=none
  # Tuned for mean return, where the usual scratch is tuned for time to threshold.
  one-tile scratch: >-
    transfer_method=none approximator.tiles=1 approximator.tilings=64 learner.initial_value=0
  learned mapping: mapping=master
  hand-coded mapping: mapping=hand_coded
claims:
  - claim: Each of the five cars gets the right state mapping (share)
    measure: table_mean("learned mapping", "agreement", "views")
    above: 0.85
  - claim: The hybrid beats scratch and its placebo (gap in mean return to the best)
    measure: >-
      area("learned mapping")
      - max(area("scratch"), area("one-tile scratch"), area("learned mapping placebo"))
    above: 0
  - claim: The learned mapping gives at least 80% of the hand-coded one's gain in mean return
    measure: >-
      (area("learned mapping") - area("one-tile scratch"))
      / (area("hand-coded mapping") - area("one-tile scratch"))
    above: 0.8
  - claim: It saves steps with all five sources and the exploration counted (ratio of total times)
    measure: total_time("learned mapping") / total_time("scratch")
    below: 1
