# Shaping against tuned scratch and its placebo, on five task distributions
settings: replicates=40
arms:
  scratch: transfer_method=none domain=cliff,cliff_continuing,beacon,stock_trading,heat
  shaping: >-
    transfer_method=shaping domain=cliff,cliff_continuing,beacon,stock_trading,heat placebo=true
  position only: >-
    transfer_method=shaping domain=cliff feature_selector=fixed feature_selector.features=[x,y]
claims:
  - claim: On cliff, shaping earns more than both scratch and its placebo
    measure: >-
      total_reward("shaping, cliff")
      - max(total_reward("scratch, cliff"), total_reward("shaping, cliff placebo"))
    above: 0
  - claim: On cliff_continuing, shaping earns more than both scratch and its placebo
    measure: >-
      total_reward("shaping, cliff_continuing")
      - max(total_reward("scratch, cliff_continuing"), total_reward("shaping, cliff_continuing placebo"))
    above: 0
  - claim: On beacon, shaping earns more than both scratch and its placebo
    measure: >-
      total_reward("shaping, beacon")
      - max(total_reward("scratch, beacon"), total_reward("shaping, beacon placebo"))
    above: 0
  - claim: On stock_trading, shaping earns more than both scratch and its placebo
    measure: >-
      total_reward("shaping, stock_trading")
      - max(total_reward("scratch, stock_trading"), total_reward("shaping, stock_trading placebo"))
    above: 0
  - claim: On heat, shaping earns more than both scratch and its placebo
    measure: >-
      total_reward("shaping, heat")
      - max(total_reward("scratch, heat"), total_reward("shaping, heat placebo"))
    above: 0
  - claim: On cliff, a potential on x and y alone earns less than scratch
    measure: total_reward("position only") - total_reward("scratch, cliff")
    below: 0
