"""NEAT, which evolves policy networks, and the transfer of its populations."""
