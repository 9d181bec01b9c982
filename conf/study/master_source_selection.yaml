# MASTER chooses between, or blends, a plain 2D car and one with a hand brake
settings: domain=mountain_car_3d_hand_brake transfer_method=q_reuse mapping=master replicates=25
arms:
  scratch: transfer_method=none
  plain source: source.domain=mountain_car learner.step_size=0.9
  least error: source.domain=[mountain_car,mountain_car_hand_brake] mapping.sources=best
  blended: source.domain=[mountain_car,mountain_car_hand_brake]
claims:
  - claim: The source with a brake has the least error (share of replicates)
    measure: table_mean("least error", "sources", "share", task="HandBrake")
    above: 0.95
  - claim: The brake matches the source's brake ten times better than any other action (ratio of errors)
    published: 0.0097 against 0.128 to 0.199
    measure: >-
      table_mean("blended", "action_errors", "error", source_task=1, target="brake", source="brake") / min(
      table_mean("blended", "action_errors", "error", source_task=1, target="brake", source="left"),
      table_mean("blended", "action_errors", "error", source_task=1, target="brake", source="neutral"),
      table_mean("blended", "action_errors", "error", source_task=1, target="brake", source="right"))
    below: 0.1
  - claim: Choosing by error beats the plain source and scratch (gap in mean return to the better)
    published: it does
    measure: area("least error") - max(area("plain source"), area("scratch"))
    above: 0
  - claim: Blending beats the plain source and scratch (gap in mean return to the better)
    published: it does
    measure: area("blended") - max(area("plain source"), area("scratch"))
    above: 0
  - claim: Blending beats choosing (gap in mean return)
    published: it leads, but not significantly
    measure: area("blended") - area("least error")
    above: 0
  - claim: The chosen source leaves the final policy within 25 steps of scratch's (gap in final return)
    measure: final_performance("least error") - final_performance("scratch")
    above: -25
figures:
  - {kind: state_errors, arms: [blended]}
  - {kind: action_errors, arms: [blended]}
  - {kind: variable_mapping, arms: [blended]}
