# Jump-start RL: the source's policy takes the first steps of each episode, and ever fewer
_target_: headstart.transfer.jump_start.JumpStart
horizon: ${usual:null}  # the most decisions that it takes; null: as its last episodes took
stages: ${usual:10}  # equal parts by which that falls to nothing
schedule: ${usual:curriculum}  # or random, which draws a stage for each episode
window: ${usual:5}  # episodes whose mean return decides whether the curriculum moves on
tolerance: ${usual:0.05}  # the share by which that mean may fall short of the first stage's
usual:
  with:
    mountain_car_3d*:  # a policy must say which plane a push acts in
      mapping: {which: per_plane}
