# Sources for 4v3 Keepaway: full and partial mappings, other rewards, and Knight Joust
settings: domain=keepaway_4v3
arms:
  full: mapping=hand_coded
  partial: mapping=partial
  Flat Reward: source.domain=keepaway_3v2_flat_reward
  scratch: transfer_method=none
  Giveaway: source.domain=keepaway_3v2_giveaway
  Knight Joust 25,000: source.domain=knight_joust source.episodes=25000
  Knight Joust 50,000: source.domain=knight_joust source.episodes=50000
claims:
  - claim: The full mapping is faster than the partial one (difference in hours)
    published: -2.88 (9.12 against 12.00)
    measure: (time_to_threshold("full") - time_to_threshold("partial")) / 36000
    below: 0
  - claim: The partial mapping is faster than Flat Reward (difference in hours)
    published: -7.42 (12.00 against 19.42)
    measure: (time_to_threshold("partial") - time_to_threshold("Flat Reward")) / 36000
    below: 0
  - claim: Flat Reward is faster than scratch (difference in hours)
    published: -11.42 (19.42 against 30.84)
    measure: (time_to_threshold("Flat Reward") - time_to_threshold("scratch")) / 36000
    below: 0
  - claim: Scratch is no slower than Giveaway (difference in hours)
    published: -2.10 (30.84 against 32.94)
    measure: (time_to_threshold("scratch") - time_to_threshold("Giveaway")) / 36000
    below: 0
  - claim: 25,000 episodes of Knight Joust are faster than scratch (difference in hours)
    published: -6.60 (24.24 against 30.84)
    measure: (time_to_threshold("Knight Joust 25,000") - time_to_threshold("scratch")) / 36000
    below: 0
  - claim: 50,000 episodes of Knight Joust are faster than scratch (difference in hours)
    published: -11.94 (18.90 against 30.84)
    measure: (time_to_threshold("Knight Joust 50,000") - time_to_threshold("scratch")) / 36000
    below: 0
figures:
  - kind: stacked_times
    published:
      full: 9.12
      partial: 12.00
      Flat Reward: 19.42
      scratch: 30.84
      Giveaway: 32.94
      Knight Joust 25,000: 24.24
      Knight Joust 50,000: 18.90
    note: >-
      The published times are to 11.5 s. A move in Knight Joust is charged as one cycle.
