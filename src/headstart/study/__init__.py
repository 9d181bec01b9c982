"""From a command line to stored, tracked results."""
