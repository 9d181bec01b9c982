"""Learning rules, and the one loop in which they meet a task."""
