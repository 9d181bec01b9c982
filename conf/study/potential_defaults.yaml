# Shaping with every default on five task distributions, and one badly chosen potential
settings: replicates=40
arms:
  scratch: transfer_method=none domain=cliff,cliff_continuing,beacon,stock_trading,heat
  shaping: transfer_method=shaping domain=cliff,cliff_continuing,beacon,stock_trading,heat
  position only: transfer_method=shaping domain=cliff feature_selector=fixed feature_selector.features=[x,y]
claims:
  - claim: On cliff, shaping earns more than scratch
    measure: total_reward("shaping, cliff") - total_reward("scratch, cliff")
    above: 0
  - claim: On cliff_continuing, shaping earns more than scratch
    measure: total_reward("shaping, cliff_continuing") - total_reward("scratch, cliff_continuing")
    above: 0
  - claim: On beacon, shaping earns more than scratch
    measure: total_reward("shaping, beacon") - total_reward("scratch, beacon")
    above: 0
  - claim: On stock_trading, shaping earns more than scratch
    measure: total_reward("shaping, stock_trading") - total_reward("scratch, stock_trading")
    above: 0
  - claim: On heat, shaping earns more than scratch
    measure: total_reward("shaping, heat") - total_reward("scratch, heat")
    above: 0
  - claim: On cliff, a potential on x and y alone earns less than scratch
    measure: total_reward("position only") - total_reward("scratch, cliff")
    below: 0
