# Sources for 4v3 Keepaway: full and partial mappings, other rewards, and Knight Joust (slides 21-23)
settings: domain=keepaway_4v3 replicates=6
arms:
  scratch: transfer_method=none
  full: mapping=hand_coded placebo=true
  partial: mapping=partial placebo=true
  Flat Reward: source.domain=keepaway_3v2_flat_reward placebo=true
  Knight Joust: source.domain=knight_joust placebo=true
  paper scratch: learner=keepaway_paper transfer_method=none
  paper full: learner=keepaway_paper
  paper partial: learner=keepaway_paper mapping=partial
  paper Flat Reward: learner=keepaway_paper source.domain=keepaway_3v2_flat_reward
  paper Giveaway: learner=keepaway_paper source.domain=keepaway_3v2_giveaway
  paper Knight Joust: learner=keepaway_paper source.domain=knight_joust
claims:
  - claim: At the paper's settings, the full mapping is faster than the partial one (ratio of times)
    published: 0.76 (9.12 h against 12.00 h)
    measure: time_to_threshold("paper full") / time_to_threshold("paper partial")
    below: 1
  - claim: At the paper's settings, the partial mapping is faster than scratch (ratio of times)
    published: 0.39 (12.00 h against 30.84 h)
    measure: time_to_threshold("paper partial") / time_to_threshold("paper scratch")
    below: 1
  - claim: At the paper's settings, Flat Reward is faster than scratch (ratio of times)
    published: 0.63 (19.42 h against 30.84 h)
    measure: time_to_threshold("paper Flat Reward") / time_to_threshold("paper scratch")
    below: 1
  - claim: At the paper's settings, Giveaway is slower than scratch (ratio of times)
    published: 1.07 (32.94 h against 30.84 h)
    measure: time_to_threshold("paper Giveaway") / time_to_threshold("paper scratch")
    above: 1
  - claim: At the paper's settings, Knight Joust is faster than scratch (ratio of times)
    published: 0.61 (18.90 h against 30.84 h)
    measure: time_to_threshold("paper Knight Joust") / time_to_threshold("paper scratch")
    below: 1
  - claim: Tuned, the partial mapping gives longer episodes than scratch and its placebo (seconds over the better)
    measure: area("partial") - max(area("scratch"), area("partial placebo"))
    above: 0
  - claim: Tuned, Flat Reward gives longer episodes than scratch and its placebo (seconds over the better)
    measure: area("Flat Reward") - max(area("scratch"), area("Flat Reward placebo"))
    above: 0
  - claim: Tuned, Knight Joust gives longer episodes than scratch and its placebo (seconds over the better)
    measure: area("Knight Joust") - max(area("scratch"), area("Knight Joust placebo"))
    above: 0
figures:
  - {kind: learning_curves, name: tuned, arms: [scratch, full, partial, Flat Reward, Knight Joust]}
  - kind: stacked_times
    arms: [paper scratch, paper full, paper partial, paper Flat Reward, paper Giveaway, paper Knight Joust]
    published:
      paper scratch: 30.84
      paper full: 9.12
      paper partial: 12.00
      paper Flat Reward: 19.42
      paper Giveaway: 32.94
      paper Knight Joust: 18.90
    note: >-
      The slides do not give the threshold of the published times. A move in Knight Joust is
      charged as one cycle.
