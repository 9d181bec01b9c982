# 2D to 3D Mountain Car by Q-value reuse, at the paper's settings and at tuned ones
settings: domain=mountain_car_3d
arms:
  paper scratch: >-
    transfer_method=none learner.step_size=0.2 learner.epsilon=0.5 approximator.clear_traces=true
  paper q_reuse: >-
    transfer_method=q_reuse learner.step_size=0.2 learner.epsilon=0.5 approximator.clear_traces=true
    source.settings.approximator.clear_traces=true
  tuned scratch: transfer_method=none
  tuned q_reuse: transfer_method=q_reuse
  tuned shuffled: transfer_method=q_reuse mapping=shuffled
claims:
  - claim: Scratch is still far from the goal around episode 100 (within 25% of the paper)
    published: about -3,600
    measure: performance("paper scratch", 91, 100)
    above: -4500
    below: -2700
  - claim: Scratch has reached its plateau by episode 550 (within 25% of the paper)
    published: about -250
    measure: performance("paper scratch", 541, 550)
    above: -312.5
    below: -187.5
  - claim: At the paper's settings, Q-value reuse is on the plateau by episode 100
    published: about -250
    measure: performance("paper q_reuse", 91, 100)
    above: -312.5
  - claim: At the paper's settings, Q-value reuse holds -300 sooner than scratch (ratio of times)
    measure: time_to_hold("paper q_reuse") / time_to_hold("paper scratch")
    below: 1
  - claim: With each arm tuned, Q-value reuse holds -300 in under a tenth of scratch's steps
    measure: time_to_hold("tuned q_reuse") / time_to_hold("tuned scratch")
    below: 0.1
  - claim: It still saves steps when the source's are counted (ratio of total times)
    measure: total_time("tuned q_reuse") / total_time("tuned scratch")
    below: 1
  - claim: The gain needs the right mapping (ratio of times, hand-coded to shuffled)
    measure: time_to_threshold("tuned q_reuse") / time_to_threshold("tuned shuffled")
    below: 1
