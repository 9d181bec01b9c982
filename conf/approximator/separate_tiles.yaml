# Tile coding of one variable at a time: the usual source for complexification
defaults:
  - tiles
  - _self_
joint: false
