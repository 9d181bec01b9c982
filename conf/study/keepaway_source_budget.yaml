# 3v2 to 4v3 Keepaway: target and total time for each length of source training (slide 18)
settings: domain=keepaway_4v3 replicates=6
arms:
  scratch: transfer_method=none
  transfer: source.episodes=250,1000,3000 placebo=true
  paper scratch: learner=keepaway_paper transfer_method=none
  paper short source: learner=keepaway_paper source.episodes=250
  paper transfer: learner=keepaway_paper placebo=true
labels:
  paper short source: Paper, 250 episodes
  paper transfer: Paper, 3,000 episodes
  paper transfer placebo: Paper, placebo
claims:
  - claim: At the paper's settings, 3,000 episodes of 3v2 shorten learning in 4v3 (ratio of times)
    published: 0.30 (9.12 h against 30.84 h)
    measure: time_to_threshold("paper transfer") / time_to_threshold("paper scratch")
    below: 1
  - claim: At the paper's settings, a moderate 250 episodes lower total time (ratio of total times)
    published: a moderate source minimises total time (slide 54)
    measure: total_time("paper short source") / total_time("paper scratch")
    below: 1
  - claim: At the paper's settings, transfer is faster than its placebo (ratio of times)
    measure: time_to_threshold("paper transfer") / time_to_threshold("paper transfer placebo")
    below: 1
  - claim: Tuned, 3,000 episodes of 3v2 are faster than scratch and the placebo (ratio to the faster)
    measure: >-
      time_to_threshold("transfer, source.episodes=3000") / min(time_to_threshold("scratch"),
      time_to_threshold("transfer, source.episodes=3000 placebo"))
    below: 1
  - claim: Tuned, they give longer episodes on average than both (seconds over the better)
    measure: >-
      area("transfer, source.episodes=3000")
      - max(area("scratch"), area("transfer, source.episodes=3000 placebo"))
    above: 0
  - claim: Tuned, 250 episodes of 3v2 lower total time (ratio of total times)
    measure: total_time("transfer, source.episodes=250") / total_time("scratch")
    below: 1
figures:
  - kind: learning_curves
    name: tuned_and_paper
    arms:
      - scratch
      - transfer, source.episodes=3000
      - transfer, source.episodes=3000 placebo
      - paper scratch
      - paper transfer
      - paper transfer placebo
  - kind: stacked_times
    arms: [paper scratch, paper short source, paper transfer]
    published: {paper scratch: 30.84, paper transfer: 9.12}
    note: The slides do not give the threshold of the published times.
