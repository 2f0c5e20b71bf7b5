"""Sources of data: bounded laws, a generative model of an MDP, and bandits."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from .batched_mdps import MDP, Array, check_rewards
from .generators import normalised

LAWS = ("two-point", "smooth")
_CONCENTRATION = 2.0  # of a Beta law; it is uniform when its mean is 1/2
_MAX_SMOOTH_DRAWS = 50_000_000


def unit_draws(rng: Generator, means: ArrayLike, count: int, law: str = "two-point") -> Array:
    """Independent draws in [0, 1] along a new last axis: coin flips, or from a Beta law."""
    if law not in LAWS:
        raise ValueError(f"there is no law {law!r}: choose from {', '.join(LAWS)}")
    centre = np.asarray(means, float)[..., None]
    shape = (*centre.shape[:-1], count)
    if law == "two-point":
        return (rng.random(shape) < centre).astype(float)
    inside = (centre > 0) & (centre < 1)
    share = np.where(inside, centre, 0.5)
    draws = rng.beta(_CONCENTRATION * share, _CONCENTRATION * (1 - share), shape)
    return np.where(inside, draws, centre)


def unit_averages(rng: Generator, means: Array, counts: ArrayLike, law: str = "two-point") -> Array:
    """Averages of so many `unit_draws`. Those of coin flips cost the same for any count."""
    counts = np.broadcast_to(counts, means.shape)
    if law == "two-point":
        return np.asarray(rng.binomial(counts, means) / counts)
    if counts.sum() > _MAX_SMOOTH_DRAWS:
        raise ValueError(f"a smooth law is limited to {_MAX_SMOOTH_DRAWS:,} draws at once")
    lengths = counts.ravel()
    draws = unit_draws(rng, means.ravel().repeat(lengths), 1, law)[:, 0]
    return np.add.reduceat(draws, lengths.cumsum() - lengths).reshape(means.shape) / counts


def coupled_averages(
    rng: Generator, laws: Array, means: Array, counts: ArrayLike
) -> tuple[Array, Array]:
    """Empirical laws, and the average payoff when a draw pays 1 on the last points of its law.

    One uniform number decides both the point and the payoff, which makes the two errors add up.
    """
    laws = normalised(laws)
    paying = np.clip(laws.cumsum(-1) - (1 - means[..., None]), 0, laws)
    cells = normalised(np.concatenate([laws - paying, paying], -1))
    counts = np.broadcast_to(counts, means.shape)
    unpaid, paid = np.split(rng.multinomial(counts, cells) / counts[..., None], 2, -1)
    return unpaid + paid, paid.sum(-1)


@dataclass(frozen=True, eq=False)
class Simulator:
    """A generative model: it draws a next state and a reward in [0, r_max] at any pair."""

    mdp: MDP
    rng: Generator
    r_max: float = 1.0
    law: str = "two-point"  # of the rewards


def estimate_model(mdp: MDP, samples: int, rng: Generator) -> MDP:
    """The count-based model from `samples` next states for each pair, with the true rewards."""
    if samples < 1:
        raise ValueError(f"a model needs at least one sample for each pair, not {samples}")
    counts = rng.multinomial(samples, mdp.P / mdp.P.sum(-1, keepdims=True))
    return MDP(counts / samples, mdp.r, mdp.gamma)


def estimate(simulator: Simulator, samples: int) -> MDP:
    """The count-based model, with the true rewards."""
    return estimate_model(simulator.mdp, samples, simulator.rng)


def estimate_with_rewards(simulator: Simulator, samples: int) -> MDP:
    """The count-based model, with the average of the rewards drawn at each pair."""
    mdp, top = simulator.mdp, simulator.r_max
    check_rewards(mdp.r, top)
    moves = estimate(simulator, samples).P
    rewards = top * unit_averages(simulator.rng, mdp.r / top, samples, simulator.law)
    return MDP(moves, rewards, mdp.gamma)


class Bandit:
    """A batch of bandits, with a record of the play. Pull i of an arm pays its i-th reward."""

    def __init__(self, means: Array, rewards: Array) -> None:
        self.means, self.rewards = means, rewards  # (batch, arms), (batch, arms, pulls)
        self.counts, self.totals = np.zeros(means.shape, np.intp), np.zeros(means.shape)
        self.played: list[NDArray[np.intp]] = []  # in each round
        self.estimates: list[Array] = []  # before each round

    @classmethod
    def drawn(
        cls, rng: Generator, means: ArrayLike, rounds: int, law: str = "two-point"
    ) -> "Bandit":
        """With rewards in [0, 1]. `means` has shape (arms,) or (batch, arms)."""
        centres = np.atleast_2d(np.asarray(means, float))
        check_rewards(centres, 1.0, "means")
        return cls(centres, unit_draws(rng, centres, rounds, law))


def pulls(bandit: Bandit) -> NDArray[np.intp]:
    return bandit.counts


def averages(bandit: Bandit) -> Array:
    """The mean reward so far of each arm, or 0 before its first pull."""
    return bandit.totals / np.maximum(bandit.counts, 1)


def play(bandit: Bandit, arms: NDArray[np.intp]) -> None:
    bandit.estimates.append(averages(bandit))
    bandit.played.append(arms)
    at = np.arange(len(arms)), arms
    bandit.totals[at] += bandit.rewards[*at, bandit.counts[at]]
    bandit.counts[at] += 1


def regret(bandit: Bandit) -> Array:
    """The regret in mean reward after each round, with shape (batch, rounds)."""
    gaps = bandit.means.max(1, keepdims=True) - bandit.means
    played = np.array(bandit.played, np.intp).reshape(-1, len(gaps)).T
    return np.take_along_axis(gaps, played, 1).cumsum(1)
