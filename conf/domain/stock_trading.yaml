# Stock trading, with global factors that matter in each market and cancel across markets
defaults:
  - override /transfer_method@_global_.transfer_method: shaping
  - override /feature_selector@_global_.feature_selector: cross_validated
_target_: headstart.domains.stock_trading.StockTrading
sectors: 2
stocks: 2  # in each sector
factors: 1
noise: 1
momentum: 0.4
influence: 0.3
persistence: 0.9
discount: 0.9
max_steps: 100  # in each block of results
usual:
  learner: {step_size: 0.3, epsilon: 0.1}
  source: {tasks: 8, episodes: 1000}
  target: {episodes: 100}
  threshold: {value: 50, window: 10}
  with:
    shaping:  # each arm has its best step size and ε of one grid
      learner: {step_size: 0.05, epsilon: 0.01}
