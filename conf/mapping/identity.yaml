# Each variable and action maps to its namesake
_target_: headstart.mappings.given.Identity
