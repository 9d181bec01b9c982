# Rules from Ringworld and Knight Joust advise 3v2 Keepaway
# Published figures are Taylor & Stone's (2007), from 40 hours of RBF Sarsa on the soccer server.
settings: domain=keepaway_3v2 metrics.window=100 replicates=6 target.steps=360000  # 10 hours
arms:
  scratch: transfer_method=none
  extra action: transfer_method=rules placebo=true
  value bonus: transfer_method=rules transfer_method.form=value_bonus placebo=true
  extra variable: transfer_method=rules transfer_method.form=extra_variable placebo=true
  paper scratch: learner=keepaway_paper target.steps=540000 transfer_method=none
  paper extra action: learner=keepaway_paper target.steps=540000 transfer_method=rules
  paper value bonus: >-
    learner=keepaway_paper target.steps=540000 transfer_method=rules transfer_method.form=value_bonus
  paper extra variable: >-
    learner=keepaway_paper target.steps=540000 transfer_method=rules transfer_method.form=extra_variable
  paper Knight Joust: >-
    learner=keepaway_paper target.steps=540000 transfer_method=rules source.domain=knight_joust
claims:
  - claim: At the paper's settings, rules from Ringworld start ahead of scratch (seconds in the first 100 episodes)
    published: 11.9 - 7.8 = 4.1
    measure: initial_performance("paper extra action") - initial_performance("paper scratch")
    above: 0
  - claim: At the paper's settings, rules from Knight Joust start ahead of scratch (seconds in the first 100 episodes)
    published: 13.8 - 7.8 = 6.0
    measure: initial_performance("paper Knight Joust") - initial_performance("paper scratch")
    above: 0
  - claim: At the paper's settings, Extra Action has more area under its curve than scratch (ratio)
    published: 842.0 / 756.7 = 1.11
    measure: area("paper extra action") / area("paper scratch")
    above: 1
  - claim: At the paper's settings, Value Bonus has more area under its curve than scratch (ratio)
    published: 813.7 / 756.7 = 1.08
    measure: area("paper value bonus") / area("paper scratch")
    above: 1
  - claim: At the paper's settings, Extra Variable has more area under its curve than scratch (ratio)
    published: 784.8 / 756.7 = 1.04
    measure: area("paper extra variable") / area("paper scratch")
    above: 1
  - claim: At the paper's settings, Extra Action has more area than Extra Variable (ratio)
    published: 842.0 / 784.8 = 1.07
    measure: area("paper extra action") / area("paper extra variable")
    above: 1
  - claim: Tuned, Extra Action has more area than scratch and its placebo (ratio to the better)
    measure: area("extra action") / max(area("scratch"), area("extra action placebo"))
    above: 1
  - claim: Tuned, Value Bonus has more area than scratch and its placebo (ratio to the better)
    measure: area("value bonus") / max(area("scratch"), area("value bonus placebo"))
    above: 1
  - claim: Tuned, Extra Variable has more area than scratch and its placebo (ratio to the better)
    measure: area("extra variable") / max(area("scratch"), area("extra variable placebo"))
    above: 1
figures:
  - kind: learning_curves
    name: tuned
    arms: [scratch, extra action, extra action placebo, value bonus, extra variable]
  - kind: learning_curves
    name: replication
    arms: [paper scratch, paper extra action, paper value bonus, paper extra variable, paper Knight Joust]
