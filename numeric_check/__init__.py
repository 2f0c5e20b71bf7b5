"""Batched MDPs, algorithms on them, and searches and tests for inputs that break a bound."""

from . import algorithms
from .batched_mdps import MDP, InvalidMDP
from .climbing import climb
from .data_sources import LAWS, Bandit, Simulator, estimate_model, estimate_with_rewards
from .episodes import (
    StagedMDP,
    Trajectories,
    all_trajectories,
    backward_induction,
    random_staged_mdps,
)
from .generators import FAMILIES, random_mdps
from .loading import from_gymnasium, from_npz
from .rates import FailureRate, clopper_pearson, failure_rate
from .shrinking import as_fraction, shrink
from .solvers import OptimalValues, backup, evaluate_policy, policy_iteration
from .space import Batch, Block, Kind, Space, draw, select

__all__ = [
    "FAMILIES",
    "LAWS",
    "MDP",
    "Bandit",
    "Batch",
    "Block",
    "FailureRate",
    "InvalidMDP",
    "Kind",
    "OptimalValues",
    "Simulator",
    "Space",
    "StagedMDP",
    "Trajectories",
    "algorithms",
    "all_trajectories",
    "as_fraction",
    "backup",
    "backward_induction",
    "climb",
    "clopper_pearson",
    "draw",
    "estimate_model",
    "estimate_with_rewards",
    "evaluate_policy",
    "failure_rate",
    "from_gymnasium",
    "from_npz",
    "policy_iteration",
    "random_mdps",
    "random_staged_mdps",
    "select",
    "shrink",
]  # fmt: skip
