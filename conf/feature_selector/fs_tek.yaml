# FS-TEK: drops the features whose k-relevance, extrapolated over tasks, may be zero
_target_: headstart.transfer.potentials.selectors.FsTek
extrapolation: jackknife  # or exponential
confidence: null  # of the interval that must lie above the threshold; null is 0.8 or 0.99
threshold: 0.0  # a share of the values' variance
usual:
  transfer_method: {curves: true}
