# Fine-tuning: sb3, or your own GymnasiumAgent, starts from the agent that learned the source
_target_: headstart.interop.agents.fine_tune.FineTune
usual:
  source: {tasks: 1}
