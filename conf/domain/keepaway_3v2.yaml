# Keepaway with three keepers and two takers
defaults:
  - override /approximator@_global_.approximator: tiles
_target_: headstart.domains.keepaway.task.Keepaway
keepers: 3
takers: 2
field_size: 25.0
perception: normal  # or exact
passing: accurate  # or inaccurate, fast
reward: time  # or flat, giveaway
discount: 1.0
max_steps: 36000
usual:  # tuned: docs/keepaway.md says how. learner=keepaway_paper has the published settings
  replicates: 10
  learner: {step_size: 0.125, epsilon: 0.0, initial_value: 110}
  source: {episodes: 3000}
  target: {steps: 540000}  # 15 hours
  threshold: {value: 17.0, window: 1000}
  metrics: {floor: 0}
  with:
    tiles:
      approximator: {tilings: 32, tiles: null, joint: false}
    rbf:
      approximator: {tiles: null, centres: 4, sigma: 0.25, joint: false}
    network:
      approximator: {hidden: 20}
      learner: {step_size: 0.04}
    shaping:  # the potential already sets the level
      learner: {initial_value: 0}
    from_knight_joust:
      source: {episodes: 50000}
      with:
        value_function:  # copied as they are, its values would promise minutes of possession
          transfer_method: {scale: 0.05}
