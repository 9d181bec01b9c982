# Rules from Ringworld and Knight Joust advise 3v2 Keepaway
# Published figures are Taylor & Stone's (2007), from 40 hours of RBF Sarsa on the soccer server.
settings: domain=keepaway_3v2 metrics.window=100
arms:
  scratch: transfer_method=none
  extra action: transfer_method=rules
  value bonus: transfer_method=rules transfer_method.form=value_bonus
  extra variable: transfer_method=rules transfer_method.form=extra_variable
  Knight Joust: transfer_method=rules source.domain=knight_joust
  shuffled: transfer_method=rules mapping=shuffled
claims:
  - claim: Extra Action starts ahead of scratch (seconds in the first 100 episodes, difference)
    published: 11.9 - 7.8 = 4.1
    measure: initial_performance("extra action") - initial_performance("scratch")
    above: 0
  - claim: Value Bonus starts ahead of scratch
    published: 11.5 - 7.8 = 3.7
    measure: initial_performance("value bonus") - initial_performance("scratch")
    above: 0
  - claim: Extra Variable starts ahead of scratch
    published: 11.8 - 7.8 = 4.0
    measure: initial_performance("extra variable") - initial_performance("scratch")
    above: 0
  - claim: Rules from Knight Joust start ahead of scratch
    published: 13.8 - 7.8 = 6.0
    measure: initial_performance("Knight Joust") - initial_performance("scratch")
    above: 0
  - claim: The head start needs the right mapping (difference from a shuffled one)
    measure: initial_performance("extra action") - initial_performance("shuffled")
    above: 0
  - claim: Extra Action has more area under its curve than scratch (ratio)
    published: 842.0 / 756.7 = 1.11
    measure: area("extra action") / area("scratch")
    above: 1
  - claim: Value Bonus has more area than scratch
    published: 813.7 / 756.7 = 1.08
    measure: area("value bonus") / area("scratch")
    above: 1
  - claim: Extra Variable has more area than scratch
    published: 784.8 / 756.7 = 1.04
    measure: area("extra variable") / area("scratch")
    above: 1
  - claim: Rules from Knight Joust leave the area within 5% of scratch's
    published: 758.5 / 756.7 = 1.00
    measure: area("Knight Joust") / area("scratch")
    above: 0.95
    below: 1.05
  - claim: Extra Action has more area than Extra Variable
    published: 842.0 / 784.8 = 1.07
    measure: area("extra action") / area("extra variable")
    above: 1
