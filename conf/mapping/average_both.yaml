# A control: the mean over every way to read the state, and over every source action
_target_: headstart.mappings.master.finder.AverageBoth
