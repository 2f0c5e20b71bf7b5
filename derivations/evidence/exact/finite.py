"""The meanings of the operations that need no infinite process."""

import operator
from collections.abc import Callable
from functools import reduce

import numpy as np
from flint import fmpq

from ...terms import App, Op, Term, analysis, linear, mdp, ops
from ...terms.build import all_of
from . import arrays, numbers
from .arrays import Value, entries, entrywise, every, largest, negation, stack
from .numbers import ONE, ZERO, Number, Truth, Undecided, Undefined, has_sign, minus, require, whole
from .tails import Tail, between
from .valuation import MEANINGS, Valuation, meaning, unfold

_SIGNS = {ops.EQ: (0,), ops.LE: (-1, 0), ops.LT: (-1,), ops.GE: (0, 1), ops.GT: (1,)}


def _log_base(base: Number, x: Number) -> Number:
    ratio = numbers.log(x) * numbers.reciprocal(numbers.log(base))
    nearest = numbers.ball(ratio).unique_fmpz()
    if nearest is not None and has_sign(numbers.power(base, fmpq(nearest)) - x, 0):
        return fmpq(nearest)
    return ratio


def policy_matrix(policy: Value) -> Value:
    states = len(policy)
    return (arrays.identity(states)[:, :, None] * policy).reshape(states, -1)


def _q_value(P: Value, r: Value, gamma: Number, policy: Value) -> Value:
    """By a system over states, which has the same determinant as the one over pairs."""
    discounted, averaging = P * stack([gamma]), policy_matrix(policy)
    resolvent = arrays.inverse(arrays.identity(len(policy)) - averaging @ discounted)
    return r + discounted @ (resolvent @ (averaging @ r))


_ENTRYWISE: dict[Op, Callable[..., Number]] = {
    ops.ADD: operator.add,
    ops.SUB: minus,
    ops.NEG: operator.neg,
    ops.MUL: operator.mul,
    ops.DIV: lambda x, y: x * numbers.reciprocal(y),
    ops.ABS: numbers.absolute,
    ops.MAX: numbers.larger,
    ops.MIN: numbers.smaller,
    ops.SQRT: numbers.sqrt,
    ops.POW: numbers.power,
    ops.EXP: numbers.exp,
    ops.LOG: numbers.log,
    ops.FLOOR: numbers.floor,
    ops.CEIL: lambda x: -numbers.floor(-x),
}
_OF_VALUES: dict[Op, Callable[..., Value]] = {
    ops.TRUE: lambda: True,
    ops.FALSE: lambda: False,
    ops.NOT: negation,
    ops.IFF: lambda p, q: None if None in (p, q) else p == q,
    ops.DELTA: lambda i, j: ONE if i == j else ZERO,
    ops.SUM_OVER: lambda table: table.sum(0),
    ops.MAX_OVER: largest,
    # These definitions choose something, so unfolding them gives no value.
    linear.INVERTIBLE: arrays.invertible,
    linear.INVERSE: arrays.inverse,
    # These give what their bodies give, faster or more often exactly.
    **dict.fromkeys((linear.MAT_VEC, linear.VEC_MAT, linear.MAT_MAT, linear.DOT), operator.matmul),
    linear.NORM_INF: lambda vector: largest(entrywise(numbers.absolute, vector)),
    linear.MATRIX_NORM: arrays.matrix_norm,
    mdp.POLICY_MATRIX: policy_matrix,
    mdp.Q_VALUE: _q_value,
    analysis.LOG_BASE: _log_base,
}


@meaning(*_ENTRYWISE)
def _arithmetic(scope: Valuation, term: App) -> Value:
    values = list(map(scope.value, term.args))
    if term.op is ops.POW and (root := unfold(term.args[0])).op is ops.SQRT:
        half = values[1] * fmpq(1, 2)
        if type(half) is fmpq and half.q == 1:  # a squared 2-norm is rational
            return numbers.power(scope.value(root.args[0]), half)
    return entrywise(_ENTRYWISE[term.op], *values)


@meaning(*_OF_VALUES)
def _of_values(scope: Valuation, term: App) -> Value:
    return _OF_VALUES[term.op](*map(scope.value, term.args))


@meaning(ops.AND, ops.OR, ops.IMPLIES)
def _connective(scope: Valuation, term: App) -> Truth:
    """From left to right, while the outcome is open: a later part need be defined only then."""
    decisive, unsure = term.op is not ops.AND, False
    for position, part in enumerate(term.args):
        try:
            truth = scope.value(part)
        except Undefined as error:
            if unsure:
                raise Undecided("an undefined part may not matter") from error
            raise
        if term.op is ops.IMPLIES and position == 0:
            truth = negation(truth)
        if truth is decisive:
            return decisive
        unsure = unsure or truth is None
    return None if unsure else not decisive


