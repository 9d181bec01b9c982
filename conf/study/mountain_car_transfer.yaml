# 2D to 3D Mountain Car by Q-value reuse, with each arm tuned, and at the paper's settings
settings: placebo=true
arms:
  scratch: domain=mountain_car_3d transfer_method=none replicates=100
  reuse: domain=mountain_car_3d transfer_method=q_reuse replicates=100
  paper scratch: domain=mountain_car_3d_paper transfer_method=none
  paper reuse: domain=mountain_car_3d_paper transfer_method=q_reuse
labels:
  reuse: Q-value reuse
  reuse placebo: Placebo
  paper reuse: Paper Q-value reuse
  paper reuse placebo: Paper placebo
claims:
  - claim: Q-value reuse reaches -210 sooner than scratch and its placebo (ratio of steps to the faster)
    measure: >-
      time_to_threshold("reuse")
      / min(time_to_threshold("scratch"), time_to_threshold("reuse placebo"))
    below: 1
  - claim: It saves steps over scratch when the source's are counted (ratio of total times)
    measure: total_time("reuse") / total_time("scratch")
    below: 1
  - claim: At the paper's settings, it holds -300 sooner than scratch and its placebo (ratio of steps to the faster)
    measure: >-
      time_to_hold("paper reuse")
      / min(time_to_hold("paper scratch"), time_to_hold("paper reuse placebo"))
    below: 1
  - claim: At the paper's settings, scratch is far from the goal at episode 100 (return, within 25%)
    published: about -3,600
    measure: performance("paper scratch", 91, 100)
    above: -4500
    below: -2700
  - claim: At the paper's settings, scratch is on its plateau by episode 550 (return, within 25%)
    published: about -250
    measure: performance("paper scratch", 541, 550)
    above: -312.5
    below: -187.5
  - claim: At the paper's settings, Q-value reuse is on the plateau by episode 100 (return, within 25%)
    published: about -250
    measure: performance("paper reuse", 91, 100)
    above: -312.5
figures:
  - {kind: learning_curves, name: headline, arms: [scratch, reuse, reuse placebo], width: column}
