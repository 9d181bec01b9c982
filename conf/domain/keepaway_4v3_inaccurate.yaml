# 4v3 Keepaway with inaccurate passes, and inaccurate 3v2 as its source
defaults: [keepaway_4v3, _self_]
passing: inaccurate
usual:
  threshold: {value: 7.0}
  source: {domain: keepaway_3v2_inaccurate}
