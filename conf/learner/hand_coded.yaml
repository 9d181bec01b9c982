# Keepaway's fixed policy that passes to an open teammate when a taker is near
_target_: headstart.learners.fixed.HandCoded
