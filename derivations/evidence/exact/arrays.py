"""Vectors and matrices of exact scalars, as NumPy arrays of objects."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from .numbers import (
    ONE,
    ZERO,
    Number,
    Truth,
    Undecided,
    absolute,
    has_sign,
    larger,
    reciprocal,
    signs,
    tidy,
)

Value = Any  # a Number, an array of them, a Truth, an index, or a callable


def entrywise(function: Callable[..., Value], *values: Value) -> Value:
    if any(isinstance(value, np.ndarray) for value in values):
        return np.frompyfunc(function, len(values), 1)(*values)
    return function(*values)


def entries(value: Value) -> list[Value]:
    return value.ravel().tolist() if isinstance(value, np.ndarray) else [value]


def stack(values: list[Value]) -> Value:
    return np.array(values, dtype=object)


def largest(values: Value) -> Number:
    return reduce(larger, entries(values))


def matrix_norm(matrix: Value) -> Number:
    return largest(entrywise(absolute, matrix).sum(1))


def every(truths: list[Truth]) -> Truth:
    return False if False in truths else None if None in truths else True


def negation(truth: Truth) -> Truth:
    return None if truth is None else not truth


def identity(size: int) -> Value:
    return np.where(np.eye(size, dtype=bool), stack([ONE]), stack([ZERO]))


def invertible(matrix: Value) -> bool:
    sizes = entrywise(absolute, matrix)
    dominant = all(has_sign(2 * row[i] - row.sum(), 1) for i, row in enumerate(sizes))
    return dominant or inverse(matrix) is not None


def inverse(matrix: Value) -> Value | None:
    """None if the matrix is certainly singular."""
    size = len(matrix)
    if all(type(entry) is fmpq for entry in entries(matrix)):
        exact = fmpq_mat(matrix.tolist())
        return stack(exact.inv().tolist()) if exact.det() != 0 else None
    rows = np.hstack([matrix, identity(size)])
    for column in range(size):
        pivot = next((i for i in range(column, size) if has_sign(rows[i, column], -1, 1)), None)
        if pivot is None:
            if all(signs(entry) == {0} for entry in rows[column:, column]):
                return None
            raise Undecided("a matrix may be singular")
        rows[[column, pivot]] = rows[[pivot, column]]
        scaled = rows[column] * stack([reciprocal(rows[column, column])])
        rows = entrywise(tidy, rows - np.outer(rows[:, column], scaled))
        rows[column] = scaled
    return rows[:, size:]


def matrix_power(matrix: Value, count: int) -> Value:
    if count.bit_length() > 64:
        raise Undecided("a power is out of range")
    result = identity(len(matrix))
    for bit in f"{count:b}":
        result = entrywise(tidy, result @ result @ matrix if bit == "1" else result @ result)
    return result


def optimal_values(P: Value, r: Value, gamma: Number, spend: Callable[[int], None]) -> Value:
    """Q* by policy iteration, which ends only at a certain solution of the Bellman equation."""
    pairs, states = P.shape
    choices = np.arange(pairs).reshape(states, -1).tolist()
    chosen, discounted = [row[0] for row in choices], P * stack([gamma])
    while True:
        spend(pairs * states)
        Q = r + discounted @ (inverse(identity(states) - discounted[chosen]) @ r[chosen])
        before = list(chosen)
        for state, row in enumerate(choices):
            for pair in row:
                if has_sign(Q[pair] - Q[chosen[state]], 1):
                    chosen[state] = pair
        if chosen == before:
            break
    others = [
        (p, best) for row, best in zip(choices, chosen, strict=True) for p in row if p != best
    ]
    if not all(has_sign(Q[pair] - Q[best], -1, 0) for pair, best in others):
        raise Undecided("two actions are too close to compare")
    return Q
