"""Guessing a closed form for a sequence from its first values. The exact evaluator checks it."""

from fractions import Fraction

import numpy as np
from flint import fmpq, fmpq_mat, fmpq_poly

from ..terms import Term
from .exact import Sequence
from .exact.infinite import Plain

_MAX_ORDER = 6
FIT_LENGTH = 2 * _MAX_ORDER + 2  # the form is fitted to this many values at the end


def fit(values: tuple[Plain, ...]) -> Sequence | None:
    """The sequence, if it ends in a sum of polynomials times powers of rationals."""
    if any(isinstance(value, Term) for value in values):
        return None
    shape = np.shape(values[0])
    table = [
        [fmpq(x.numerator, x.denominator) for x in np.ravel(np.array(v, object))] for v in values
    ]
    roots = _roots(table[-FIT_LENGTH:])
    if roots is None:
        return None
    keys = [(base, degree) for base, times in roots if base for degree in range(times)]
    basis = [[fmpq(k) ** d * b**k for b, d in keys] for k in range(len(table))]
    zero = [fmpq(0)] * len(table[0])
    found, predicted = [], [zero] * len(table)
    if keys:
        solution = fmpq_mat(basis[-len(keys) :]).solve(fmpq_mat(table[-len(keys) :]))
        found, predicted = solution.tolist(), (fmpq_mat(basis) * solution).tolist()
    start = max((k + 1 for k, row in enumerate(table) if row != predicted[k]), default=0)

    def plain(row: list[fmpq]) -> Plain:
        return np.array([_fraction(x) for x in row], object).reshape(shape).tolist()

    modes = dict(zip(keys, found, strict=True))
    steady, swing = modes.pop((fmpq(1), 0), zero), modes.pop((fmpq(-1), 0), None)
    cycle = [steady]
    if swing is not None:
        cycle = [
            [x + (-1) ** k * y for x, y in zip(steady, swing, strict=True)]
            for k in (start, start + 1)
        ]
    fading = tuple((plain(c), d, _fraction(b)) for (b, d), c in modes.items() if c != zero)
    return Sequence(values[:start], tuple(map(plain, cycle)), fading)


def _fraction(x: fmpq) -> Fraction:
    return Fraction(int(x.p), int(x.q))


def _roots(table: list[list[fmpq]]) -> list[tuple[fmpq, int]] | None:
    """Those of the shortest linear recurrence that all columns obey, if they are rational."""
    for order in range(_MAX_ORDER + 1):
        windows = [
            list(column[k : k + order + 1])
            for column in zip(*table, strict=True)
            for k in range(len(table) - order)
        ]
        reduced, rank = fmpq_mat(windows).rref()
        if rank == order:
            roots = fmpq_poly([-reduced[i, order] for i in range(order)] + [1]).roots()
            return roots if sum(times for _, times in roots) == order else None
    return None
