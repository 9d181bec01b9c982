# TIMBREL: Fitted R-max borrows the source's transitions where its own model is unknown
_target_: headstart.learners.fitted_rmax.timbrel.Timbrel
most_borrowed: 20  # instances, for one action at one point
usual:
  with:
    mountain_car_3d*:
      mapping: {which: per_plane}  # an instance must say which plane a push acts in
      learner: {breadth: 0.1, known: 1.0}  # tuned like scratch's: see docs/timbrel.md
