"""Events, means and tails."""
