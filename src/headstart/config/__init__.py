"""All that knows Hydra: from a command line to checked arms."""
