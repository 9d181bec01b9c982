# MASTER chooses between, or blends, a plain 2D car and one with a hand brake
settings: >-
  domain=mountain_car_3d_hand_brake transfer_method=q_reuse mapping=master placebo=true
  source.domain=[mountain_car_paper,mountain_car_hand_brake]
arms:
  scratch: transfer_method=none
  plain source: >-
    source.domain=mountain_car_paper learner.trace_decay=0.95
    approximator.tiles=1 approximator.tilings=64
  least error: mapping.sources=best
  blended: mapping.sources=inverse_error
baselines:
  plain source: scratch
claims:
  - claim: The source with a brake has the least error (share of replicates)
    published: it does
    measure: table_mean("least error", "sources", "share", task="HandBrake")
    above: 0.85
  - claim: The brake matches the source's brake ten times better than any other action (ratio of errors)
    published: 0.0097 against 0.128 to 0.199
    measure: >-
      table_mean("blended", "action_errors", "error", source_task=1, target="brake", source="brake") / min(
      table_mean("blended", "action_errors", "error", source_task=1, target="brake", source="left"),
      table_mean("blended", "action_errors", "error", source_task=1, target="brake", source="neutral"),
      table_mean("blended", "action_errors", "error", source_task=1, target="brake", source="right"))
    below: 0.1
  - claim: Choosing by error beats the plain source, scratch and its placebo (gap in mean return to the best)
    published: it beats the first two
    measure: >-
      area("least error") - max(area("plain source"), area("scratch"), area("least error placebo"))
    above: 0
  - claim: Blending beats the plain source, scratch and its placebo (gap in mean return to the best)
    published: it beats the first two
    measure: area("blended") - max(area("plain source"), area("scratch"), area("blended placebo"))
    above: 0
  - claim: Blending beats choosing (gap in mean return)
    published: it leads, but not significantly
    measure: area("blended") - area("least error")
    above: 0
figures:
  - {kind: state_errors, arms: [blended]}
  - {kind: action_errors, arms: [blended]}
  - {kind: variable_mapping, arms: [blended]}
