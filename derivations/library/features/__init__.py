"""The semi-definite order, and projections onto features."""
