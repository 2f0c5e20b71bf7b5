"""Quantifiers and extrema: over index sets, the integers, samples, and stochastic matrices."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import product
from math import prod

import numpy as np
from flint import arb, fmpq

from ...terms import App, Sort, Term, Var, analysis, linear, mdp, ops
from ...terms.sorts import INTEGER, SAMPLE
from . import arrays
from .arrays import Value, entries, entrywise, every, largest, negation, stack
from .integers import limit_or_none, rays
from .numbers import (
    ZERO,
    Number,
    Truth,
    Undecided,
    Undefined,
    ball,
    has_sign,
    larger,
    minus,
    require,
    signs,
)
from .probability import outcomes
from .simplex import Ratio, Simplices
from .valuation import Valuation, meaning, unbind

_WITNESSES = [fmpq(twice, 2) for twice in (0, 2, -2, 4, 1, -4, 6, 20)]


@meaning(ops.FORALL, ops.EXISTS)
def _quantifier(scope: Valuation, term: App) -> Truth:
    (predicate,) = term.args
    if term.op is ops.FORALL:
        return _everywhere(scope, predicate, lambda truth: truth)
    return negation(_everywhere(scope, predicate, negation))


def _everywhere(scope: Valuation, predicate: Term, test: Callable[[Truth], Truth]) -> Truth:
    sort, (variable, body) = predicate.sort.domain, unbind(predicate)

    def holds(value: Value) -> Truth:
        return test(scope.at(predicate, value))

    if variable not in body.free:
        return test(scope.value(body))
    if sort.is_index:
        scope.spend(scope.size(sort))
        return every([holds(index) for index in range(scope.size(sort))])
    if sort == SAMPLE:
        return every([test(truth) for _, truth in outcomes(scope, predicate)])
    witnesses = _constants(scope, sort)
    try:
        if sort == INTEGER:
            found = rays(scope, holds) + rays(scope, holds, -1, -1)
            return every([t for ray in found for t in (ray.value, *map(holds, ray.early()))])
        # Outside its guard an implication is true, and a conjunction false.
        guarded = body.op is (ops.IMPLIES if test(True) else ops.AND)
        if guarded and (supports := _supports(scope, variable, body.args[0])):
            witnesses = _corners(scope, supports, sort)
            if (truth := holds(_generic(scope, supports, sort))) is not None:
                return truth
    except Undecided:
        pass
    refuted = any(holds(witness) is False for witness in witnesses)
    scope.require_defined(predicate)
    return False if refuted else None


def _constants(scope: Valuation, sort: Sort) -> Iterator[Value]:
    for number in _WITNESSES if sort.shape is not None else ():
        if sort != INTEGER or number.q == 1:
            yield np.full(scope.shape(sort), stack([number])) if sort.is_array else number


def _supports(scope: Valuation, variable: Var, guard: Term) -> list[list[int]] | None:
    """If the guard says just that the variable's rows are distributions: on which columns."""
    if guard.args[:1] != (variable,):
        return None
    if guard.op in (linear.STOCHASTIC, linear.DISTRIBUTION):
        *rows, columns = scope.shape(variable.sort)
        return [list(range(columns))] * prod(rows)
    if guard.op is mdp.GREEDY and variable not in guard.args[1].free:
        table = scope.value(guard.args[1]).reshape(scope.shape(variable.sort))
        ties = [[has_sign(minus(x, largest(row)), 0) for x in row] for row in table]
        if not any(None in row for row in ties):
            return [[column for column, tied in enumerate(row) if tied] for row in ties]
    return None


def _generic(scope: Valuation, supports: list[list[int]], sort: Sort) -> Value:
    shape = scope.shape(sort)
    return stack(Simplices(supports, shape[-1], scope.spend).matrix).reshape(shape)


def _corners(scope: Valuation, supports: list[list[int]], sort: Sort) -> Iterator[Value]:
    shape = scope.shape(sort)
    for columns in product(*supports):
        yield arrays.identity(shape[-1])[list(columns)].reshape(shape)


