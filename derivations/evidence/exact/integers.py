"""Sums, limits and extrema over the integers, from finitely many values and a closed-form tail."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np
from flint import arb, fmpq

from ...terms import App, Sort, Term, ops
from . import arrays
from .arrays import Value, entries, entrywise, every, largest, stack
from .geometric import closed_form
from .numbers import (
    ONE,
    ZERO,
    Number,
    Truth,
    Undecided,
    Undefined,
    Varying,
    absolute,
    ball,
    has_sign,
    larger,
    minus,
    power,
    signs,
    tidy,
    whole,
)
from .scope import Scope, meaning
from .tails import Horizon, Periodic, Tail, antidifference, modes_of, value_at

_MAX_PERIOD = 12
_SHORT_SUM = 500  # a longer sum tries for a closed form first
_TERMS_BEFORE_BOUND = 400


@dataclass(frozen=True)
class Ray:
    """A function on one residue class: `value` is it at `index(j)`, for j past the horizon."""

    origin: int
    step: int
    horizon: Horizon
    value: Value

    def index(self, j: Number) -> Number:
        return j * fmpq(self.step) + fmpq(self.origin)

    def early(self) -> list[fmpq]:
        return [self.index(fmpq(j)) for j in range(self.horizon.start)]


def rays(function: Callable[[Number], Value], origin: int = 0, direction: int = 1) -> list[Ray]:
    """The function on all the integers from the origin onwards, upwards or downwards."""
    period = 1
    while period <= _MAX_PERIOD:
        try:
            found = []
            for offset in range(period):
                ray = Ray(origin + direction * offset, direction * period, Horizon(), None)
                value = function(ray.index(ray.horizon.variable()))
                found.append(Ray(ray.origin, ray.step, ray.horizon, value))
            return found
        except Periodic as needed:
            period *= needed.period
    raise Undecided("a sequence has no known closed form")


def _total(scope: Scope, sort: Sort, values: list[Value]) -> Value:
    zero = np.full(scope.shape(sort), stack([ZERO])) if sort.is_array else ZERO
    return reduce(partial(entrywise, lambda x, y: tidy(x + y)), values, zero)


def _between(ray: Ray, stop: Number, x: Number) -> Number:
    """The sum of an entry of the ray's value, for j from the horizon to just before `stop`."""
    modes = modes_of(x, ray.horizon)
    if modes is None:
        raise Undecided("a sum has no known closed form")
    primitive = antidifference(modes)
    return value_at(primitive, stop) - value_at(primitive, fmpq(ray.horizon.start))


@meaning(ops.SUM_RANGE)
def _sum(scope: Scope, term: App) -> Value:
    first, last = map(scope.value, term.args[:2])
    summand = partial(scope.at, term.args[2])
    if has_sign(last - first, -1):
        return _total(scope, term.sort, [])
    if isinstance(last, Varying) or whole(last - first) > _SHORT_SUM:
        try:
            return _total(scope, term.sort, _closed_sum(summand, whole(first), last))
        except (Undecided, Undefined):  # the summand need not be defined past the end
            pass
    indices = range(whole(first), whole(last) + 1)
    scope.spend(indices.stop - indices.start)
    return _total(scope, term.sort, [summand(fmpq(index)) for index in indices])


def _closed_sum(summand: Callable[[Number], Value], first: int, last: Number) -> list[Value]:
    parts = []
    for ray in rays(summand, first):
        steps = (last - ray.origin) * fmpq(1, ray.step)
        stop = steps.floor() + ONE
        if not has_sign(stop - ray.horizon.start, 0, 1):
            raise Undecided("the sum ends before its closed form begins")
        parts += [*map(summand, ray.early()), entrywise(partial(_between, ray, stop), ray.value)]
    return parts


def _vanishes(ratio: Value) -> bool:
    """Whether the powers of a scalar or a matrix certainly tend to 0."""
    if not isinstance(ratio, np.ndarray):
        return has_sign(absolute(ratio) - 1, -1) is True
    for _ in range(6):
        if has_sign(largest(entrywise(absolute, ratio).sum(1)) - 1, -1):
            return True
        ratio = arrays.matrix_power(ratio, 2)
    return False


