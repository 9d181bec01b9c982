# Keeps the features that feature_selector.features names
_target_: headstart.transfer.potentials.selectors.Fixed
features: ${usual:null}  # such as [x,y]
