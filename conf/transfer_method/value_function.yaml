# Value function transfer: learning starts from the source's weights
_target_: headstart.transfer.value_function.ValueFunctionTransfer
scale: ${usual:1.0}  # of the copied values
fill: ${usual:mean}  # or zero: for tiles and RBFs that are unmapped or were never visited
usual:
  with:
    hand_coded: &given  # enough for the placebo; a learned mapping needs more
      source: {transitions: 1000}
    partial: *given
