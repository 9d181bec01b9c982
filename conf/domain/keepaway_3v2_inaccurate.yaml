# 3v2 Keepaway with inaccurate passes, which arrive half as fast again
defaults: [keepaway_3v2, _self_]
passing: inaccurate
