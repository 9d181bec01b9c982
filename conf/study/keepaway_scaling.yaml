# Keepaway from 5v4 to 7v6, each size from a chain of all smaller ones (slide 20)
settings: replicates=6 target.steps=288000  # 8 hours
arms:
  5v4 scratch: domain=keepaway_5v4 transfer_method=none
  5v4 transfer: domain=keepaway_5v4 placebo=true
  6v5 scratch: domain=keepaway_6v5 transfer_method=none
  6v5 transfer: domain=keepaway_6v5 placebo=true
  7v6 scratch: domain=keepaway_7v6 transfer_method=none
  7v6 transfer: domain=keepaway_7v6 placebo=true
claims:
  - claim: In 5v4, transfer lowers target time (ratio of times, tuned)
    published: the slides name the task, and give no hours
    measure: time_to_threshold("5v4 transfer") / time_to_threshold("5v4 scratch")
    below: 1
  - claim: In 5v4, transfer gives longer episodes than scratch and its placebo (seconds over the better)
    measure: area("5v4 transfer") - max(area("5v4 scratch"), area("5v4 transfer placebo"))
    above: 0
  - claim: In 6v5, transfer lowers target time (ratio of times, tuned)
    published: the slides name the task, and give no hours
    measure: time_to_threshold("6v5 transfer") / time_to_threshold("6v5 scratch")
    below: 1
  - claim: In 6v5, transfer gives longer episodes than scratch and its placebo (seconds over the better)
    measure: area("6v5 transfer") - max(area("6v5 scratch"), area("6v5 transfer placebo"))
    above: 0
  - claim: In 7v6, transfer lowers target time (ratio of times, tuned)
    published: the slides name the task, and give no hours
    measure: time_to_threshold("7v6 transfer") / time_to_threshold("7v6 scratch")
    below: 1
  - claim: In 7v6, transfer gives longer episodes than scratch and its placebo (seconds over the better)
    measure: area("7v6 transfer") - max(area("7v6 scratch"), area("7v6 transfer placebo"))
    above: 0
