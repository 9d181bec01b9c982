# Mountain Car, hand-coded for each plane: a push along x is neutral along y
_target_: headstart.mappings.given.HandCoded
which: per_plane
