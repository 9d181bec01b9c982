# NEAT populations translated through full, partial and learned mappings, in scheduling and Keepaway
settings: domain=job_scheduling learner=neat transfer_method=policy replicates=12
arms:
  scratch: transfer_method=none
  full: mapping=hand_coded placebo=true
  partial: mapping=partial placebo=true
  learned: mapping=master placebo=true
  heuristic: learner=hand_coded transfer_method=none target.episodes=600 threshold.window=50
  4v3 scratch: domain=keepaway_4v3 transfer_method=none
  # Keepaway is slow to run, so the three mappings share the full one's placebo.
  4v3 full: domain=keepaway_4v3 mapping=hand_coded placebo=true
  4v3 partial: domain=keepaway_4v3 mapping=partial
  4v3 learned: domain=keepaway_4v3 mapping=master
claims:
  - claim: In scheduling, the full mapping beats scratch and the placebo (gap in mean return to the better)
    published: it speeds up learning
    measure: area("full") - max(area("scratch"), area("full placebo"))
    above: 0
  - claim: In scheduling, the partial mapping beats scratch and the placebo (gap in mean return to the better)
    published: it speeds up learning
    measure: area("partial") - max(area("scratch"), area("partial placebo"))
    above: 0
  - claim: In scheduling, the learned mapping beats scratch and the placebo (gap in mean return to the better)
    published: it speeds up learning
    measure: area("learned") - max(area("scratch"), area("learned placebo"))
    above: 0
  - claim: In scheduling, the learned mapping gives at least two thirds of the full one's gain
    published: they are comparable
    measure: (area("learned") - area("scratch")) / (area("full") - area("scratch"))
    above: 0.667
  - claim: In scheduling, the full mapping saves steps when the source's are counted (ratio of total times)
    measure: total_time("full") / total_time("scratch")
    below: 1
  - claim: In Keepaway, the full mapping beats scratch and the placebo (gap in mean seconds to the better)
    published: it speeds up learning
    measure: area("4v3 full") - max(area("4v3 scratch"), area("4v3 full placebo"))
    above: 0
  - claim: In Keepaway, the partial mapping beats scratch and the placebo (gap in mean seconds to the better)
    published: it speeds up learning
    measure: area("4v3 partial") - max(area("4v3 scratch"), area("4v3 full placebo"))
    above: 0
  - claim: In Keepaway, the learned mapping beats scratch and the placebo (gap in mean seconds to the better)
    published: it speeds up learning
    measure: area("4v3 learned") - max(area("4v3 scratch"), area("4v3 full placebo"))
    above: 0
  - claim: In Keepaway, the learned mapping gives at least two thirds of the full one's gain
    published: they are comparable
    measure: (area("4v3 learned") - area("4v3 scratch")) / (area("4v3 full") - area("4v3 scratch"))
    above: 0.667
  - claim: In Keepaway, the full mapping saves steps when the source's are counted (ratio of total times)
    measure: total_time("4v3 full") / total_time("4v3 scratch")
    below: 1
