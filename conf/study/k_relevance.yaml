# k-relevance tells features that matter in each task from those that matter across tasks
settings: transfer_method=shaping transfer_method.curves=true target.episodes=30
arms:
  stocks: domain=stock_trading source.tasks=8
  compass: domain=beacon source.tasks=64
claims:
  - claim: Within one market, the factor is more relevant than a stock (ratio at k = 1)
    published: task and domain relevance are k-relevance at k = 1 and k = ∞
    measure: >-
      table_mean("stocks", "k_relevance", "relevance", feature="factor_1", k=1)
      / table_mean("stocks", "k_relevance", "relevance", feature="stock_1_1", k=1)
    above: 1
  - claim: Across markets, the factor keeps under a fifth of its relevance (limit over k = 1)
    published: task and domain relevance are k-relevance at k = 1 and k = ∞
    measure: >-
      table_mean("stocks", "limits", "limit", feature="factor_1", extrapolation="jackknife")
      / table_mean("stocks", "k_relevance", "relevance", feature="factor_1", k=1)
    below: 0.2
  - claim: A stock keeps over nine tenths of its relevance (limit over k = 1)
    published: task and domain relevance are k-relevance at k = 1 and k = ∞
    measure: >-
      table_mean("stocks", "limits", "limit", feature="stock_1_1", extrapolation="jackknife")
      / table_mean("stocks", "k_relevance", "relevance", feature="stock_1_1", k=1)
    above: 0.9
  - claim: The exponential puts the factor's limit above its true value of 0
    measure: table_mean("stocks", "limits", "limit", feature="factor_1", extrapolation="exponential")
    above: 0
  - claim: Within one beacon task, x is more relevant than goal_x (difference at k = 1)
    published: task and domain relevance are k-relevance at k = 1 and k = ∞
    measure: >-
      table_mean("compass", "k_relevance", "relevance", feature="x", k=1)
      - table_mean("compass", "k_relevance", "relevance", feature="goal_x", k=1)
    above: 0
  - claim: Across beacon tasks, goal_x is more relevant than x (difference at k = 64)
    published: task and domain relevance are k-relevance at k = 1 and k = ∞
    measure: >-
      table_mean("compass", "k_relevance", "relevance", feature="goal_x", k=64)
      - table_mean("compass", "k_relevance", "relevance", feature="x", k=64)
    above: 0
  - claim: Where tasks share few states, the curve of x rises and then falls (the smaller move)
    published: monotone if tasks share their distribution of states
    measure: >-
      table_mean("compass", "k_relevance", "relevance", feature="x", k=16)
      - max(table_mean("compass", "k_relevance", "relevance", feature="x", k=1),
      table_mean("compass", "k_relevance", "relevance", feature="x", k=64))
    above: 0
figures:
  - {kind: k_relevance, arm: stocks}
  - {kind: k_relevance, arm: compass, name: k_relevance_beacon}
