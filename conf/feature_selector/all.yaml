# Keeps every feature
_target_: headstart.mappings.selectors.All
