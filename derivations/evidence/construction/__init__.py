"""Instances that meet a statement's hypotheses by construction. Nothing here is trusted.

A plan writes each variable as a term in unconstrained inputs, its genes, so the same plan builds
a batch in floating point and one instance exactly.
"""

from .own import OwnMDP
from .plan import POSITIONS, Plan, make_plan
from .recipes import Recipe

__all__ = ["POSITIONS", "OwnMDP", "Plan", "Recipe", "make_plan"]
