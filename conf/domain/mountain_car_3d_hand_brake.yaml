# Mountain Car in 3D with a hand brake, and the 2D car with one as its source
defaults:
  - mountain_car_3d
  - _self_
_target_: headstart.domains.hand_brake.HandBrake3D
usual:
  # Tuned for each arm on one grid: see docs/mappings.md.
  learner: {step_size: 0.9}
  source: {domain: mountain_car_hand_brake, episodes: 500}
  target: {episodes: 400}
  threshold: {value: -500}
