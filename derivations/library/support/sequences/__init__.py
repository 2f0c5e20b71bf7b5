"""Sums and products over a range, limits and series."""
