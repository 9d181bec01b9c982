# 3v2 to 4v3 Keepaway: target and total time for each length of source training (slide 18)
settings: domain=keepaway_4v3
arms:
  scratch: transfer_method=none
  transfer: source.episodes=10,50,100,250,500,1000,3000,6000
  unscaled: source.episodes=3000 transfer_method.scale=1
  tuned scratch: transfer_method=none learner.step_size=0.25
claims:
  - claim: 3,000 episodes of 3v2 at least halve the time to the 4v3 threshold (ratio of times)
    published: &ratio 0.30 (9.12 h against 30.84 h, to 11.5 s)
    measure: time_to_threshold("transfer, source.episodes=3000") / time_to_threshold("scratch")
    below: 0.5
  - claim: They also halve it against scratch at its best step size (ratio of times)
    measure: time_to_threshold("transfer, source.episodes=3000") / time_to_threshold("tuned scratch")
    below: 0.5
  - claim: They also halve it if the weights are copied unscaled (ratio of times)
    published: *ratio
    measure: time_to_threshold("unscaled") / time_to_threshold("scratch")
    below: 0.5
  - claim: A moderate source budget, 250 episodes, lowers total time too (ratio of total times)
    measure: total_time("transfer, source.episodes=250") / total_time("scratch")
    below: 1
  - claim: So do 1,000 episodes (ratio of total times)
    measure: total_time("transfer, source.episodes=1000") / total_time("scratch")
    below: 1
figures:
  - kind: stacked_times
    labels:
      scratch: "0"
      transfer, source.episodes=10: "10"
      transfer, source.episodes=50: "50"
      transfer, source.episodes=100: "100"
      transfer, source.episodes=250: "250"
      transfer, source.episodes=500: "500"
      transfer, source.episodes=1000: "1,000"
      transfer, source.episodes=3000: "3,000"
      transfer, source.episodes=6000: "6,000"
      unscaled: 3,000, unscaled
      tuned scratch: 0, tuned step size
    xlabel: Episodes of 3v2
    published: {scratch: 30.84, "transfer, source.episodes=3000": 9.12, unscaled: 9.12}
    note: The published times are to 11.5 s.
