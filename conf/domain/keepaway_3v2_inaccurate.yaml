# 3v2 Keepaway with passes that are half as fast again, and harder to receive
defaults: [keepaway_3v2, _self_]
passing: inaccurate
