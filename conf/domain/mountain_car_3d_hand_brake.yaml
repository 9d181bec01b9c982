# Mountain Car in 3D with a hand brake, and the 2D car with one as its source
defaults:
  - mountain_car_3d
  - _self_
_target_: headstart.domains.hand_brake.HandBrake3D
usual:
  source: {domain: mountain_car_hand_brake, episodes: 500}
