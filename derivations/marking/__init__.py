"""Marking answers, written proofs, and a whole class's homework."""
