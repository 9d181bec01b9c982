# Keepaway with seven keepers and six takers, at the end of a chain from 3v2
defaults: [keepaway_6v5, _self_]
keepers: 7
takers: 6
usual:
  threshold: {value: 6.5}
  source: {domain: keepaway_6v5}