@meaning(ops.CHOOSE)
def _choose(scope: Valuation, term: App) -> Value:
    require(scope.value(ops.EXISTS(term.args[0])), "nothing has the property")
    if term.sort.is_index:
        truths = [scope.at(term.args[0], index) for index in range(scope.size(term.sort))]
        if truths.count(False) == len(truths) - 1:
            return truths.index(True)
    raise Undecided("a choice is unspecified")


@meaning(ops.SUPREMUM, ops.MAXIMUM, ops.INFIMUM, ops.MINIMUM)
def _extremum(scope: Valuation, term: App) -> Value:
    where, function = term.args
    upwards, sort = term.op in (ops.SUPREMUM, ops.MAXIMUM), where.sort.domain

    def height(point: Value) -> Value:
        """None where the condition fails."""
        admitted = scope.at(where, point)
        if admitted is None:
            raise Undecided("the range of an extremum is not known")
        if not admitted:
            return None
        return scope.at(function, point) if upwards else -scope.at(function, point)

    variable, condition = unbind(where)
    approached: list[Value] = []
    if sort.is_index:
        scope.spend(scope.size(sort))
        reached = list(map(height, range(scope.size(sort))))
    elif sort == INTEGER:
        reached, approached = _over_integers(scope, height)
    elif supports := _supports(scope, variable, condition):
        # The function is continuous on a compact set, so the top is reached.
        ceiling = height(_generic(scope, supports, sort))
        corners = reduce(partial(entrywise, larger), map(height, _corners(scope, supports, sort)))
        reached = [entrywise(_up_to, corners, ceiling)]
    else:
        raise Undecided(f"extrema over a {sort} are not computed")
    reached = [value for value in reached if value is not None]
    require(bool(reached), "it ranges over nothing")
    top = reduce(partial(entrywise, larger), reached)
    for limit in approached:
        if term.op in (ops.MAXIMUM, ops.MINIMUM):
            attained = every([has_sign(gap, 0, 1) for gap in entries(entrywise(minus, top, limit))])
            require(attained, "the extremum is approached but never reached")
        top = entrywise(larger, top, limit)
    return top if upwards else -top


@meaning(analysis.HAS_SUPREMUM, analysis.HAS_MAXIMUM)
def _has_extremum(scope: Valuation, term: App) -> Truth:
    extremum = (ops.MAXIMUM if term.op is analysis.HAS_MAXIMUM else ops.SUPREMUM)(*term.args)
    try:
        scope.value(extremum)
    except Undefined as error:
        if error.args[1] == extremum:
            return False
        raise
    return True


def _up_to(reached: Number, everywhere: Number) -> Number:
    """The maximum of a function, from a value that it reaches and its value as a stand-in."""
    if type(reached) not in (fmpq, arb):
        raise Undecided("two quantified variables meet")
    if has_sign(minus(everywhere, reached), -1, 0):
        return reached
    high = everywhere.bounds[1] if isinstance(everywhere, Ratio) else ball(everywhere).upper()
    return arb(reached).union(arb(high))


def _over_integers(
    scope: Valuation, height: Callable[[Number], Value]
) -> tuple[list[Value], list[Value]]:
    """Values that are reached, and bounds that are approached. Tails are monotone in the end."""
    reached, approached = [], []
    for ray in rays(scope, height) + rays(scope, height, -1, -1):
        if ray.value is not None:
            following = height(ray.index(ray.horizon.variable() + 1))
            rises = [
                signs(minus(y, x))
                for x, y in zip(*map(entries, (ray.value, following)), strict=True)
            ]
            if any(len(possible) > 1 for possible in rises):
                raise Undecided("a sequence may not be monotone")
            limits = [limit_or_none(ray, x) for x in entries(ray.value)]
            if any(x is None and rise == {1} for x, rise in zip(limits, rises, strict=True)):
                raise Undefined("the sequence grows without bound")
            reached.append(height(ray.index(ZERO + ray.horizon.start)))
            tops = [
                limit if rise == {1} else first
                for limit, first, rise in zip(limits, entries(reached[-1]), rises, strict=True)
            ]
            approached.append(stack(tops).reshape(np.shape(ray.value))[()])
        reached += map(height, ray.early())
    return reached, approached
