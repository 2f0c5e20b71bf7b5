"""Batches of finite-horizon MDPs, and all their trajectories. Stages are counted from 0."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from .batched_mdps import MDP, Array, InvalidMDP, check_rows
from .generators import random_mdps

MOST_TRAJECTORIES = 1_000_000


@dataclass(frozen=True, eq=False)
class StagedMDP:
    """MDPs of one size and horizon. Nothing is paid after the last stage."""

    P: Array  # (batch, stages, states, actions, states)
    r: Array  # (batch, stages, states, actions)
    gamma: float = 1.0

    @classmethod
    def of_stages(cls, stages: list[MDP], gamma: float = 1.0) -> StagedMDP:
        """Each stage is a batch, whose own discount is ignored."""
        if not stages or len({stage.P.shape for stage in stages}) != 1:
            raise InvalidMDP("there must be at least one stage, and all must have one shape")
        if not 0 <= gamma <= 1:
            raise InvalidMDP(f"gamma is {gamma:g}, outside [0, 1]")
        return cls(np.stack([x.P for x in stages], 1), np.stack([x.r for x in stages], 1), gamma)

    @property
    def horizon(self) -> int:
        return int(self.P.shape[1])


def random_staged_mdps(
    rng: Generator, count: int, states: int, actions: int, horizon: int, gamma: float = 1.0
) -> StagedMDP:
    """With rewards in [0, 1], and another model at each stage."""
    stages = [random_mdps(rng, count, states, actions) for _ in range(horizon)]
    return StagedMDP.of_stages(stages, gamma)


def _policies(mdp: StagedMDP, policy: ArrayLike) -> Array:
    try:
        rows = np.broadcast_to(np.asarray(policy, dtype=float), mdp.r.shape)
    except ValueError as error:
        raise InvalidMDP(f"the policy must fit the shape {mdp.r.shape}") from error
    check_rows("policy", rows)
    return rows


def backward_induction(mdp: StagedMDP, policy: ArrayLike | None = None) -> tuple[Array, Array]:
    """Q at each stage, and V at each stage and after the last. They are optimal, or of a policy."""
    chosen = None if policy is None else _policies(mdp, policy)
    batch, horizon, states, _ = mdp.r.shape
    Q, V = np.empty(mdp.r.shape), np.zeros((batch, horizon + 1, states))
    for h in reversed(range(horizon)):
        Q[:, h] = mdp.r[:, h] + mdp.gamma * np.einsum("bsat,bt->bsa", mdp.P[:, h], V[:, h + 1])
        V[:, h] = Q[:, h].max(-1) if chosen is None else (chosen[:, h] * Q[:, h]).sum(-1)
    return Q, V


@dataclass(frozen=True, eq=False)
class Trajectories:
    states: NDArray[np.intp]  # (stages + 1, trajectories)
    actions: NDArray[np.intp]  # (stages, trajectories)
    rewards: Array  # (stages, batch, trajectories)
    chances: Array  # (batch, trajectories)

    def mean(self, values: ArrayLike, given: ArrayLike = True) -> Array:
        """Of one number for each trajectory. It is NaN where the condition has no chance."""
        weights = self.chances * np.asarray(given, dtype=bool)
        with np.errstate(invalid="ignore"):
            found: Array = (weights * np.asarray(values)).sum(-1) / weights.sum(-1)
        return found


def all_trajectories(mdp: StagedMDP, policy: ArrayLike, start: ArrayLike) -> Trajectories:
    """Every sequence of states and actions, with its chance. `start` is a law over states."""
    chosen, law = _policies(mdp, policy), np.asarray(start, dtype=float)
    batch, horizon, states, actions = mdp.r.shape
    if law.shape not in ((states,), (batch, states)):
        raise InvalidMDP(f"start must have shape {(states,)}, not {law.shape}")
    check_rows("start", law)
    if states * (states * actions) ** horizon > MOST_TRAJECTORIES:
        raise InvalidMDP(f"there are more than {MOST_TRAJECTORIES:,} trajectories")
    steps = np.indices((states, actions) * horizon + (states,)).reshape(2 * horizon + 1, -1)
    s, a = steps[::2], steps[1::2]
    chances = np.broadcast_to(law, (batch, states))[:, s[0]]
    for h in range(horizon):
        chances = chances * chosen[:, h, s[h], a[h]] * mdp.P[:, h, s[h], a[h], s[h + 1]]
    rewards = np.stack([mdp.r[:, h, s[h], a[h]] for h in range(horizon)])
    return Trajectories(s, a, rewards, chances)
