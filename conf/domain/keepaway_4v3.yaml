# Keepaway with four keepers and three takers, and 3v2 as its source
defaults:
  - keepaway_3v2
  - _self_
  - override /transfer_method@_global_.transfer_method: value_function
keepers: 4
takers: 3
usual:
  source: {domain: keepaway_3v2}
  learner: {initial_value: 50}
  threshold: {value: 8.5}
  with:
    network:
      approximator: {hidden: 30}
      learner: {step_size: 0.125, initial_value: 25}
      with:
        value_function:
          learner: {step_size: 0.04}
          transfer_method: {scale: 0.45}
    value_function:  # a larger task has more variables to sum, and shorter episodes
      transfer_method: {scale: 0.3}
      learner: {step_size: 0.06}
      with:
        from_keepaway_3v2_flat_reward:
          transfer_method: {scale: 0.7}
