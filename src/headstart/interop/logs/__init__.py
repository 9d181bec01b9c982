"""Learning curves that other programs logged, as an experiment."""
