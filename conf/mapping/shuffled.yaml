# A control: the hand-coded mapping with variables and actions shuffled
_target_: headstart.mappings.given.Shuffled
which: ${usual:hand_coded}  # of the mappings that the domain defines
