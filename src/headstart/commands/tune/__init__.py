"""`headstart tune`: equal tuning effort for every arm."""
