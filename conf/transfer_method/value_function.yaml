# Value function transfer: learning starts from the source's weights
_target_: headstart.transfer.value_function.ValueFunctionTransfer
scale: ${usual:1.0}  # of the copied values
fill: ${usual:mean}  # or zero: for tiles and RBFs that are unmapped or were never visited
usual:
  with:
    hand_coded: &given  # only a learned mapping needs the source's transitions
      source: {transitions: 0}
    partial: *given
