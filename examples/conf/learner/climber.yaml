# Hill climbing on a linear policy
_target_: climber.Climber
noise: 0.5
