"""The sub-commands of `headstart`."""
