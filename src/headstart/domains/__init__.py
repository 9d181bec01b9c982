"""Tasks, one family a file, each with its hand-coded mappings."""
