# 3v2 to 4v3 Keepaway with radial basis functions and networks in place of tiles (slide 19)
settings: domain=keepaway_4v3 replicates=6 target.steps=360000  # 10 hours
arms:  # the thresholds follow the rule in docs/keepaway.md
  RBF scratch: approximator=rbf threshold.value=8 transfer_method=none
  RBF transfer: approximator=rbf threshold.value=8 placebo=true
  network scratch: approximator=network threshold.value=7 transfer_method=none
  network transfer: approximator=network threshold.value=7 placebo=true
claims:
  - claim: With radial basis functions, transfer lowers target time (ratio of times, tuned)
    published: successful; the slides give no hours
    measure: time_to_threshold("RBF transfer") / time_to_threshold("RBF scratch")
    below: 1
  - claim: With networks, transfer lowers target time (ratio of times, tuned)
    published: successful; the slides give no hours
    measure: time_to_threshold("network transfer") / time_to_threshold("network scratch")
    below: 1
  - claim: With radial basis functions, transfer gives longer episodes than scratch and its placebo (seconds over the better)
    measure: area("RBF transfer") - max(area("RBF scratch"), area("RBF transfer placebo"))
    above: 0
  - claim: With networks, transfer gives longer episodes than scratch and its placebo (seconds over the better)
    measure: area("network transfer") - max(area("network scratch"), area("network transfer placebo"))
    above: 0
