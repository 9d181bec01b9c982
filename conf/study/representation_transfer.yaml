# One task, a new representation: joint tiles, another approximator, or a policy network
settings: domain=mountain_car
arms:
  tiles scratch: transfer_method=none
  complexified: transfer_method=representation source.episodes=20
  offline: transfer_method=representation source.episodes=20 transfer_method.complexify=false
  from NEAT: >-
    transfer_method=representation learner.step_size=0.2 source.learner=neat source.episodes=300
    source.settings.learner.population=30 source.settings.learner.episodes_per_network=1
  shuffled: transfer_method=representation source.episodes=20 mapping=shuffled
  network scratch: approximator=network transfer_method=none learner.step_size=0.3
  tiles to network: approximator=network transfer_method=representation learner.step_size=0.03
  NEAT scratch: >-
    learner=neat learner.population=30 learner.episodes_per_network=1
    target.episodes=200 threshold.window=10 transfer_method=none
  tiles to NEAT: >-
    learner=neat learner.population=30 learner.episodes_per_network=1
    target.episodes=200 threshold.window=10
    transfer_method=representation source.approximator=tiles source.episodes=100
  Keepaway scratch: domain=keepaway_3v2 metrics.window=100 transfer_method=none
  RBF to tiles: domain=keepaway_3v2 metrics.window=100 transfer_method=representation
  Keepaway shuffled: >-
    domain=keepaway_3v2 metrics.window=100 transfer_method=representation mapping=shuffled
baselines:
  from NEAT: tiles scratch
  tiles to network: network scratch
claims:
  - claim: Complexification starts ahead of scratch (return in the first 10 episodes, difference)
    measure: initial_performance("complexified") - initial_performance("tiles scratch")
    above: 0
  - claim: It reaches -150 in fewer steps than scratch, with the source's counted (ratio)
    measure: total_time("complexified") / total_time("tiles scratch")
    below: 1
  - claim: Offline transfer between the same tiles starts ahead of scratch
    measure: initial_performance("offline") - initial_performance("tiles scratch")
    above: 0
  - claim: The head start needs the right mapping (difference from a shuffled one)
    measure: initial_performance("offline") - initial_performance("shuffled")
    above: 0
  - claim: Tiles fitted to a policy network start ahead of scratch
    measure: initial_performance("from NEAT") - initial_performance("tiles scratch")
    above: 0
  - claim: A network fitted to tiles starts ahead of scratch
    measure: initial_performance("tiles to network") - initial_performance("network scratch")
    above: 0
  - claim: A policy network fitted to tiles starts ahead of scratch
    measure: initial_performance("tiles to NEAT") - initial_performance("NEAT scratch")
    above: 0
  - claim: In Keepaway, tiles fitted to RBFs start ahead of scratch (seconds, difference)
    measure: initial_performance("RBF to tiles") - initial_performance("Keepaway scratch")
    above: 0
  - claim: In Keepaway too, that needs the right mapping
    measure: initial_performance("RBF to tiles") - initial_performance("Keepaway shuffled")
    above: 0
  - claim: In Keepaway, transfer reaches 11.5 s sooner with the source's time counted (ratio)
    measure: total_time("RBF to tiles") / total_time("Keepaway scratch")
    below: 1
