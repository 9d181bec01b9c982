# 3v2 Keepaway with inaccurate passes, whose kicks are noisy
defaults: [keepaway_3v2, _self_]
passing: inaccurate
usual:
  threshold: {value: 12.0}
