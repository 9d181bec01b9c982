# A value for each state and action
_target_: headstart.approximators.table.Table
