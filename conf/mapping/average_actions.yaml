# A control: MASTER's state mapping, with every source action weighted alike
defaults:
  - master
  - _self_
actions: average
