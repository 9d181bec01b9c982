"""All that knows numba: the layer that compiles parts written as plain Python."""
