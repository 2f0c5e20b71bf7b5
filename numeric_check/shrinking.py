"""Making a failing input simple: shortest axes first, then simplest fractions."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .batched_mdps import Array
from .space import Batch, Block, Kind, Space, joined, select, sizes_of

Fails = Callable[[Batch], NDArray[np.bool_]]  # for each member, whether it still fails

_DENOMINATORS = (1, 2, 4, 10, 100, 1000, 10**4, 10**6)
_PLAIN = (0.0, 1.0, -1.0, 2.0, 1 / 2, 3.0, 1 / 4, 3 / 4, 0.1, 0.9, 10.0)
_NEAR_ENDS = (0.95, 0.05, *(x for n in range(2, 9) for x in (10.0**-n, 1 - 10.0**-n)))
_MAX_CANDIDATES = 400


@lru_cache(maxsize=1 << 14)
def as_fraction(value: float) -> Fraction:
    """A short fraction that differs from the float by rounding error only."""
    exact = Fraction(value)
    scale = min(abs(value), abs(1 - value)) * 1e-13 + abs(value) * 4e-16
    for limit in (10**3, 10**6, 10**9):
        if abs((short := exact.limit_denominator(limit)) - exact) <= scale:
            return short
    return Fraction(repr(value))


def shrink(fails: Fails, space: Space, point: Batch, rounds: int = 60) -> Batch:
    """A simpler input that still fails. `point` is a batch of one, and so is the result.

    Axes are shortened in the order in which the space first names them. `fails` is called at most
    `rounds` times, on candidates in order of merit, and only its first True is used.
    """
    while rounds > 0:
        for candidates in _proposals(space, point):
            rounds -= 1
            failing = np.flatnonzero(fails(candidates))
            if len(failing):
                point = select(candidates, failing[:1])
            if len(failing) or not rounds:
                break
        else:
            break
    return point


def _proposals(space: Space, point: Batch) -> Iterator[Batch]:
    for axis, size in sizes_of(space, point).items():
        if size > 1:
            yield joined([_without(space, point, axis, gone) for gone in reversed(range(size))])
    moves = [
        (gain, name, simpler)
        for name, block in space.items()
        for gain, simpler in _simplifications(block, point[name][0])
    ]
    moves.sort(key=lambda move: -move[0])
    cost = sum(map(_cost, point.values()))
    together = [*rounded(space, point), *_rescaled(space, point)]
    candidates = [other for other in together if sum(map(_cost, other.values())) < cost]
    candidates += [point | {name: simpler[None]} for _, name, simpler in moves[:_MAX_CANDIDATES]]
    if candidates:
        yield joined(candidates)


def rounded(space: Space, batch: Batch) -> list[Batch]:
    """The batch in decimals of more and more places, and with its scalars as short fractions."""
    found = [
        {name: _rounded(block, batch[name], limit) for name, block in space.items()}
        for limit in _DENOMINATORS
    ]
    short = {
        name: block.project(
            np.array([float(Fraction(x).limit_denominator(30)) for x in batch[name]])
        )
        for name, block in space.items()
        if not block.axes
    }
    return [*found, found[2] | short]


def _rescaled(space: Space, point: Batch) -> Iterator[Batch]:
    """Many bounds are homogeneous, so all unbounded blocks may be put in units of one of them."""
    free = [n for n, block in space.items() if block.kind in (Kind.REAL, Kind.SLACK, Kind.POSITIVE)]
    for unit in sorted({abs(point[name]).max() for name in free} - {0, 1}):
        scaled = point | {name: point[name] / unit for name in free}
        yield from rounded(space, scaled)


def _without(space: Space, point: Batch, axis: str, gone: int) -> Batch:
    smaller = {}
    for name, block in space.items():
        values = point[name]
        for position, other in enumerate(block.axes, 1):
            if other == axis:
                values = np.delete(values, gone, position)
        smaller[name] = block.project(values)
    return smaller


@lru_cache(maxsize=1 << 14)
def _entry_cost(value: float) -> int:
    fraction = as_fraction(value)
    cost = abs(fraction.numerator).bit_length() + 2 * (fraction.denominator - 1).bit_length()
    return 4 * cost + (value < 0) + min(abs(fraction.numerator), 1000) // 3


def _cost(values: Array) -> int:
    return sum(map(_entry_cost, values.ravel().tolist()))


def _rounded(block: Block, values: Array, limit: int) -> Array:
    rounded = (values * limit).round() / limit
    if block.kind is Kind.ROWS:  # the largest entry takes up the rounding
        largest = np.eye(values.shape[-1])[values.argmax(-1)]
        rounded = rounded + largest * (1 - rounded.sum(-1, keepdims=True))
    return block.project(rounded)


def _simplifications(block: Block, values: Array) -> list[tuple[int, Array]]:
    """Cheaper values for one block, each with what it saves."""
    return _cheaper(block, values.shape, values.tobytes())


@lru_cache(maxsize=64)
def _cheaper(block: Block, shape: tuple[int, ...], data: bytes) -> list[tuple[int, Array]]:
    values = np.frombuffer(data).reshape(shape)
    shorter = [_rounded(block, values, limit) for limit in _DENOMINATORS[:6]]
    if block.kind is Kind.ROWS:
        plain = [np.broadcast_to(row, shape) for row in np.eye(shape[-1])[:4]]
        shorter += [np.sign(values), _rounded(block, block.project(values**0.5), 100)]
        options, places = shorter + plain, list(np.ndindex(shape[:-1]))
    else:
        plain = [np.full(shape, x) for x in _PLAIN + _NEAR_ENDS * (block.kind is Kind.INTERIOR)]
        options, places = shorter + plain, list(np.ndindex(shape)) if shape else []
        if largest := abs(values).max():
            unit = 10 ** np.floor(np.log10(largest))
            for step in (10 * unit, unit, unit / 10):
                options += [np.floor(values / step) * step, np.ceil(values / step) * step]
            options += [values / largest, np.trunc(values / 2), values - np.sign(values)]
            options += [values / 10 ** np.trunc(np.log10(largest) / part) for part in (2, 8)]
    for place in places[:64]:
        if _cost(values[place]) > _entry_cost(1.0) * (block.kind is Kind.ROWS):
            for source in plain[:5] + shorter:
                options.append(values.copy())
                options[-1][place] = source[place]
    cost = _cost(values)
    distinct = {option.tobytes(): option for option in block.project(np.array(options) + 0.0)}
    return [(gain, option) for option in distinct.values() if (gain := cost - _cost(option)) > 0]
