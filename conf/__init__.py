"""The config groups, shipped as `headstart.conf`."""