@meaning(ops.SERIES)
def _series(scope: Scope, term: App) -> Value:
    first, summand = scope.value(term.args[0]), partial(scope.at, term.args[1])
    summand(first)
    if closed := closed_form(*term.args):
        try:
            if all(_vanishes(scope.unchecked(ratio)) for ratio in closed[1]):
                return scope.unchecked(closed[0])
        except Undecided:
            pass
    found, parts = rays(summand, whole(first)), []
    for ray in found:
        # Terms that do not tend to 0 settle it; a slow decay may cancel between residue classes.
        if any(has_sign(_limit(ray, x), -1, 1) for x in entries(ray.value)):
            raise Undefined("the series diverges")
        rest = [_bounded_rest(ray, x, alone=len(found) == 1) for x in entries(ray.value)]
        tail = stack([at_horizon() for at_horizon in rest]).reshape(np.shape(ray.value))[()]
        parts += [*map(summand, ray.early()), tail]
    return _total(scope, term.sort, parts)


def _bounded_rest(ray: Ray, x: Number, alone: bool) -> Callable[[], Number]:
    """The sum of an entry from the horizon on, to be called once the horizon has stopped moving."""
    horizon, j = ray.horizon, ray.horizon.variable()
    if (modes := modes_of(x, horizon)) is not None:
        if not all(base < 1 for base, _ in modes):
            raise Undecided("a series may diverge")
        return lambda: -value_at(antidifference(modes), fmpq(horizon.start))
    base, degree = x.growth()
    if base == 1 and degree == -1:
        raise Undefined("the series diverges") if alone else Undecided("a series may diverge")
    # Compare it with a sequence of known sum that decays no faster.
    horizon.start = max(horizon.start, _TERMS_BEFORE_BOUND)
    ratio = (1 + 3 * base) / 4
    model = power(ratio, j) if base < 1 else (j * (j - 1)).reciprocal()
    scale = absolute(
        value_at(x.above, fmpq(horizon.start)) / value_at(x.below, fmpq(horizon.start))
    )
    factor = 2 * scale * (power(ratio, -fmpq(horizon.start)) if base < 1 else horizon.start**2)
    if not has_sign(model * factor - absolute(x), 1):
        raise Undecided("the tail of a series could not be bounded")

    def rest() -> Number:
        start = fmpq(horizon.start)
        known = power(ratio, start) / (1 - ratio) if base < 1 else 1 / (start - 1)
        return arb(0).union(ball(min(signs(x)) * factor * known))

    return rest


def _limit(ray: Ray, x: Number) -> Number:
    found = limit_or_none(ray, x)
    if found is None:
        raise Undefined("the sequence grows without bound")
    return found


def limit_or_none(ray: Ray, x: Number) -> Number | None:
    """The limit of an entry of the ray's value, or None if it grows without bound."""
    if isinstance(x, Varying) and not (isinstance(x, Tail) and x.horizon is ray.horizon):
        raise Undecided("two quantified variables meet")
    return x.limit() if isinstance(x, Tail) else x


def _limits(scope: Scope, sequence: Term) -> list[list[Number | None]]:
    """For each residue class, the limit of each entry."""
    found = rays(partial(scope.at, sequence))
    return [[limit_or_none(ray, x) for x in entries(ray.value)] for ray in found]


def _all_equal(limits: list[list[Number | None]], target: list[Number | None]) -> Truth:
    pairs = [pair for row in limits for pair in zip(row, target, strict=True)]
    return every([x is not None and y is not None and has_sign(minus(x, y), 0) for x, y in pairs])


@meaning(ops.LIMIT)
def _limit_of(scope: Scope, term: App) -> Value:
    limits = _limits(scope, term.args[0])
    converges = _all_equal(limits, limits[0])
    if not converges:
        raise (
            Undecided("it may have no limit") if converges is None else Undefined("it has no limit")
        )
    return stack(limits[0]).reshape(scope.shape(term.sort))[()]


@meaning(ops.TENDS)
def _tends(scope: Scope, term: App) -> Truth:
    return _all_equal(_limits(scope, term.args[0]), entries(scope.value(term.args[1])))


@meaning(ops.LIMSUP)
def _limsup(scope: Scope, term: App) -> Value:
    found, highest = rays(partial(scope.at, term.args[0])), []
    for column in zip(*(entries(ray.value) for ray in found), strict=True):
        limits = [limit_or_none(ray, x) for ray, x in zip(found, column, strict=True)]
        finite = [limit for limit in limits if limit is not None]
        unbounded = [x for x, limit in zip(column, limits, strict=True) if limit is None]
        if not finite or any(signs(x) == {1} for x in unbounded):
            raise Undefined("the sequence grows without bound")
        highest.append(reduce(larger, finite))
    return stack(highest).reshape(scope.shape(term.sort))[()]
