"""How a target state and action are read by knowledge learned elsewhere."""
