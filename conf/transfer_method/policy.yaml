# Policy transfer: NEAT starts from the source's networks, translated through the mapping
_target_: headstart.learners.neat.policy_transfer.PolicyTransfer
