# Uniformly random actions
_target_: headstart.learners.fixed.RandomPolicy
