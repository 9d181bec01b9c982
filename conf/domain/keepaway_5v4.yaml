# Keepaway with five keepers and four takers, at the end of a chain from 3v2
defaults: [keepaway_4v3, _self_]
keepers: 5
takers: 4
usual:
  learner: {step_size: 0.18, initial_value: 42}
  threshold: {value: 7.5}
  source: {domain: keepaway_4v3}
  with:
    value_function:
      with:
        from_keepaway_[4-6]v?:
          source: {transfer_method: value_function}
          transfer_method: {scale: 0.95}
