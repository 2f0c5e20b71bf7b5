"""The laws of random variables, on a batch. A law is rows of two values and the second's chance."""

import numpy as np

from ...terms import App, Var, analysis, lam, ops, unbind
from ...theories import laws
from .binders import outcomes
from .frame import Frame, Rows, Unsupported, meaning

_ROUNDING = 1e-13


def _law(frame: Frame, term: App) -> Rows:
    if not isinstance(term.args[0], Var):
        raise Unsupported(f"the law of {term.args[0]} cannot be sampled")
    return frame.value(term.args[0])


def _gap(holds: Rows) -> Rows:
    return np.where(holds, -1.0, 1.0)


def _is_fair(law: Rows) -> Rows:
    mean = law[:, 0] + law[:, 2] * (law[:, 1] - law[:, 0])
    return abs(mean) <= _ROUNDING * abs(law[:, :2]).sum(1)


@meaning(analysis.BOUNDED_VARIABLE, ops.INTEGRABLE)
def _bounded(frame: Frame, term: App) -> Rows:
    return np.full(frame.count, -1.0)


@meaning(ops.INDEPENDENT, laws.ONE_LAW)
def _independent(frame: Frame, term: App) -> Rows:
    return np.full(len(_law(frame, term)), -1.0)


@meaning(ops.IID, laws.BETWEEN)
def _in_range(frame: Frame, term: App) -> Rows:
    law, (low, high) = _law(frame, term), map(frame.value, term.args[1:])
    slack = _ROUNDING * (abs(low) + abs(high))
    return _gap((law[:, :2].min(1) >= low - slack) & (law[:, :2].max(1) <= high + slack))


@meaning(ops.MARTINGALE)
def _martingale(frame: Frame, term: App) -> Rows:
    return _gap(_is_fair(_law(frame, term)))


@meaning(laws.EACH_SUBGAUSSIAN)
def _each_subgaussian(frame: Frame, term: App) -> Rows:
    law, scale = _law(frame, term), abs(frame.value(term.args[1]))
    return _gap(_is_fair(law) & (abs(law[:, 1] - law[:, 0]) <= 2 * scale * (1 + _ROUNDING)))


@meaning(laws.VARIANCE_PROXY)
def _variance_proxy(frame: Frame, term: App) -> Rows:
    """Only what is needed, since laws are built to meet what is enough."""
    chances, values, starts = outcomes(frame, lam(*unbind(term.args[0])))
    mean, size, second = (
        np.add.reduceat(chances * x, starts) for x in (values, abs(values), values**2)
    )
    slack = 1e3 * _ROUNDING
    return _gap((abs(mean) <= slack * size) & (second <= frame.value(term.args[1]) * (1 + slack)))
