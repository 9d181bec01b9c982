# The low-power 2D Mountain Car with no goal: a source that teaches only how the car moves
defaults: [mountain_car_low_power, _self_]
goal: 1.0  # beyond the wall
usual:
  threshold: {value: null}
