"""What a run learned: to inspect, to save as a file, and to load as a source."""
