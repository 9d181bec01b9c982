# Learning from scratch
_target_: headstart.transfer.base.Scratch
