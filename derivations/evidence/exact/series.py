"""Infinite series: in closed form, or as first terms and bounds on the rest."""

from collections.abc import Callable
from functools import partial

import numpy as np
from flint import fmpq

from ...terms import App, ops
from . import arrays
from .arrays import Value, entries, stack
from .geometric import closed_form
from .integers import limit_or_none, rays, total
from .numbers import (
    ONE,
    Number,
    Undecided,
    Undefined,
    absolute,
    ball,
    has_sign,
    power,
    reciprocal,
    whole,
)
from .tails import Between, Horizon, Tail, antidifference, modes_of, value_at
from .valuation import Valuation, meaning

# How many terms are added one by one before the rest is bounded.
_TERMS = 400
_TERMS_WITHOUT_CLOSED_FORM = 100


@meaning(ops.SERIES)
def _series(scope: Valuation, term: App) -> Value:
    first, summand = scope.value(term.args[0]), partial(scope.at, term.args[1])
    summand(first)
    if closed := closed_form(*term.args):
        try:
            if all(_vanishes(scope.unchecked(ratio)) for ratio in closed[1]):
                return scope.unchecked(closed[0])
        except Undecided:
            pass
    found, parts = rays(scope, summand, whole(first)), []
    for ray in found:
        for x in entries(ray.value):
            limit = limit_or_none(ray, x)
            # Slowly decaying terms may cancel between residue classes.
            slow = len(found) == 1 and isinstance(x, Tail) and x.growth() == (ONE, -1)
            if limit is None or has_sign(limit, -1, 1) or slow:
                raise Undefined("the series diverges")
        rests = [_rest(ray.horizon, x) for x in entries(ray.value)]
        tail = stack([rest() for rest in rests]).reshape(np.shape(ray.value))[()]
        parts += [*map(summand, ray.early()), tail]
    return total(scope, term.sort, parts)


def _vanishes(ratio: Value) -> bool:
    """Whether the powers of a scalar or a matrix certainly tend to 0."""
    if not isinstance(ratio, np.ndarray):
        return has_sign(absolute(ratio) - 1, -1) is True
    for _ in range(6):
        if has_sign(arrays.matrix_norm(ratio) - 1, -1):
            return True
        ratio = arrays.matrix_power(ratio, 2)
    return False


def _rest(horizon: Horizon, x: Number) -> Callable[[], Number]:
    """The sum from the horizon on, to be called once the horizon has stopped moving."""
    if isinstance(x, Between):
        horizon.start = max(horizon.start, _TERMS_WITHOUT_CLOSED_FORM)
        low, high = _rest(horizon, x.low), _rest(horizon, x.high)
        return lambda: ball(low()).union(ball(high()))
    if (modes := modes_of(x, horizon)) is not None:
        if not all(base < 1 for base, _ in modes):
            raise Undecided("a series may diverge")
        return lambda: -value_at(antidifference(modes), fmpq(horizon.start))
    # Its ratio to a sequence of known sum stays between the ratio's first value and its limit.
    base, j = (1 + 3 * x.growth()[0]) / 4, horizon.variable()
    ratio = x * (power(base, -j) if base < 1 else j * (j - 1))
    start = fmpq(max(horizon.start, _TERMS))
    first = last = ratio
    if isinstance(ratio, Tail):
        first = value_at(ratio.above, start) * reciprocal(value_at(ratio.below, start))
        last = ratio.limit()
    if last is None or not has_sign((ratio - first) * (ratio - last), -1, 0):
        raise Undecided("the tail of a series could not be bounded")
    horizon.start = max(horizon.start, int(start))

    def rest() -> Number:
        stop = fmpq(horizon.start)
        known = power(base, stop) / (1 - base) if base < 1 else 1 / (stop - 1)
        return ball(first * known).union(ball(last * known))

    return rest
