"""Rule transfer: a decision list sums up the source's policy and advises the learner."""
