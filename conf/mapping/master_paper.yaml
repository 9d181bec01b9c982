# MASTER with the paper's networks and plain means, which is slower and less exact
defaults:
  - master
  - _self_
model:
  _target_: headstart.mappings.master.models.NetworkModel
robust: false
