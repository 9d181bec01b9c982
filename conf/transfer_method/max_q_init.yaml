# MaxQInit: each value starts at the highest that any source gives it
_target_: headstart.transfer.max_q_init.MaxQInit
