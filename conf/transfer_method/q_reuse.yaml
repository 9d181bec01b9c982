# Q-value reuse: the source's frozen values are added to the target's
_target_: headstart.transfer.q_reuse.QReuse
