# Tile coding (CMAC), joint or one variable at a time
_target_: headstart.approximators.tiles.Tiles
tilings: ${usual:8}
tiles: ${usual:8}  # across each variable's range; null takes the domain's tile widths
joint: ${usual:true}
clear_traces: ${usual:false}  # of the other actions, in the tiles where one is taken
