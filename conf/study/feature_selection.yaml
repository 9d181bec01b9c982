# Five feature selectors, from few source tasks and from more
settings: >-
  domain=stock_trading,beacon transfer_method=shaping transfer_method.curves=false
  target.episodes=30 replicates=80
arms:
  all: feature_selector=all source.tasks=2,4,8
  pooled: feature_selector=pooled source.tasks=2,4,8
  fs_tek: feature_selector=fs_tek source.tasks=2,4,8
  exponential: feature_selector=fs_tek feature_selector.extrapolation=exponential source.tasks=4,8
  cross_validated: feature_selector=cross_validated source.tasks=2,4,8
claims:
  - claim: From 4 markets, FS-TEK finds the right features more often than pooled relevance
    published: FS-TEK is of benefit on artificial domains
    measure: >-
      table_mean("fs_tek, stock_trading, source.tasks=4", "selection", "right")
      - table_mean("pooled, stock_trading, source.tasks=4", "selection", "right")
    above: 0
  - claim: From 2 and 4 markets, FS-TEK earns more than pooled relevance
    published: FS-TEK is of benefit on artificial domains
    measure: >-
      (total_reward("fs_tek, stock_trading, source.tasks=2")
      + total_reward("fs_tek, stock_trading, source.tasks=4")
      - total_reward("pooled, stock_trading, source.tasks=2")
      - total_reward("pooled, stock_trading, source.tasks=4")) / 2
    above: 0
  - claim: From 2 and 4 markets, FS-TEK earns more than all features
    published: FS-TEK is of benefit on artificial domains
    measure: >-
      (total_reward("fs_tek, stock_trading, source.tasks=2")
      + total_reward("fs_tek, stock_trading, source.tasks=4")
      - total_reward("all, stock_trading, source.tasks=2")
      - total_reward("all, stock_trading, source.tasks=4")) / 2
    above: 0
  - claim: From 8 beacon tasks, which share few states, FS-TEK is right less than half the time
    measure: table_mean("fs_tek, beacon, source.tasks=8", "selection", "right")
    below: 0.5
  - claim: From 8 markets, cross-validation finds the right features in over 75% of replicates
    measure: table_mean("cross_validated, stock_trading, source.tasks=8", "selection", "right")
    above: 0.75
  - claim: From 8 beacon tasks, cross-validation finds them in over 75% of replicates
    measure: table_mean("cross_validated, beacon, source.tasks=8", "selection", "right")
    above: 0.75
figures:
  - kind: potentials
    arms:
      - all, beacon, source.tasks=8
      - fs_tek, beacon, source.tasks=8
      - cross_validated, beacon, source.tasks=8
