# 3v2 to 4v3 Keepaway, with inaccurate passing in the source, the target or both (slide 19)
arms:
  accurate scratch: domain=keepaway_4v3 transfer_method=none
  accurate to accurate: domain=keepaway_4v3
  inaccurate to accurate: domain=keepaway_4v3 source.domain=keepaway_3v2_inaccurate
  inaccurate scratch: domain=keepaway_4v3_inaccurate transfer_method=none
  accurate to inaccurate: domain=keepaway_4v3_inaccurate source.domain=keepaway_3v2
  inaccurate to inaccurate: domain=keepaway_4v3_inaccurate
claims:
  - claim: From inaccurate 3v2 to inaccurate 4v3, transfer lowers target time (ratio of times)
    published: lower; the slides give no hours
    measure: time_to_threshold("inaccurate to inaccurate") / time_to_threshold("inaccurate scratch")
    below: 1
  - claim: It lowers total time too, with 3,000 source episodes (ratio of total times)
    published: lower, for a source budget that the slides do not give
    measure: total_time("inaccurate to inaccurate") / total_time("inaccurate scratch")
    below: 1
  - claim: From accurate 3v2 to inaccurate 4v3, transfer lowers target time (ratio of times)
    published: lower; the slides give no hours
    measure: time_to_threshold("accurate to inaccurate") / time_to_threshold("inaccurate scratch")
    below: 1
  - claim: It lowers total time too, with 3,000 source episodes (ratio of total times)
    published: lower, for a source budget that the slides do not give
    measure: total_time("accurate to inaccurate") / total_time("inaccurate scratch")
    below: 1
  - claim: From inaccurate 3v2 to accurate 4v3, transfer lowers target time (ratio of times)
    published: lower; the slides give no hours
    measure: time_to_threshold("inaccurate to accurate") / time_to_threshold("accurate scratch")
    below: 1
  - claim: It lowers total time too, with 3,000 source episodes (ratio of total times)
    published: lower, for a source budget that the slides do not give
    measure: total_time("inaccurate to accurate") / total_time("accurate scratch")
    below: 1
figures:
  - kind: stacked_times
    published: {accurate scratch: 30.84, accurate to accurate: 9.12}
    note: The published times are to 11.5 s. The slides give none for inaccurate passing.
