# Learned mappings from 2D to 3D Mountain Car, at tuned settings, and the paper's five arms at its own
settings: domain=mountain_car_3d transfer_method=q_reuse
arms:
  scratch: transfer_method=none
  # Tuned for mean return, where the usual scratch is tuned for time to threshold.
  one-tile scratch: >-
    transfer_method=none approximator.tiles=1 approximator.tilings=64 learner.initial_value=0
  hand-coded: mapping=hand_coded placebo=true
  1/MSE: mapping=master mapping.episodes=25 placebo=true
  Average Actions: mapping=average_actions placebo=true
  annealing: mapping=master mapping.episodes=25 mapping.search=anneal placebo=true
  classifier: mapping=classifier placebo=true
  paper scratch: domain=mountain_car_3d_paper transfer_method=none
  # A placebo's values are constant, so this one serves every mapping that sums the two planes.
  paper hand-coded: domain=mountain_car_3d_paper mapping=hand_coded placebo=true
  paper 1/MSE: domain=mountain_car_3d_paper mapping=master_paper mapping.episodes=25
  paper Average Actions: domain=mountain_car_3d_paper mapping=average_actions
  paper Average Both: domain=mountain_car_3d_paper mapping=average_both placebo=true
claims:
  - claim: With the paper's networks, MASTER finds the right state mapping from 25 episodes (share of replicates)
    published: it does
    measure: table_mean("paper 1/MSE", "agreement", "views")
    above: 0.85
  - claim: With the paper's networks, it scores the opposite push worst (least share among the four pushes)
    published: for all four
    measure: >-
      min(table_mean("paper 1/MSE", "action_errors", "worst", target="west", source="right"),
      table_mean("paper 1/MSE", "action_errors", "worst", target="east", source="left"),
      table_mean("paper 1/MSE", "action_errors", "worst", target="south", source="right"),
      table_mean("paper 1/MSE", "action_errors", "worst", target="north", source="left"))
    above: 0.85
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
  - claim: With our model, MASTER finds the right state mapping from 25 episodes (share of replicates)
    measure: table_mean("1/MSE", "agreement", "views")
    above: 0.85
  - claim: With our model, it scores the opposite push worst (least share among the four pushes)
    measure: >-
      min(table_mean("1/MSE", "action_errors", "worst", target="west", source="right"),
      table_mean("1/MSE", "action_errors", "worst", target="east", source="left"),
      table_mean("1/MSE", "action_errors", "worst", target="south", source="right"),
      table_mean("1/MSE", "action_errors", "worst", target="north", source="left"))
    above: 0.85
  - claim: Annealing finds the right state mapping too (share of replicates)
    measure: table_mean("annealing", "agreement", "views")
    above: 0.85
  - claim: 1/MSE beats tuned scratch and its placebo (gap in mean return to the best)
    measure: >-
      area("1/MSE")
      - max(area("scratch"), area("one-tile scratch"), area("1/MSE placebo"))
    above: 0
  - claim: Annealing beats tuned scratch and its placebo (gap in mean return to the best)
    measure: >-
      area("annealing")
      - max(area("scratch"), area("one-tile scratch"), area("annealing placebo"))
    above: 0
  - claim: The classifier beats tuned scratch and its placebo (gap in mean return to the best)
    measure: >-
      area("classifier")
      - max(area("scratch"), area("one-tile scratch"), area("classifier placebo"))
    above: 0
  - claim: Average Actions beats tuned scratch and its placebo (gap in mean return to the best)
    measure: >-
      area("Average Actions")
      - max(area("scratch"), area("one-tile scratch"), area("Average Actions placebo"))
    above: 0
  - claim: 1/MSE saves steps over tuned scratch with the source and the exploration counted (ratio of total times)
    measure: total_time("1/MSE") / total_time("scratch")
    below: 1
figures:
  - kind: learning_curves
    name: replication
    arms: [paper scratch, paper hand-coded, paper 1/MSE, paper Average Actions, paper Average Both]
  - {kind: state_errors, arms: [paper 1/MSE, 1/MSE]}
  - {kind: action_errors, arms: [paper 1/MSE, 1/MSE]}
  - {kind: variable_mapping, arms: [1/MSE, annealing, classifier]}
