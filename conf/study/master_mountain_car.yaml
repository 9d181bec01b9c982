# MASTER on Mountain Car: the paper's five arms, at its settings and at tuned ones
settings: domain=mountain_car_3d transfer_method=q_reuse replicates=25
arms:
  paper scratch: transfer_method=none learner.step_size=0.2 learner.epsilon=0.5
  paper hand-coded: mapping=hand_coded learner.step_size=0.2 learner.epsilon=0.5
  paper 1/MSE: mapping=master mapping.episodes=25 learner.step_size=0.2 learner.epsilon=0.5
  paper 1/MSE by networks: mapping=master_paper mapping.episodes=25 learner.step_size=0.2 learner.epsilon=0.5
  paper Average Actions: mapping=average_actions learner.step_size=0.2 learner.epsilon=0.5
  paper Average Both: mapping=average_both learner.step_size=0.2 learner.epsilon=0.5
  tuned scratch: transfer_method=none learner.step_size=1.2
  tuned hand-coded: mapping=hand_coded
  tuned 1/MSE: mapping=master mapping.episodes=25
  tuned Average Actions: mapping=average_actions
  tuned Average Both: mapping=average_both learner.step_size=1.2
  tuned annealing: mapping=master mapping.episodes=25 mapping.search=anneal
  tuned classifier: mapping=classifier
baselines:
  tuned hand-coded: tuned scratch
  tuned 1/MSE: tuned scratch
  tuned Average Actions: tuned scratch
  tuned Average Both: tuned scratch
  tuned annealing: tuned scratch
  tuned classifier: tuned scratch
claims:
  - claim: MASTER finds the right state mapping from 25 target episodes (share of replicates)
    measure: table_mean("paper 1/MSE", "agreement", "views")
    above: 0.95
  - claim: MASTER scores the opposite push worst (least share among the four pushes)
    published: for all four
    measure: >-
      min(table_mean("paper 1/MSE", "action_errors", "worst", target="west", source="right"),
      table_mean("paper 1/MSE", "action_errors", "worst", target="east", source="left"),
      table_mean("paper 1/MSE", "action_errors", "worst", target="south", source="right"),
      table_mean("paper 1/MSE", "action_errors", "worst", target="north", source="left"))
    above: 0.95
  - claim: With the paper's networks and means, it finds the right state mapping from 25 target episodes (share of replicates)
    measure: table_mean("paper 1/MSE by networks", "agreement", "views")
    above: 0.95
  - claim: With the paper's networks and means, it scores the opposite push worst (least share among the four pushes)
    published: for all four
    measure: >-
      min(table_mean("paper 1/MSE by networks", "action_errors", "worst", target="west", source="right"),
      table_mean("paper 1/MSE by networks", "action_errors", "worst", target="east", source="left"),
      table_mean("paper 1/MSE by networks", "action_errors", "worst", target="south", source="right"),
      table_mean("paper 1/MSE by networks", "action_errors", "worst", target="north", source="left"))
    above: 0.95
  - claim: Annealing finds the state mapping that enumeration finds (share of replicates)
    measure: min(table_mean("tuned annealing", "agreement", "views"), table_mean("tuned 1/MSE", "agreement", "views"))
    above: 0.95
  - claim: At the paper's settings, hand-coded beats 1/MSE (gap in return over episodes 1-100)
    published: -400 against -1,100 at episode 10, -250 against -250 at 100
    measure: performance("paper hand-coded", 1, 100) - performance("paper 1/MSE", 1, 100)
    above: 0
  - claim: At the paper's settings, 1/MSE beats Average Actions (gap in return over episodes 1-100)
    published: -1,100 against -3,300 at episode 10, -250 against -400 at 100
    measure: performance("paper 1/MSE", 1, 100) - performance("paper Average Actions", 1, 100)
    above: 0
  - claim: At the paper's settings, Average Actions beats scratch (gap in return over episodes 1-100)
    published: -3,300 against -5,000 at episode 10, -400 against -3,600 at 100
    measure: performance("paper Average Actions", 1, 100) - performance("paper scratch", 1, 100)
    above: 0
  - claim: At the paper's settings, scratch beats Average Both (gap in return over episodes 1-100)
    published: -5,000 against -4,900 at episode 10, -3,600 against -4,700 at 100
    measure: performance("paper scratch", 1, 100) - performance("paper Average Both", 1, 100)
    above: 0
  - claim: Tuned, hand-coded beats 1/MSE (gap in return over episodes 1-100)
    measure: performance("tuned hand-coded", 1, 100) - performance("tuned 1/MSE", 1, 100)
    above: 0
  - claim: Tuned, 1/MSE beats Average Actions (gap in return over episodes 1-100)
    measure: performance("tuned 1/MSE", 1, 100) - performance("tuned Average Actions", 1, 100)
    above: 0
  - claim: Tuned, Average Actions beats scratch (gap in return over episodes 1-100)
    measure: performance("tuned Average Actions", 1, 100) - performance("tuned scratch", 1, 100)
    above: 0
  - claim: Tuned, scratch beats Average Both (gap in return over episodes 1-100)
    measure: performance("tuned scratch", 1, 100) - performance("tuned Average Both", 1, 100)
    above: 0
  - claim: Tuned, MASTER saves steps with the source and the exploration counted (ratio of total times)
    measure: total_time("tuned 1/MSE") / total_time("tuned scratch")
    below: 1
figures:
  - {kind: state_errors, arms: [paper 1/MSE, paper 1/MSE by networks]}
  - {kind: action_errors, arms: [paper 1/MSE, paper 1/MSE by networks]}
  - {kind: variable_mapping, arms: [tuned 1/MSE, tuned annealing, tuned classifier]}
