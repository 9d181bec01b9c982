# 3v2 to a shuffled 4v3 Keepaway, through a learned mapping that is told distances from angles
settings: domain=keepaway_4v3 target.shuffle=true source.transitions=0 replicates=6 target.steps=360000  # 10 hours
arms:
  scratch: transfer_method=none
  hand-coded: mapping=hand_coded
  learned: mapping=master placebo=true
claims:
  - claim: The learned mapping gives longer episodes than scratch and its placebo (seconds over the better)
    measure: area("learned") - max(area("scratch"), area("learned placebo"))
    above: 0
  - claim: It starts ahead of scratch and its placebo (seconds in the first 1,000 episodes, over the better)
    measure: >-
      initial_performance("learned")
      - max(initial_performance("scratch"), initial_performance("learned placebo"))
    above: 0
  - claim: Its episodes are at least 95% as long as with the hand-coded mapping (ratio)
    measure: area("learned") / area("hand-coded")
    above: 0.95
figures:
  - {kind: action_errors, arms: [learned]}
  - {kind: variable_mapping, arms: [learned]}
