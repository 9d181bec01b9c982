# Fading advice beside two built-in methods, across the river
settings: domain=river
arms:
  scratch: transfer_method=none
  advice: transfer_method=advice placebo=true
  Q-value reuse: transfer_method=q_reuse
  shaping: transfer_method=shaping
claims:
  - claim: Advice reaches the threshold sooner than scratch (ratio of times)
    measure: time_to_threshold("advice") / time_to_threshold("scratch")
    below: 1
  - claim: Advice reaches it sooner than its placebo (ratio of times)
    measure: time_to_threshold("advice") / time_to_threshold("advice placebo")
    below: 1
  - claim: Advice reaches it sooner than Q-value reuse (ratio of times)
    measure: time_to_threshold("advice") / time_to_threshold("Q-value reuse")
    below: 1
