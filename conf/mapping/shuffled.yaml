# A control: the hand-coded mapping with variables and actions shuffled
_target_: headstart.mappings.given.Shuffled
