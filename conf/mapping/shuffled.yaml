# A control: the hand-coded mapping with variables and actions shuffled
_target_: headstart.mappings.given.Shuffled
which: ${usual:hand_coded}  # of the mappings that the domain defines
keep_widths: ${usual:false}  # swap only variables with equal tiles, so that weights can be copied
usual:
  with:
    value_function:
      mapping: {keep_widths: true}
