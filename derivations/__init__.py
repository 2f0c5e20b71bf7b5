"""Check the mathematics of reinforcement-learning theory."""
