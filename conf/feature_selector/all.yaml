# Keeps every feature
_target_: headstart.transfer.potentials.selectors.All
