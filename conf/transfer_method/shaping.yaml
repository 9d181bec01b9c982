# Potential-based shaping with what the sources learned
_target_: headstart.transfer.potentials.shaping.Shaping
form: ${usual:look_ahead}  # or state, look_back, initialisation
scale: ${usual:1.0}
offset: ${usual:0.0}
target: ${potential_target}
selector: ${feature_selector}
sources: ${usual:auto}  # solved from their models, or learned; auto solves those that have one
weighting: ${usual:uniform}  # of a source's states, or visits
unseen: ${usual:null}  # the value where no source has been; null is the sources' mean
fit: ${usual:average}  # of tiles: the paper's average of weights, or least_squares
ridge: ${usual:1.0}  # holds a fitted tile weight back as this many states would; 0 is exact
bins: ${usual:6}  # of a continuous variable, for its relevance
curves: ${usual:false}  # report and draw each feature's k-relevance
