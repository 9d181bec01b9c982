# The domain's hand-coded mapping; between like tasks, the identity
_target_: headstart.mappings.given.HandCoded
which: ${usual:hand_coded}  # of the mappings that the domain defines
