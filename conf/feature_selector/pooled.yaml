# Drops the features of low relevance on the pooled source tasks, without extrapolation
_target_: headstart.transfer.potentials.selectors.Pooled
threshold: ${usual:0.01}  # a share of the values' variance
