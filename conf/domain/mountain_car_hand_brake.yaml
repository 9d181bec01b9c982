# Mountain Car in 2D with a hand brake, which stops the car and lasts five steps
defaults:
  - mountain_car_paper
  - _self_
_target_: headstart.domains.hand_brake.HandBrake
usual:
  learner: {step_size: 0.1}  # at the paper's 0.5, the values swing to thousands in early episodes
