"""Vectors, matrices and their norms."""
