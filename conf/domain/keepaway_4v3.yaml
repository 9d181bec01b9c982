# Keepaway with four keepers and three takers, and 3v2 as its source
defaults:
  - keepaway_3v2
  - _self_
  - override /transfer_method@_global_.transfer_method: value_function
keepers: 4
takers: 3
usual:
  source: {domain: keepaway_3v2}
  target: {steps: 1440000}
  with:
    network:
      approximator: {hidden: 30}
