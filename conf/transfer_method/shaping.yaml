# Potential-based shaping with what the sources learned
_target_: headstart.transfer.shaping.Shaping
form: ${usual:look_ahead}  # or state, look_back, initialisation
scale: ${usual:1.0}
offset: ${usual:0.0}
