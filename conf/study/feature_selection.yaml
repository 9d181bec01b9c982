# Five feature selectors on three domains, from few source tasks and from more
settings: >-
  domain=stock_trading,cliff,beacon transfer_method=shaping transfer_method.curves=false
  target.episodes=30 replicates=30
arms:
  all: feature_selector=all source.tasks=2,4,8
  pooled: feature_selector=pooled source.tasks=2,4,8
  fs_tek: feature_selector=fs_tek source.tasks=2,4,8
  exponential: feature_selector=fs_tek feature_selector.extrapolation=exponential source.tasks=4,8
  cross_validated: feature_selector=cross_validated source.tasks=2,4,8 placebo=true
claims:
  - claim: >-
      From 4 stock_trading tasks, FS-TEK with the exponential fit earns more than all features
      and than pooled relevance
    published: &benefit FS-TEK is of benefit on artificial domains
    measure: >-
      total_reward("exponential, stock_trading, source.tasks=4")
      - max(total_reward("all, stock_trading, source.tasks=4"),
      total_reward("pooled, stock_trading, source.tasks=4"))
    above: 0
  - claim: From 4 stock_trading tasks, so does FS-TEK with the jackknife
    measure: >-
      total_reward("fs_tek, stock_trading, source.tasks=4")
      - max(total_reward("all, stock_trading, source.tasks=4"),
      total_reward("pooled, stock_trading, source.tasks=4"))
    above: 0
  - claim: >-
      From 4 cliff tasks, FS-TEK with the exponential fit earns more than all features
      and than pooled relevance
    published: *benefit
    measure: >-
      total_reward("exponential, cliff, source.tasks=4")
      - max(total_reward("all, cliff, source.tasks=4"),
      total_reward("pooled, cliff, source.tasks=4"))
    above: 0
  - claim: From 4 cliff tasks, so does FS-TEK with the jackknife
    measure: >-
      total_reward("fs_tek, cliff, source.tasks=4")
      - max(total_reward("all, cliff, source.tasks=4"),
      total_reward("pooled, cliff, source.tasks=4"))
    above: 0
  - claim: >-
      From 4 beacon tasks, FS-TEK with the exponential fit earns more than all features
      and than pooled relevance
    published: *benefit
    measure: >-
      total_reward("exponential, beacon, source.tasks=4")
      - max(total_reward("all, beacon, source.tasks=4"),
      total_reward("pooled, beacon, source.tasks=4"))
    above: 0
  - claim: From 4 beacon tasks, so does FS-TEK with the jackknife
    measure: >-
      total_reward("fs_tek, beacon, source.tasks=4")
      - max(total_reward("all, beacon, source.tasks=4"),
      total_reward("pooled, beacon, source.tasks=4"))
    above: 0
  - claim: With the exponential fit, FS-TEK finds the right features more often from 8 markets than from 4
    measure: >-
      table_mean("exponential, stock_trading, source.tasks=8", "selection", "right")
      - table_mean("exponential, stock_trading, source.tasks=4", "selection", "right")
    above: 0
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
