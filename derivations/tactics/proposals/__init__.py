"""Algorithms that propose values for a lemma's variables. A wrong guess only wastes time."""