@meaning(*ops.RELATIONS)
def _relation(scope: Valuation, term: App) -> Truth:
    left, right = map(scope.value, term.args)
    sort, truth = term.args[0].sort, None
    if sort.shape is not None:
        wanted = _SIGNS.get(term.op, (0,))
        truth = every([has_sign(x, *wanted) for x in entries(entrywise(minus, left, right))])
    elif sort.is_index:
        truth = left == right
    elif left is right:
        truth = True
    return negation(truth) if term.op is ops.NE else truth


def _natural(count: Number, complaint: str) -> Number:
    require(has_sign(count, 0, 1), complaint)
    return count


@meaning(ops.APPLY)
def _apply(scope: Valuation, term: App) -> Value:
    function, argument = map(scope.value, term.args)
    if term.args[0].sort.is_sequence:
        _natural(argument, "its index is negative")
    return function[argument] if isinstance(function, np.ndarray) else function(argument)


@meaning(ops.PAIR)
def _pair(scope: Valuation, term: App) -> int:
    first, second = map(scope.value, term.args)
    return first * scope.size(term.args[1].sort) + second


@meaning(ops.FIRST, ops.SECOND)
def _component(scope: Valuation, term: App) -> int:
    (pair,) = term.args
    return divmod(scope.value(pair), scope.size(pair.sort.parts[1]))[term.op is ops.SECOND]


MEANINGS[ops.SIZE] = lambda scope, term: fmpq(scope.size(term.over[0]))
MEANINGS[linear.IDENTITY] = lambda scope, term: arrays.identity(scope.size(term.over[0]))


@meaning(ops.FILL)
def _fill(scope: Valuation, term: App) -> Value:
    return np.full(scope.shape(term.sort), stack([scope.value(term.args[0])]))


@meaning(ops.MATRIX_POWER)
def _matrix_power(scope: Valuation, term: App) -> Value:
    matrix, count = map(scope.value, term.args)
    if isinstance(_natural(count, "its exponent is negative"), Tail):
        return _high_power(matrix, count)
    times = whole(count)
    scope.spend(len(matrix) ** 3 * times.bit_length() // 4)
    return arrays.matrix_power(matrix, times)


def _high_power(matrix: Value, count: Tail) -> Value:
    """No entry exceeds the norm's power; if none is negative, none is below the diagonal's."""
    if not all(type(entry) is fmpq for entry in entries(matrix)):
        raise Undecided("a matrix power has no closed form")
    high, positive = numbers.power(arrays.matrix_norm(matrix), count), min(entries(matrix)) >= 0
    result = np.full(matrix.shape, stack([ZERO]))
    for i, j in np.ndindex(matrix.shape):
        low = -high if not positive else numbers.power(matrix[i, i], count) if i == j else ZERO
        result[i, j] = between(count.horizon, [low, high])
    return result


@meaning(ops.ITERATE)
def _iterate(scope: Valuation, term: App) -> Value:
    step, count = map(scope.value, term.args)
    if isinstance(_natural(count, "its exponent is negative"), Tail):
        return _high_iterate(scope, term.args[0], count)
    times = whole(count)

    def iterated(start: Value) -> Value:
        scope.spend(times)
        return reduce(lambda vector, _: step(vector), range(times), start)

    return iterated


def _high_iterate(scope: Valuation, step: Term, count: Tail) -> Value:
    """A Bellman operator is a contraction by γ, so its iterates close in on its fixed point."""
    if step.op not in mdp.FIXED_POINTS:
        raise Undecided("an iterate has no closed form")
    P, _, gamma, *policy = step.args
    contracts = all_of(*map(linear.STOCHASTIC, (P, *policy)), gamma >= 0, gamma < 1)
    if not scope.value(contracts):
        raise Undecided("an operator may not be a contraction")
    fixed = scope.value(mdp.FIXED_POINTS[step.op](*step.args))
    shrinking = numbers.power(scope.value(gamma), count)

    def iterated(start: Value) -> Value:
        if not all(type(x) is fmpq for x in entries(start - fixed)):
            raise Undecided("an iterate has no closed form")
        radius = shrinking * max(map(abs, start - fixed))
        return stack([between(count.horizon, [x - radius, x + radius]) for x in fixed])

    return iterated


@meaning(ops.PRODUCT_RANGE)
def _product(scope: Valuation, term: App) -> Number:
    first, last = (whole(scope.value(end)) for end in term.args[:2])
    scope.spend(max(0, last - first))
    factors = (scope.at(term.args[2], fmpq(index)) for index in range(first, last + 1))
    return reduce(lambda x, y: numbers.tidy(x * y), factors, ONE)


@meaning(mdp.Q_STAR)
def _q_star(scope: Valuation, term: App) -> Value:
    P, r, gamma = map(scope.value, term.args)
    return arrays.optimal_values(P, r, gamma, scope.spend)
