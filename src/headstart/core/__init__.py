"""The types that every part shares, and the machinery that compiles them."""
