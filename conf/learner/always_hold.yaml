# Keepaway's fixed policy that never passes
_target_: headstart.learners.fixed.AlwaysHold
