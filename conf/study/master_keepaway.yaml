# 3v2 to a shuffled 4v3 Keepaway, through a mapping found among 13^19 with no hand-written knowledge
settings: domain=keepaway_4v3 target.shuffle=true source.transitions=0 replicates=10
arms:
  scratch: transfer_method=none
  hand-coded: mapping=hand_coded
  learned: mapping=master
  no action mapping: mapping=average_actions  # a control: the values' scale, and no policy
claims:
  - claim: The learned mapping gives at least 80% of the hand-coded one's saving in time to threshold
    measure: >-
      (time_to_threshold("scratch") - time_to_threshold("learned"))
      / (time_to_threshold("scratch") - time_to_threshold("hand-coded"))
    above: 0.8
  - claim: It still does when charged for its random episodes in both tasks
    measure: >-
      (time_to_threshold("scratch") - time_to_threshold("learned") - exploration_time("learned"))
      / (time_to_threshold("scratch") - time_to_threshold("hand-coded"))
    above: 0.8
  - claim: It beats the control that has the values' scale but no action mapping (hours saved)
    measure: (time_to_threshold("no action mapping") - time_to_threshold("learned")) / 36000
    above: 0
figures:
  - {kind: action_errors, arms: [learned]}
  - {kind: variable_mapping, arms: [learned]}
