# NEAT populations translated through full, partial and learned mappings, in scheduling and Keepaway
settings: domain=job_scheduling learner=neat transfer_method=policy
arms:
  scratch: transfer_method=none
  full: mapping=hand_coded
  partial: mapping=partial
  master: mapping=master
  shuffled: mapping=shuffled
  heuristic: learner=hand_coded transfer_method=none
  first in, first out: learner=first_in_first_out transfer_method=none
  random: learner=random transfer_method=none
  4v3 scratch: domain=keepaway_4v3 transfer_method=none
  4v3 full: domain=keepaway_4v3 mapping=hand_coded
  4v3 partial: domain=keepaway_4v3 mapping=partial
  4v3 master: domain=keepaway_4v3 mapping=master
  4v3 shuffled: domain=keepaway_4v3 mapping=shuffled
claims:
  - claim: In scheduling, the full mapping starts ahead of scratch (first generation, difference)
    measure: initial_performance("full") - initial_performance("scratch")
    above: 0
  - claim: In scheduling, it starts ahead of a shuffled mapping
    measure: initial_performance("full") - initial_performance("shuffled")
    above: 0
  - claim: In scheduling, the full mapping reaches the threshold sooner than scratch (ratio of times)
    published: speeds up learning
    measure: time_to_threshold("full") / time_to_threshold("scratch")
    below: 1
  - claim: In scheduling, the partial mapping reaches the threshold sooner than scratch (ratio of times)
    published: speeds up learning
    measure: time_to_threshold("partial") / time_to_threshold("scratch")
    below: 1
  - claim: In scheduling, MASTER's mapping reaches the threshold sooner than scratch (ratio of times)
    published: speeds up learning
    measure: time_to_threshold("master") / time_to_threshold("scratch")
    below: 1
  - claim: In scheduling, MASTER's mapping takes under 1.5 times the full one's steps
    published: learned mappings are comparable
    measure: time_to_threshold("master") / time_to_threshold("full")
    below: 1.5
  - claim: In scheduling, transfer saves steps when the source's are counted (ratio of total times)
    measure: total_time("full") / total_time("scratch")
    below: 1
  - claim: In Keepaway, the full mapping starts ahead of scratch (first generation, difference)
    measure: initial_performance("4v3 full") - initial_performance("4v3 scratch")
    above: 0
  - claim: In Keepaway, it starts ahead of a shuffled mapping
    measure: initial_performance("4v3 full") - initial_performance("4v3 shuffled")
    above: 0
  - claim: In Keepaway, the full mapping reaches the threshold sooner than scratch (ratio of times)
    published: speeds up learning
    measure: time_to_threshold("4v3 full") / time_to_threshold("4v3 scratch")
    below: 1
  - claim: In Keepaway, the partial mapping reaches the threshold sooner than scratch (ratio of times)
    published: speeds up learning
    measure: time_to_threshold("4v3 partial") / time_to_threshold("4v3 scratch")
    below: 1
  - claim: In Keepaway, MASTER's mapping reaches the threshold sooner than scratch (ratio of times)
    published: speeds up learning
    measure: time_to_threshold("4v3 master") / time_to_threshold("4v3 scratch")
    below: 1
  - claim: In Keepaway, MASTER's mapping takes under 1.5 times the full one's steps
    published: learned mappings are comparable
    measure: time_to_threshold("4v3 master") / time_to_threshold("4v3 full")
    below: 1.5
  - claim: In Keepaway, transfer saves steps when the source's are counted (ratio of total times)
    measure: total_time("4v3 full") / total_time("4v3 scratch")
    below: 1
