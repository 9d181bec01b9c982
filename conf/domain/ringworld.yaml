# Ringworld: survive on a ring while an opponent closes in. A source for Keepaway
defaults:
  - override /approximator@_global_.approximator: tiles
_target_: headstart.domains.ringworld.Ringworld
radius: 9.5
speed: 0.5  # the opponent's; the player runs at twice that
reach: 0.5  # within it, capture is certain,
falloff: 1.0  # and beyond it, e times less likely with every so many metres
discount: 1.0
max_steps: 1000
usual:
  learner: {step_size: 0.03, epsilon: 0.1}
  target: {episodes: 10000}
  threshold: {value: 20, window: 500}
  metrics: {floor: 0}
  with:  # laid out like Keepaway's, so that weights can be copied there
    tiles:
      approximator: {tilings: 32, tiles: null, joint: false}
    rbf:
      approximator: {tiles: null, centres: 4, sigma: 0.25, joint: false}
    network:
      approximator: {hidden: 20}
