"""Scores of a policy, and the policy gradient."""
