# source.episodes=auto against a sweep of budgets, on pairs that were set aside
# Keepaway's arms are mostly those of keepaway_source_budget, and share its stored results.
arms:
  Keepaway scratch: domain=keepaway_4v3 replicates=6 transfer_method=none
  Keepaway: domain=keepaway_4v3 replicates=6 source.episodes=50,250,3000
  Keepaway auto: domain=keepaway_4v3 replicates=6 source.episodes=auto
  car scratch: domain=mountain_car_3d transfer_method=none
  car: domain=mountain_car_3d source.episodes=5,10,25,50,100,200
  car auto: domain=mountain_car_3d source.episodes=auto placebo=true
  grid scratch: >-
    domain=moved_goal_large domain.size=25 domain.goal=[4,24] threshold.value=0.7
    target.episodes=500 transfer_method=none
  grid: >-
    domain=moved_goal_large domain.size=25 domain.goal=[4,24] threshold.value=0.7
    target.episodes=500 transfer_method=q_reuse source.settings.domain.goal=[5,24]
    source.episodes=4,8,16,32,64,128,256
  grid auto: >-
    domain=moved_goal_large domain.size=25 domain.goal=[4,24] threshold.value=0.7
    target.episodes=500 transfer_method=q_reuse source.settings.domain.goal=[5,24]
    source.episodes=auto placebo=true
claims:
  - claim: On 3v2 to 4v3 Keepaway, auto is within 1.25 times the best total time
    measure: >-
      total_time("Keepaway auto") / min(
      total_time("Keepaway, source.episodes=50"), total_time("Keepaway, source.episodes=250"),
      total_time("Keepaway, source.episodes=3000"))
    below: 1.25
  - claim: On 2D to 3D Mountain Car, auto is within 1.25 times the best total time
    measure: >-
      total_time("car auto") / min(
      total_time("car, source.episodes=5"), total_time("car, source.episodes=10"),
      total_time("car, source.episodes=25"), total_time("car, source.episodes=50"),
      total_time("car, source.episodes=100"), total_time("car, source.episodes=200"))
    below: 1.25
  - claim: On a grid whose goal moves by one cell, auto is within 1.25 times the best total time
    measure: >-
      total_time("grid auto") / min(
      total_time("grid, source.episodes=4"), total_time("grid, source.episodes=8"),
      total_time("grid, source.episodes=16"), total_time("grid, source.episodes=32"),
      total_time("grid, source.episodes=64"), total_time("grid, source.episodes=128"),
      total_time("grid, source.episodes=256"))
    below: 1.25
figures:
  - kind: source_budget
