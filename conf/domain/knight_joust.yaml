# Knight Joust: cross a board past an opponent. A source for Keepaway
_target_: headstart.domains.knight_joust.KnightJoust
distance_width: 3.0
discount: 1.0
max_steps: null
usual:
  learner: {step_size: 0.1, epsilon: 0.1, epsilon_decay: 0.9999}
  target: {episodes: 50000}
  threshold: {value: 350, window: 1000}
  with:  # laid out like Keepaway's, so that weights can be copied there
    tiles:
      approximator: {tilings: 32, tiles: null, joint: false}
    rbf:
      approximator: {tiles: null, centres: 4, sigma: 0.25, joint: false}
    network:
      approximator: {hidden: 20}
