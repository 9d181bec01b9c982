# 3v2 to 4v3 Keepaway with tiles, radial basis functions and networks (slide 19)
settings: domain=keepaway_4v3
arms:
  tiles scratch: approximator=tiles transfer_method=none
  tiles transfer: approximator=tiles
  rbf scratch: approximator=rbf transfer_method=none
  rbf transfer: approximator=rbf
  # Networks level off lower, so the rule for thresholds gives them one of their own.
  network scratch: approximator=network threshold.value=7.5 transfer_method=none
  network transfer: approximator=network threshold.value=7.5
  network, small step: >-
    approximator=network threshold.value=7.5
    learner.step_size=0.04 source.settings.learner.step_size=0.04
baselines:
  network, small step: network scratch  # which is slower at the small step
claims:
  - claim: With tiles, transfer lowers target time (ratio of times)
    published: 0.30 (9.12 h against 30.84 h, to 11.5 s)
    measure: time_to_threshold("tiles transfer") / time_to_threshold("tiles scratch")
    below: 1
  - claim: With radial basis functions, transfer lowers target time (ratio of times)
    published: successful; the slides give no hours
    measure: time_to_threshold("rbf transfer") / time_to_threshold("rbf scratch")
    below: 1
  - claim: With networks, transfer lowers target time (ratio of times)
    published: successful; the slides give no hours
    measure: time_to_threshold("network transfer") / time_to_threshold("network scratch")
    below: 1
  - claim: Network transfer lowers it at a step size of 0.04, against scratch at its better one (ratio of times)
    measure: time_to_threshold("network, small step") / time_to_threshold("network scratch")
    below: 1
figures:
  - kind: stacked_times
    published: {tiles scratch: 30.84, tiles transfer: 9.12}
    note: The published times are to 11.5 s. The slides give none for the other approximators.
