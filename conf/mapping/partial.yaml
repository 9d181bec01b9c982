# Keepaway, hand-coded for the players that both tasks have; the others are unmapped
_target_: headstart.mappings.given.HandCoded
which: partial
