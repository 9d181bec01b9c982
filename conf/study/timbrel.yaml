# TIMBREL with Fitted R-max, from several 2D Mountain Cars to the low-power and standard 3D cars
settings: domain=mountain_car_3d_low_power learner=fitted_rmax target.episodes=50
arms:
  scratch: transfer_method=none
  low power: transfer_method=timbrel
  high power: transfer_method=timbrel source.domain=mountain_car_high_power
  no goal: transfer_method=timbrel source.domain=mountain_car_no_goal
  r-max source: transfer_method=timbrel source.learner=fitted_rmax
  shuffled: transfer_method=timbrel mapping=shuffled
  narrow scratch: transfer_method=none learner.breadth=0.1
  narrow low power: transfer_method=timbrel learner.breadth=0.1
  standard scratch: domain=mountain_car_3d transfer_method=none
  standard timbrel: domain=mountain_car_3d transfer_method=timbrel
  standard shuffled: domain=mountain_car_3d transfer_method=timbrel mapping=shuffled
claims:
  - claim: TIMBREL starts ahead of scratch (return in the first 5 episodes, difference)
    measure: initial_performance("low power") - initial_performance("scratch")
    above: 0
  - claim: The head start needs the right mapping (difference from a shuffled one)
    measure: initial_performance("low power") - initial_performance("shuffled")
    above: 0
  - claim: A source with another engine also gives a head start
    measure: initial_performance("high power") - initial_performance("scratch")
    above: 0
  - claim: A source with no goal also gives a head start
    measure: initial_performance("no goal") - initial_performance("scratch")
    above: 0
  - claim: A source learned by Fitted R-max instead of Sarsa also gives a head start
    measure: initial_performance("r-max source") - initial_performance("scratch")
    above: 0
  - claim: TIMBREL reaches -400 in fewer target steps (ratio of times)
    published: improves sample efficiency
    measure: time_to_threshold("low power") / time_to_threshold("scratch")
    below: 1
  - claim: It does so with a narrow kernel, where scratch has more to explore (ratio of times)
    published: improves sample efficiency
    measure: time_to_threshold("narrow low power") / time_to_threshold("narrow scratch")
    below: 1
  - claim: It does so at the standard power, with a threshold of -300 (ratio of times)
    published: improves sample efficiency
    measure: time_to_threshold("standard timbrel") / time_to_threshold("standard scratch")
    below: 1
  - claim: At the standard power, the saving needs the right mapping (ratio to a shuffled one)
    measure: time_to_threshold("standard timbrel") / time_to_threshold("standard shuffled")
    below: 1
  - claim: It saves steps when the source's are counted (ratio of total times)
    measure: total_time("low power") / total_time("scratch")
    below: 1
  - claim: TIMBREL ends higher than scratch (return in the last 5 episodes, difference)
    published: improves asymptotic performance
    measure: final_performance("low power") - final_performance("scratch")
    above: 0
