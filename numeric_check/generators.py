"""Random arrays with the structure that breaks false bounds: extremes, ties, sparsity.

The first axis of every shape is the batch, and each member of a batch draws its own style.
"""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from .batched_mdps import MDP, Array

Shape = tuple[int, ...]
FAMILIES = ("dense", "sparse", "deterministic", "absorbing", "tied", "leaky")

_PIECE = 200_000  # entries
_FRACTIONS = np.array([0, 0, 1, 1, 1 / 2, 1 / 2, 1 / 4, 3 / 4, 1 / 3, 2 / 3, 0.1, 0.9])
_INTERIOR = np.array([1 / 2, 1 / 2, 1 / 4, 3 / 4, 1 / 3, 2 / 3, 0.1, 0.9, 0.9, 0.95, 0.99, 0.01])
_SCALES = np.array([1, 1, 1, 1, 1, 1, 2, 2, 3, 4, 10, 100, 1 / 2, 0.1, 0.01])


def pick(rng: Generator, pool: Array, shape: Shape) -> Array:
    return pool[(rng.random(shape) * len(pool)).astype(np.intp)]


def each(shape: Shape) -> Shape:
    """The shape of one number for each member of the batch."""
    return (shape[0],) + (1,) * (len(shape) - 1)


def _one_of(rng: Generator, shape: Shape, *styles: Any) -> Array:
    return np.choose((rng.random(shape) * len(styles)).astype(np.intp), styles)


def _with_ties(rng: Generator, entries: Array) -> Array:
    """Make some members constant along an axis, or along all."""
    everywhere = rng.random(each(entries.shape)) < 0.1
    for axis in range(1, entries.ndim):
        tied = everywhere | (rng.random(everywhere.shape) < 0.2)
        entries = np.where(tied, entries.take([0], axis), entries)
    return entries


def fractions(rng: Generator, shape: Shape) -> Array:
    """Entries in [0, 1], often at its ends."""
    u = rng.random(shape)
    if len(shape) == 1:
        return _one_of(rng, shape, pick(rng, _FRACTIONS, shape), interior(rng, shape))
    spikes = u < 1.5 / (1 + math.prod(shape[1:]))
    styles = u, u.round(), u.round(), spikes, ~spikes, pick(rng, _FRACTIONS, shape)
    return _with_ties(rng, _one_of(rng, each(shape), *styles))


def interior(rng: Generator, shape: Shape) -> Array:
    """Entries strictly between 0 and 1, often close to either."""
    u, simple = rng.uniform(1e-3, 1 - 1e-3, shape), pick(rng, _INTERIOR, shape)
    tiny = 10 ** (-0.5 - 6 * u * u)
    return _one_of(rng, each(shape), simple, simple, u, u, tiny, 1 - tiny)


def magnitudes(rng: Generator, shape: Shape) -> Array:
    """Positive entries: mostly near 1, and some many orders away."""
    u = rng.uniform(-1, 1, shape)
    simple = pick(rng, _SCALES, shape)
    return _one_of(rng, each(shape), simple, simple, 10**u, 10 ** (1.5 * u - 0.5), 10 ** (7 * u**3))


def slacks(rng: Generator, shape: Shape) -> Array:
    """Entries from 0 up, often exactly 0."""
    scale = magnitudes(rng, each(shape)) * (rng.random(each(shape)) < 0.65)
    return scale if len(shape) == 1 else scale * fractions(rng, shape)


def reals(rng: Generator, shape: Shape) -> Array:
    """Entries of either sign; an array is centred on 0, of one sign, or far to one side."""
    scale = magnitudes(rng, each(shape)) * pick(rng, np.array([1.0, -1.0]), each(shape))
    if len(shape) == 1:
        return scale * (rng.random(shape) < 0.9) + 0.0
    shift = pick(rng, np.array([0, 0, 0, 1, 1, 1, 1, -2, -10.0]), each(shape))
    return scale * (fractions(rng, shape) * (1 + (shift == 1)) - shift) + 0.0


def counts(rng: Generator, shape: Shape) -> Array:
    """Whole numbers from 0 up: mostly small, and a few huge."""
    u = rng.random(shape)
    styles = 0.0, 2 * u, 3 * u, 5 * u, 8 * u, 30**u, 300**u, 10 ** (12 * u**3)
    return np.floor(_one_of(rng, each(shape), *styles))


def distributions(rng: Generator, shape: Shape, family: str | None = None) -> Array:
    """Probability distributions along the last axis, from one of `FAMILIES` or a mix of all."""
    if family not in (None, *FAMILIES):
        raise ValueError(f"there is no family {family!r}: choose from {', '.join(FAMILIES)}")
    u, identity = rng.random(shape), np.eye(shape[-1])
    dense, corner = -np.log1p(-u), identity[u.argmax(-1)]
    # With one row for each state, some states keep to themselves.
    stay = corner
    if len(shape) > 2 and shape[1] == shape[-1]:
        inner = (1,) * (len(shape) - 3)
        loops = identity.reshape(shape[1], *inner, shape[1])
        stay = np.where(rng.random((*shape[:2], *inner, 1)) < 0.6, loops, corner)
    leak = 10 ** -rng.uniform(0, 3, each(shape)) * (rng.random(shape) < 0.3)
    sparse = corner + (rng.random(shape) < 0.4) * dense
    styles = dense, sparse, corner, stay, np.maximum(corner, u > 0.3), stay + leak
    if family is not None:
        return normalised(styles[FAMILIES.index(family)])
    weights = _one_of(rng, each(shape), *styles, corner, stay)
    same_rows = rng.random(each(shape)) < 0.08
    return normalised(np.where(same_rows, weights[:, :1], weights) if len(shape) > 2 else weights)


def normalised(weights: Array) -> Array:
    """Rows scaled to sum to 1; a row of zeros becomes uniform."""
    weights = weights + (weights.sum(-1, keepdims=True) == 0)
    return weights / weights.sum(-1, keepdims=True)


def near(rng: Generator, original: Array, other: Array) -> Array:
    """The original, moved some way towards the other in all of its rows or in a few."""
    step = pick(rng, np.array([0, 1, 1, 1, 1 / 2, 0.1, 0.01, 0.001]), each(original.shape))
    share = pick(rng, np.array([0.3, 0.3, 1]), step.shape)
    moved = rng.random((*original.shape[:-1], 1) if original.ndim > 1 else step.shape) < share
    return original + step * moved * (other - original)


def random_mdps(
    rng: Generator,
    count: int,
    states: int,
    actions: int,
    family: str | None = None,
    gamma: float | None = None,
) -> MDP:
    """MDPs with rewards in [0, 1]. By default families are mixed and γ reaches its extremes."""
    shape = (count, states, actions)
    r = rng.random(shape) if family == "dense" else fractions(rng, shape)
    discount = interior(rng, (count,)) if gamma is None else np.full(count, gamma)
    # Every style is drawn for each member, so large batches are made a piece at a time.
    P, piece = np.empty((*shape, states)), max(1, _PIECE // max(1, states * actions * states))
    for start in range(0, count, piece):
        P[start : start + piece] = distributions(rng, P[start : start + piece].shape, family)
    return MDP.checked(P, r, discount)
