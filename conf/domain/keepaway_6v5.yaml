# Keepaway with six keepers and five takers, at the end of a chain from 3v2
defaults: [keepaway_5v4, _self_]
keepers: 6
takers: 5
usual:
  threshold: {value: 7.0}
  source: {domain: keepaway_5v4}
