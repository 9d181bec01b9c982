# Gaussian radial basis functions on a grid, joint or one variable at a time
_target_: headstart.approximators.rbf.Rbf
tiles: ${usual:8}  # widths across each variable's range; null takes the domain's tile widths
centres: ${usual:2}  # to a width
sigma: ${usual:0.33}  # in widths
joint: ${usual:true}
