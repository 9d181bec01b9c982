# Benefit predicted from short pilots against benefit measured, on pairs that were set aside
# Each pilot is about 2% of tuned scratch's time to threshold, as measured on other seeds.
arms:
  grid scratch: >-
    domain=moved_goal_large domain.size=25 domain.goal=[4,24] threshold.value=0.7 target.steps=60000
    target.pilot=400 replicates=10 transfer_method=none
  grid: >-
    domain=moved_goal_large domain.size=25 domain.goal=[4,24] threshold.value=0.7 target.steps=60000
    target.pilot=400 replicates=10 transfer_method=q_reuse source.episodes=500
    source.settings.domain.goal=[4,24],[5,24],[2,24],[8,24],[6,20],[16,24],[0,14],[24,16],[20,0]
  grid briefly: >-
    domain=moved_goal_large domain.size=25 domain.goal=[4,24] threshold.value=0.7 target.steps=60000
    target.pilot=400 replicates=10 transfer_method=q_reuse source.settings.domain.goal=[4,24]
    source.episodes=10,40
  grid shuffled: >-
    domain=moved_goal_large domain.size=25 domain.goal=[4,24] threshold.value=0.7 target.steps=60000
    target.pilot=400 replicates=10 transfer_method=q_reuse source.episodes=500
    source.settings.domain.goal=[4,24] mapping=shuffled
  car scratch: >-
    domain=mountain_car_3d target.pilot=1000 replicates=10 transfer_method=none
  car: >-
    domain=mountain_car_3d target.pilot=1000 replicates=10 transfer_method=q_reuse
    source.domain=mountain_car_paper,mountain_car_high_power,mountain_car_low_power,mountain_car_no_goal
  car briefly: >-
    domain=mountain_car_3d target.pilot=1000 replicates=10 transfer_method=q_reuse
    source.episodes=3,10
  car mapped: >-
    domain=mountain_car_3d target.pilot=1000 replicates=10 transfer_method=q_reuse
    mapping=per_plane,shuffled
  market scratch: >-
    domain=stock_trading domain.sectors=3 domain.momentum=0.7 domain.influence=0.05
    learner.step_size=0.03 learner.initial_value=4 threshold.value=112 threshold.window=30
    target.steps=150000 target.pilot=700 replicates=10 transfer_method=none
  market: >-
    domain=stock_trading domain.sectors=3 domain.momentum=0.7 domain.influence=0.05
    learner.step_size=0.03 learner.initial_value=4 threshold.value=112 threshold.window=30
    target.steps=150000 target.pilot=700 replicates=10 transfer_method=q_reuse source.tasks=1
    source.transitions=5000 source.settings.learner.step_size=0.1
    source.settings.learner.epsilon=0.1 source.settings.domain.momentum=0,0.2,0.4
    source.settings.domain.influence=0.05,0.3
  market alike: >-
    domain=stock_trading domain.sectors=3 domain.momentum=0.7 domain.influence=0.05
    learner.step_size=0.03 learner.initial_value=4 threshold.value=112 threshold.window=30
    target.steps=150000 target.pilot=700 replicates=10 transfer_method=q_reuse source.tasks=1
    source.transitions=5000 source.settings.learner.step_size=0.1
    source.settings.learner.epsilon=0.1 source.episodes=100,1000
  market shuffled: >-
    domain=stock_trading domain.sectors=3 domain.momentum=0.7 domain.influence=0.05
    learner.step_size=0.03 learner.initial_value=4 threshold.value=112 threshold.window=30
    target.steps=150000 target.pilot=700 replicates=10 transfer_method=q_reuse source.tasks=1
    source.transitions=5000 source.settings.learner.step_size=0.1
    source.settings.learner.epsilon=0.1 mapping=shuffled
  keepaway scratch: >-
    domain=keepaway_3v2 threshold.window=300 target.steps=288000 target.pilot=3000 replicates=6
    transfer_method=none
  keepaway: >-
    domain=keepaway_3v2 threshold.window=300 target.steps=288000 target.pilot=3000 replicates=6
    transfer_method=value_function source.transitions=5000 source.episodes=1000
    source.domain=keepaway_3v2,keepaway_3v2_inaccurate,keepaway_3v2_flat_reward,keepaway_3v2_giveaway
  keepaway briefly: >-
    domain=keepaway_3v2 threshold.window=300 target.steps=288000 target.pilot=3000 replicates=6
    transfer_method=value_function source.transitions=5000 source.episodes=100
  keepaway small: >-
    domain=keepaway_3v2 threshold.window=300 target.steps=288000 target.pilot=3000 replicates=6
    transfer_method=value_function source.transitions=5000 source.episodes=1000
    source.settings.domain.field_size=20
claims:
  - claim: One pilot of each pair ranks their benefits with a correlation of 0.7 or more
    measure: rank_correlation()
    above: 0.7
  - claim: A pair's two pilots take at most 5% of scratch's time to threshold, on every target
    measure: >-
      max(exploration_time("grid shuffled") / time_to_threshold("grid scratch"),
      exploration_time("car briefly, source.episodes=10") / time_to_threshold("car scratch"),
      exploration_time("market shuffled") / time_to_threshold("market scratch"),
      exploration_time("keepaway briefly") / time_to_threshold("keepaway scratch"))
    below: 0.05
  - claim: Giveaway has Keepaway's dynamics (difference in agreement, within 0.1)
    measure: >-
      table_mean("keepaway, source.domain=keepaway_3v2_giveaway", "pilot", "dynamics_agree")
      - table_mean("keepaway, source.domain=keepaway_3v2", "pilot", "dynamics_agree")
    above: -0.1
    below: 0.1
  - claim: Its rewards give it away (agreement below 0)
    measure: table_mean("keepaway, source.domain=keepaway_3v2_giveaway", "pilot", "rewards_agree")
    below: 0
