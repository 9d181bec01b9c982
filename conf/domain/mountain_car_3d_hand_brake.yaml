# Mountain Car in 3D with a hand brake, and the 2D car with one as its source
defaults:
  - mountain_car_3d
  - _self_
_target_: headstart.domains.hand_brake.HandBrake3D
usual:
  # Scratch and Q-value reuse were tuned with equal effort: see docs/mappings.md.
  learner: {step_size: 0.6, initial_value: 0}
  approximator: {tilings: 64, tiles: 1}
  source: {domain: mountain_car_hand_brake, episodes: 500}
  threshold: {value: -300}
  with:
    q_reuse:
      learner: {step_size: 0.6}
