# k-relevance tells features that matter in each task from those that matter across tasks
settings: transfer_method=shaping transfer_method.curves=true target.episodes=30 placebo=true
arms:
  stocks: domain=stock_trading source.tasks=8
  compass: domain=beacon source.tasks=64
claims:
  - claim: >-
      The factor is more relevant than a stock within one market, and less across markets
      (the smaller margin)
    published: &published task and domain relevance differ, and are k-relevance at k = 1 and k = ∞
    measure: >-
      min(table_mean("stocks", "k_relevance", "relevance", feature="factor_1", k=1)
      - table_mean("stocks", "k_relevance", "relevance", feature="stock_1_1", k=1),
      table_mean("stocks", "limits", "limit", feature="stock_1_1", extrapolation="jackknife")
      - table_mean("stocks", "limits", "limit", feature="factor_1", extrapolation="jackknife"))
    above: 0
  - claim: >-
      In beacon, x is more relevant than goal_x within one task, and less across 64
      (the smaller margin)
    published: *published
    measure: >-
      min(table_mean("compass", "k_relevance", "relevance", feature="x", k=1)
      - table_mean("compass", "k_relevance", "relevance", feature="goal_x", k=1),
      table_mean("compass", "k_relevance", "relevance", feature="goal_x", k=64)
      - table_mean("compass", "k_relevance", "relevance", feature="x", k=64))
    above: 0
  - claim: The exponential fit finds the factor's limit of 0, to within 5% of its task relevance
    measure: >-
      table_mean("stocks", "limits", "limit", feature="factor_1", extrapolation="exponential")
      / table_mean("stocks", "k_relevance", "relevance", feature="factor_1", k=1)
    above: -0.05
    below: 0.05
  - claim: Where tasks share few states, the curve of x rises and then falls (the smaller move)
    measure: >-
      table_mean("compass", "k_relevance", "relevance", feature="x", k=16)
      - max(table_mean("compass", "k_relevance", "relevance", feature="x", k=1),
      table_mean("compass", "k_relevance", "relevance", feature="x", k=64))
    above: 0
figures:
  - {kind: k_relevance, arm: stocks}
  - {kind: k_relevance, arm: compass, name: k_relevance_beacon}
