# Keeps the features that best predict a new task, each on its own
_target_: parts.BestAlone
keep: 1
