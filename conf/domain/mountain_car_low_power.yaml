# 2D Mountain Car with a weaker engine, and episodes of at most 500 steps
defaults: [mountain_car_paper, _self_]
power: 0.0007
max_steps: 500
usual:
  threshold: {value: -200}
