"""Batched MDPs, their solvers, and a search for inputs that break a bound. Needs NumPy only."""

from .estimators import estimate_model
from .generators import FAMILIES, random_mdps
from .mdp import MDP, InvalidMDP
from .search import climb
from .shrinking import as_fraction, shrink
from .solvers import Solution, backup, evaluate_policy, policy_iteration
from .space import Batch, Block, Kind, Space, draw, select

__all__ = [
    "FAMILIES", "MDP", "Batch", "Block", "InvalidMDP", "Kind", "Solution", "Space", "as_fraction",
    "backup", "climb", "draw", "estimate_model", "evaluate_policy", "policy_iteration",
    "random_mdps", "select", "shrink",
]  # fmt: skip
