# 3v2 to 4v3 Keepaway, with inaccurate passing in the source, the target or both (slide 19)
settings: replicates=6 target.steps=360000  # 10 hours
arms:
  accurate scratch: domain=keepaway_4v3 transfer_method=none
  inaccurate to accurate: domain=keepaway_4v3 source.domain=keepaway_3v2_inaccurate placebo=true
  inaccurate scratch: domain=keepaway_4v3_inaccurate transfer_method=none
  accurate to inaccurate: domain=keepaway_4v3_inaccurate source.domain=keepaway_3v2 placebo=true
  inaccurate to inaccurate: domain=keepaway_4v3_inaccurate placebo=true
claims:
  - claim: Inaccurate passing shortens the episodes of keepers that learn from scratch (ratio)
    published: less capable kick actuators; the slides give no figure
    measure: area("inaccurate scratch") / area("accurate scratch")
    below: 1
  - claim: From inaccurate 3v2 to inaccurate 4v3, transfer lowers target time (ratio of times, tuned)
    published: lower; the slides give no hours
    measure: time_to_threshold("inaccurate to inaccurate") / time_to_threshold("inaccurate scratch")
    below: 1
  - claim: From inaccurate 3v2 to inaccurate 4v3, transfer gives longer episodes than scratch and its placebo (seconds over the better)
    measure: >-
      area("inaccurate to inaccurate")
      - max(area("inaccurate scratch"), area("inaccurate to inaccurate placebo"))
    above: 0
  - claim: From accurate 3v2 to inaccurate 4v3, transfer lowers target time (ratio of times, tuned)
    published: lower; the slides give no hours
    measure: time_to_threshold("accurate to inaccurate") / time_to_threshold("inaccurate scratch")
    below: 1
  - claim: From accurate 3v2 to inaccurate 4v3, transfer gives longer episodes than scratch and its placebo (seconds over the better)
    measure: >-
      area("accurate to inaccurate")
      - max(area("inaccurate scratch"), area("accurate to inaccurate placebo"))
    above: 0
  - claim: From inaccurate 3v2 to accurate 4v3, transfer lowers target time (ratio of times, tuned)
    published: lower; the slides give no hours
    measure: time_to_threshold("inaccurate to accurate") / time_to_threshold("accurate scratch")
    below: 1
  - claim: From inaccurate 3v2 to accurate 4v3, transfer gives longer episodes than scratch and its placebo (seconds over the better)
    measure: >-
      area("inaccurate to accurate")
      - max(area("accurate scratch"), area("inaccurate to accurate placebo"))
    above: 0
  - claim: With inaccurate passing in both tasks, 3,000 source episodes lower total time (ratio of total times, tuned)
    published: lower, for a source budget that the slides do not give
    measure: total_time("inaccurate to inaccurate") / total_time("inaccurate scratch")
    below: 1
