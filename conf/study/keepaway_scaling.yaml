# Keepaway up to 7v6, each size from a chain of all smaller ones (slide 20)
arms:
  4v3 scratch: domain=keepaway_4v3 transfer_method=none
  4v3 transfer: domain=keepaway_4v3
  5v4 scratch: domain=keepaway_5v4 transfer_method=none
  5v4 transfer: domain=keepaway_5v4
  6v5 scratch: domain=keepaway_6v5 transfer_method=none
  6v5 transfer: domain=keepaway_6v5
  7v6 scratch: domain=keepaway_7v6 transfer_method=none
  7v6 transfer: domain=keepaway_7v6
claims:
  - claim: In 4v3, transfer lowers target time (ratio of times)
    published: 0.30 (9.12 h against 30.84 h, to 11.5 s)
    measure: time_to_threshold("4v3 transfer") / time_to_threshold("4v3 scratch")
    below: 1
  - claim: In 5v4, transfer lowers target time (ratio of times)
    published: the slides name the task, and give no hours
    measure: time_to_threshold("5v4 transfer") / time_to_threshold("5v4 scratch")
    below: 1
  - claim: In 6v5, transfer lowers target time (ratio of times)
    published: the slides name the task, and give no hours
    measure: time_to_threshold("6v5 transfer") / time_to_threshold("6v5 scratch")
    below: 1
  - claim: In 7v6, transfer lowers target time (ratio of times)
    published: the slides name the task, and give no hours
    measure: time_to_threshold("7v6 transfer") / time_to_threshold("7v6 scratch")
    below: 1
figures:
  - kind: stacked_times
    published: {4v3 scratch: 30.84, 4v3 transfer: 9.12}
    note: >-
      The source time is that of 3,000 episodes of every smaller size. The published times are to
      11.5 s, and the slides give none beyond 4v3.
