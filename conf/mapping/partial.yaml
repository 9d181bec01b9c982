# Hand-coded for the players or job types that both tasks have; the others are unmapped
_target_: headstart.mappings.given.HandCoded
which: partial
