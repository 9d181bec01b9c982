# Each source task's optimal values
_target_: headstart.transfer.potentials.targets.Optimal
