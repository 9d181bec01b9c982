# Adds the features that lower the potential's error on left-out source tasks
_target_: headstart.transfer.potentials.selectors.CrossValidated
confidence: 0.8  # of the interval that must lie above zero
