# TIMBREL with Fitted R-max, from three 2D Mountain Cars to the low-power 3D car
settings: >-
  domain=mountain_car_3d_low_power learner=fitted_rmax transfer_method=timbrel
  placebo=true replicates=12
arms:
  scratch: transfer_method=none
  low power: source.domain=mountain_car_low_power
  high power: source.domain=mountain_car_high_power
  no goal: source.domain=mountain_car_no_goal
claims:
  - claim: TIMBREL reaches -300 sooner than scratch and its placebo (ratio of steps to the faster)
    published: it improves sample efficiency
    measure: >-
      time_to_threshold("low power")
      / min(time_to_threshold("scratch"), time_to_threshold("low power placebo"))
    below: 1
  - claim: It ends higher than scratch and its placebo (gap in the last 5 returns to the better)
    published: it improves asymptotic performance
    measure: >-
      final_performance("low power")
      - max(final_performance("scratch"), final_performance("low power placebo"))
    above: 0
  - claim: A source with a stronger engine also speeds it up (ratio of steps to the faster control)
    measure: >-
      time_to_threshold("high power")
      / min(time_to_threshold("scratch"), time_to_threshold("high power placebo"))
    below: 1
  - claim: A source with no goal also speeds it up (ratio of steps to the faster control)
    measure: >-
      time_to_threshold("no goal")
      / min(time_to_threshold("scratch"), time_to_threshold("no goal placebo"))
    below: 1
  - claim: It saves steps when the source's are counted (ratio of total times)
    measure: total_time("low power") / total_time("scratch")
    below: 1
