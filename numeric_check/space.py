"""Spaces of inputs to search: named arrays of a few kinds, over axes whose sizes can change."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from . import generators
from .batched_mdps import Array
from .generators import Shape, each

Batch = dict[str, Array]  # each array has the batch as its first axis
_EDGE = 1e-9
_HUGE = 1e100


class Kind(Enum):
    REAL = "any real"
    SLACK = "from 0 up"
    POSITIVE = "above 0"
    FRACTION = "in [0, 1]"
    INTERIOR = "in (0, 1)"
    COUNT = "a whole number from 0 up"
    INTEGER = "any whole number"
    ROWS = "distributions along the last axis"


@dataclass(frozen=True)
class Block:
    """One named input. Axes with the same name have the same size, in every block."""

    kind: Kind
    axes: tuple[str, ...] = ()

    def project(self, values: Array) -> Array:
        """Nearby values that are of this kind."""
        values = np.minimum(np.maximum(values, _LOWEST[self.kind]), _HIGHEST.get(self.kind, _HUGE))
        if self.kind is Kind.ROWS:
            return generators.normalised(values)
        return values.round() if self.kind in (Kind.COUNT, Kind.INTEGER) else values


Space = Mapping[str, Block]

_LOWEST = dict.fromkeys(Kind, 0.0) | {
    Kind.REAL: -_HUGE,
    Kind.INTEGER: -_HUGE,
    Kind.POSITIVE: 1 / _HUGE,
    Kind.INTERIOR: 1 / _HUGE,
}
_HIGHEST = {Kind.FRACTION: 1.0, Kind.INTERIOR: 1 - _EDGE}
_DRAW: dict[Kind, Callable[[Generator, Shape], Array]] = {
    Kind.REAL: generators.reals,
    Kind.SLACK: generators.slacks,
    Kind.POSITIVE: generators.magnitudes,
    Kind.FRACTION: generators.fractions,
    Kind.INTERIOR: generators.interior,
    Kind.COUNT: generators.counts,
    Kind.INTEGER: lambda rng, shape: generators.counts(rng, shape) * rng.choice([1, -1], shape),
    Kind.ROWS: generators.distributions,
}


def draw(
    space: Space, sizes: Mapping[str, int], count: int, rng: Generator, fixed: Batch | None = None
) -> Batch:
    """Structured random inputs. A block is often equal or close to an earlier one like it.

    Blocks in `fixed`, a batch of one, are the same in every member.
    """
    batch: Batch = {}
    latest: dict[Block, Array] = {}
    for name, block in space.items():
        if fixed and name in fixed:
            batch[name] = latest[block] = fixed[name].repeat(count, 0)
            continue
        values = _DRAW[block.kind](rng, (count, *(sizes[axis] for axis in block.axes)))
        if block in latest:
            close = rng.random(each(values.shape)) < (0.4 if block.axes else 0.15)
            nearby = block.project(generators.near(rng, latest[block], values))
            values = np.where(close, nearby, values)
        batch[name] = latest[block] = values
    return batch


def exaggerated(space: Space, batch: Batch, rng: Generator) -> Batch:
    """With some scalars raised to a high power, so that small ones get tiny and large ones huge."""
    stretched = dict(batch)
    for name, block in space.items():
        if not block.axes:
            values = batch[name]
            power = generators.pick(rng, np.array([1, 1, 2, 5, 20]), values.shape)
            stretched[name] = block.project(np.sign(values) * abs(values) ** power)
    return stretched


def joined(batches: list[Batch]) -> Batch:
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def select(batch: Batch, rows: NDArray[np.intp] | list[int]) -> Batch:
    return {name: values[rows] for name, values in batch.items()}


def sizes_of(space: Space, batch: Batch) -> dict[str, int]:
    return {
        axis: size
        for name, block in space.items()
        for axis, size in zip(block.axes, batch[name].shape[1:], strict=True)
    }


def mutate(space: Space, batch: Batch, donors: Batch, rng: Generator) -> Batch:
    """Each member with a block or two changed: nudged, rescaled, or patched from a donor."""
    changed: Batch = {}
    for name, block in space.items():
        values = batch[name]
        one = each(values.shape)
        chosen, style, reach, spread, donor = rng.random((5, *one))
        step = 10 ** (0.5 - 3.5 * reach**1.5)
        noise = step * rng.standard_normal(values.shape)
        entries = values[0].size
        where = np.where(spread < 0.3, 1.0, 1.3 / entries)
        touched = rng.random(values.shape) < where
        patch = donors[name][(donor.ravel() * len(donors[name])).astype(np.intp)]
        if block.kind is Kind.ROWS:
            rows = rng.random((*values.shape[:-1], 1)) < np.maximum(
                where, 1.3 * values.shape[-1] / entries / 2
            )
            patched = np.where(rows, patch, values)
        else:
            patched = np.where(touched, patch, values)
        moved = _nudged(block, values, noise * touched, style)
        moved = np.where(style < 0.25, patched, moved)
        changed[name] = block.project(np.where(chosen < 1.6 / (len(space) + 0.6), moved, values))
    return changed


def _nudged(block: Block, values: Array, noise: Array, style: Array) -> Array:
    if block.kind is Kind.INTERIOR:
        odds = values / (1 - values) * np.exp(noise)
        return odds / (1 + odds)
    scaled = values * np.exp(noise)
    if block.kind in (Kind.COUNT, Kind.INTEGER):
        return np.where(style < 0.6, values + np.sign(noise), scaled + noise)
    if block.kind is Kind.POSITIVE:
        return scaled
    size: Array | float = 1.0
    if block.kind in (Kind.REAL, Kind.SLACK):
        largest = abs(values).reshape(len(values), -1).max(1).reshape(style.shape)
        size = np.where(largest > 0, largest, 1.0)
    if block.axes and block.kind is not Kind.ROWS:
        # All entries together: a shift or a change of scale keeps their ties.
        common = noise.reshape(len(values), -1).sum(1).reshape(style.shape)
        scaled = np.where(style < 0.9, values + size * common, values * np.exp(common.clip(-9, 9)))
    return np.where(style < 0.8, values + size * noise, scaled)
