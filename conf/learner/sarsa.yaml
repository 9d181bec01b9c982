# Sarsa(λ): on-policy TD control
_target_: headstart.learners.td.Sarsa
step_size: ${usual:0.1}
epsilon: ${usual:0.1}
epsilon_decay: ${usual:1.0}
trace_decay: ${usual:0.0}
initial_value: ${usual:0.0}  # what every action is worth before learning
