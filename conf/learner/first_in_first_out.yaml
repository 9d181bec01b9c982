# Job scheduling's fixed policy that serves the oldest job
_target_: headstart.learners.fixed.FirstInFirstOut
