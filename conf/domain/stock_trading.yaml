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
  # tuned: see docs/potentials.md
  learner: {step_size: 0.01, epsilon: 0.0, initial_value: 0.5}
  source: {tasks: 8, episodes: 1000}
  target: {episodes: 100}
  threshold: {value: 50, window: 10}
  with:
    shaping:
      learner: {step_size: 0.02, initial_value: -3.0}
      transfer_method: {scale: 0.5}
