# The sources' optimal values under a discount of their own
_target_: parts.ShortSighted
discount: 0.8
