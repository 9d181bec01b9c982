"""The config groups, shipped as `headstart.conf`. Hydra imports this before it reads them."""

from headstart.config import resolvers

resolvers.register()
