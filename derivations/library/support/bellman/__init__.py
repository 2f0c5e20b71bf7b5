"""Bellman operators, policies and discounted chains."""
