# Links variables and actions that have the same name
_target_: parts.Namesakes
