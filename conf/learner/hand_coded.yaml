# The domain's heuristic: in Keepaway, pass when pressed; in scheduling, serve the most at stake
_target_: headstart.learners.fixed.HandCodedPolicy
