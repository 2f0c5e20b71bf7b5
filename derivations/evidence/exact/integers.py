"""Sums and limits over the integers, from finitely many values and a closed-form tail."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np
from flint import fmpq

from ...terms import App, Sort, Term, ops
from .arrays import Value, entries, entrywise, every, stack
from .numbers import (
    ONE,
    ZERO,
    Number,
    Truth,
    Undecided,
    Undefined,
    Varying,
    has_sign,
    larger,
    minus,
    signs,
    tidy,
    whole,
)
from .tails import Between, Horizon, Periodic, Tail, antidifference, modes_of, value_at
from .valuation import Valuation, meaning

_MAX_PERIOD = 12
_SHORT_SUM = 500  # a longer sum tries for a closed form first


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


def rays(
    scope: Valuation, function: Callable[[Number], Value], origin: int = 0, direction: int = 1
) -> list[Ray]:
    """The function on all the integers from the origin onwards, upwards or downwards."""
    period = 1
    while period <= _MAX_PERIOD:
        try:
            found = []
            for offset in range(period):
                ray = Ray(
                    origin + direction * offset, direction * period, Horizon(scope.spend), None
                )
                value = function(ray.index(ray.horizon.variable()))
                found.append(Ray(ray.origin, ray.step, ray.horizon, value))
            return found
        except Periodic as needed:
            period *= needed.period
    raise Undecided("a sequence has no known closed form")


def total(scope: Valuation, sort: Sort, values: list[Value]) -> Value:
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
def _sum(scope: Valuation, term: App) -> Value:
    first, last = map(scope.value, term.args[:2])
    summand = partial(scope.at, term.args[2])
    if has_sign(last - first, -1):
        return total(scope, term.sort, [])
    if isinstance(last, Varying) or whole(last - first) > _SHORT_SUM:
        try:
            return total(scope, term.sort, _closed_sum(scope, summand, whole(first), last))
        except (Undecided, Undefined):  # the summand need not be defined past the end
            pass
    indices = range(whole(first), whole(last) + 1)
    scope.spend(indices.stop - indices.start)
    return total(scope, term.sort, [summand(fmpq(index)) for index in indices])


def _closed_sum(
    scope: Valuation, summand: Callable[[Number], Value], first: int, last: Number
) -> list[Value]:
    parts = []
    for ray in rays(scope, summand, first):
        steps = (last - ray.origin) * fmpq(1, ray.step)
        stop = steps.floor() + ONE
        if not has_sign(stop - ray.horizon.start, 0, 1):
            raise Undecided("the sum ends before its closed form begins")
        parts += [*map(summand, ray.early()), entrywise(partial(_between, ray, stop), ray.value)]
    return parts


def limit_or_none(ray: Ray, x: Number) -> Number | None:
    """The limit of an entry of the ray's value, or None if it grows without bound."""
    if isinstance(x, Varying) and getattr(x, "horizon", None) is not ray.horizon:
        raise Undecided("two quantified variables meet")
    if isinstance(x, Between):
        low, high = limit_or_none(ray, x.low), limit_or_none(ray, x.high)
        if (low is None and has_sign(x.low, 1)) or (high is None and has_sign(x.high, -1)):
            return None
        if low is None or high is None or not has_sign(minus(low, high), 0):
            raise Undecided("a sequence may have no limit")
        return low
    return x.limit() if isinstance(x, Tail) else x


def _limits(scope: Valuation, sequence: Term) -> list[list[Number | None]]:
    """For each residue class, the limit of each entry."""
    found = rays(scope, partial(scope.at, sequence))
    return [[limit_or_none(ray, x) for x in entries(ray.value)] for ray in found]


def _all_equal(limits: list[list[Number | None]], target: list[Number | None]) -> Truth:
    pairs = [pair for row in limits for pair in zip(row, target, strict=True)]
    return every([x is not None and y is not None and has_sign(minus(x, y), 0) for x, y in pairs])


@meaning(ops.LIMIT)
def _limit_of(scope: Valuation, term: App) -> Value:
    limits = _limits(scope, term.args[0])
    converges = _all_equal(limits, limits[0])
    if not converges:
        raise (
            Undecided("it may have no limit") if converges is None else Undefined("it has no limit")
        )
    return stack(limits[0]).reshape(scope.shape(term.sort))[()]


@meaning(ops.TENDS)
def _tends(scope: Valuation, term: App) -> Truth:
    return _all_equal(_limits(scope, term.args[0]), entries(scope.value(term.args[1])))


@meaning(ops.LIMSUP)
def _limsup(scope: Valuation, term: App) -> Value:
    found, highest = rays(scope, partial(scope.at, term.args[0])), []
    for column in zip(*(entries(ray.value) for ray in found), strict=True):
        limits = [limit_or_none(ray, x) for ray, x in zip(found, column, strict=True)]
        finite = [limit for limit in limits if limit is not None]
        unbounded = [x for x, limit in zip(column, limits, strict=True) if limit is None]
        if not finite or any(signs(x) == {1} for x in unbounded):
            raise Undefined("the sequence grows without bound")
        highest.append(reduce(larger, finite))
    return stack(highest).reshape(scope.shape(term.sort))[()]
