"""Arithmetic, linear algebra, relations and connectives on a batch."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, reduce

import numpy as np

from numeric_check import MDP, policy_iteration

from ...terms import App, Definition, Lam, Op, Term, linear, mdp, open_with, ops
from ...terms.build import sides_in_order
from ...theories.features import DEFINITE, SEMIDEFINITE
from ..exact.valuation import unbind, unfold
from .frame import MEANINGS, TIE, Frame, Rows, Unsupported, flat, lifted, meaning

_open_with = lru_cache(maxsize=4096)(open_with)
LONG_RUN = 48  # the position at which a sequence is taken to have settled
_SINGULAR = 1e13
_NEAR_WHOLE = 1e-13


def _floor(x: Rows) -> Rows:
    return np.floor(x + _NEAR_WHOLE * np.minimum(abs(x), 1e9))


def _inverse(matrices: Rows) -> Rows:
    with suppress(np.linalg.LinAlgError):
        inverses = np.linalg.inv(matrices)
        inverses[flat(abs(inverses)).max(1) * flat(abs(matrices)).max(1) > _SINGULAR] = np.nan
        return inverses
    singular = lifted(~(abs(np.linalg.det(matrices)) > 0), matrices)
    return np.where(
        singular, np.nan, _inverse(np.where(singular, np.eye(len(matrices[0])), matrices))
    )


def _stochastic(rows: Rows) -> Rows:
    error = np.maximum(flat(abs(rows.sum(-1) - 1)).max(1), flat(-rows).max(1))
    return np.where(error <= 1e-12, -1.0, error / (1 + error))


def _definiteness(matrices: Rows, strict: bool) -> Rows:
    sound = np.isfinite(flat(matrices)).all(1)
    matrices = np.where(lifted(sound, matrices), matrices, 0)
    scale = flat(abs(matrices)).max(1) + 1e-300
    skew = flat(abs(matrices - matrices.swapaxes(1, 2))).max(1) / scale
    lowest = np.linalg.eigvalsh(matrices)[:, 0] / scale
    gap = np.where(abs(lowest) <= 1e-11, 2 * TIE if strict else -TIE, -np.tanh(lowest))
    return np.where(sound, np.where(skew > 1e-9, np.tanh(skew), gap), np.nan)


def _policy_matrix(policy: Rows) -> Rows:
    count, states, _ = policy.shape
    return (np.eye(states)[:, :, None] * policy[:, None]).reshape(count, states, -1)


def _q_value(P: Rows, r: Rows, gamma: Rows, policy: Rows) -> Rows:
    discounted, averaging = P * gamma[:, None, None], _policy_matrix(policy)
    resolvent = _inverse(np.eye(P.shape[2]) - averaging @ discounted)
    return r + (discounted @ (resolvent @ (averaging @ r[..., None])))[..., 0]


def _either(left: Rows, right: Rows) -> Rows:
    """Where one is true the other plays no part, and need not be defined."""
    fallback = np.where(left <= TIE, right, np.minimum(left, right))
    return np.where(left < 0, np.fmin(left, right), np.where(np.isnan(left), left, fallback))


def worst(gaps: Rows) -> Rows:
    """The gap of a conjunction along the second axis. A tie that holds does not hide the rest."""
    highest = np.where(gaps == -TIE, -np.inf, gaps).max(1)
    return np.where(highest == -np.inf, -TIE, highest)


def _both(left: Rows, right: Rows) -> Rows:
    return np.where(left > 0, np.fmax(left, right), worst(np.stack([left, right], 1)))


ON_FLOATS: dict[Op, Callable[..., Rows]] = {
    ops.ADD: np.add,
    ops.SUB: np.subtract,
    ops.NEG: np.negative,
    ops.MUL: lambda x, y: lifted(x, y) * lifted(y, x),
    ops.DIV: lambda x, y: x / lifted(np.where(y == 0, np.nan, y), x),
    ops.ABS: np.abs,
    ops.MAX: np.maximum,
    ops.MIN: np.minimum,
    ops.SQRT: np.sqrt,
    ops.POW: lambda x, y: np.where((x == 0) & (y < 0) | np.isnan(x + y), np.nan, x**y),
    ops.EXP: np.exp,
    ops.LOG: lambda x: np.log(np.where(x > 0, x, np.nan)),
    ops.FLOOR: _floor,
    ops.CEIL: lambda x: -_floor(-x),
}
_OF_VALUES: dict[Op, Callable[..., Rows]] = ON_FLOATS | {
    ops.DELTA: lambda i, j: (i == j) * 1.0,
    ops.SUM_OVER: lambda table: table.sum(1),
    ops.MAX_OVER: lambda table: table.max(1),
    ops.NOT: np.negative,
    ops.AND: lambda *gaps: reduce(_both, gaps),
    ops.OR: lambda *gaps: reduce(_either, gaps),
    ops.IMPLIES: lambda p, q: np.where(p > 0, -np.maximum(p, 1), q + 0 * p),
    ops.IFF: lambda p, q: -np.sign(p) * np.sign(q) * np.minimum(abs(p), abs(q)),
    linear.MAT_VEC: lambda M, v: np.einsum("bij,bj->bi", M, v),
    linear.VEC_MAT: lambda u, M: np.einsum("bi,bij->bj", u, M),
    linear.MAT_MAT: np.matmul,
    linear.DOT: lambda u, v: np.einsum("bi,bi->b", u, v),
    linear.INVERSE: _inverse,
    linear.INVERTIBLE: lambda M: np.where(np.isnan(_inverse(M)[:, 0, 0]), 1.0, -1.0),
    SEMIDEFINITE: lambda M: _definiteness(M, strict=False),
    DEFINITE: lambda M: _definiteness(M, strict=True),
    linear.NORM_INF: lambda v: abs(v).max(1),
    linear.NORM_1: lambda v: abs(v).sum(1),
    linear.NORM_2: lambda v: np.sqrt((v * v).sum(1)),
    linear.MATRIX_NORM: lambda M: abs(M).sum(2).max(1),
    linear.STOCHASTIC: _stochastic,
    linear.DISTRIBUTION: _stochastic,
    mdp.POLICY_MATRIX: _policy_matrix,
    mdp.Q_VALUE: _q_value,
}


@meaning(*_OF_VALUES)
def _of_values(frame: Frame, term: App) -> Rows:
    return _OF_VALUES[term.op](*map(frame.value, term.args))


MEANINGS[ops.TRUE] = lambda frame, _: np.full(frame.count, -1.0)
MEANINGS[ops.FALSE] = lambda frame, _: np.full(frame.count, 1.0)
MEANINGS[linear.IDENTITY] = lambda frame, term: np.broadcast_to(
    np.eye(frame.size(term.over[0])), frame.shape(term.sort)
)


@meaning(ops.SIZE)
def _size(frame: Frame, term: App) -> Rows:
    return np.full(frame.count, float(frame.size(term.over[0])))


@meaning(ops.FILL)
def _fill(frame: Frame, term: App) -> Rows:
    result = np.empty(frame.shape(term.sort))
    result[...] = lifted(frame.value(term.args[0]), result)
    return result


@meaning(ops.PAIR)
def _pair(frame: Frame, term: App) -> Rows:
    first, second = map(frame.value, term.args)
    return first * frame.size(term.args[1].sort) + second


@meaning(ops.FIRST, ops.SECOND)
def _component(frame: Frame, term: App) -> Rows:
    (pair,) = term.args
    return np.divmod(frame.value(pair), frame.size(pair.sort.parts[1]))[term.op is ops.SECOND]


@meaning(mdp.STATE_MAX)
def _state_max(frame: Frame, term: App) -> Rows:
    return frame.value(term.args[0]).reshape(*frame.shape(term.sort), -1).max(2)


@meaning(mdp.Q_STAR)
def _q_star(frame: Frame, term: App) -> Rows:
    P, r, gamma = map(frame.value, term.args)
    valid = (_stochastic(P) < 0) & (gamma >= 0) & (gamma < 1) & np.isfinite(r).all(1)
    shape, result = (valid.sum(), P.shape[2], r.shape[1] // P.shape[2]), np.full(r.shape, np.nan)
    frame.spend(20_000 + 10 * P.size)
    if valid.any():
        model = MDP(P[valid].reshape(*shape, -1), r[valid].reshape(shape), gamma[valid])
        result[valid] = flat(policy_iteration(model).Q)
    return result


def natural(frame: Frame, counts: Rows, limit: float) -> tuple[Rows, Rows]:
    """Counts as integers within the limit, and 0 or NaN to add for whether they are defined."""
    if counts.min() >= 0 and counts.max() <= limit:
        return counts.astype(np.int64), np.zeros(len(counts))
    if not frame.sampling:
        frame.give_up(counts > limit)
    usable = (counts >= 0) & (frame.sampling | (counts <= limit))
    kept = np.where(usable, np.minimum(counts, limit), 0).astype(np.int64)
    return kept, np.where(counts >= 0, 0.0, np.nan)


@meaning(ops.MATRIX_POWER)
def _matrix_power(frame: Frame, term: App) -> Rows:
    square = frame.value(term.args[0])
    counts, undefined = natural(frame, frame.value(term.args[1]), frame.setting.reach**2)
    result = np.eye(square.shape[1]) + lifted(undefined, square)
    while counts.any():
        result = np.where(lifted(counts % 2 == 1, result), result @ square, result)
        square, counts = square @ square, counts // 2
        frame.spend(2 * square.size)
    return result


@meaning(ops.APPLY)
def _apply(frame: Frame, term: App) -> Rows:
    function, argument = term.args
    if isinstance(function, Lam) or (
        isinstance(function.op, Definition) and not function.sort.is_array
    ):
        return frame.value(_open_with(unfold(function), argument))
    if function.op is ops.ITERATE:
        return _iterate(frame, function.args[0], function.args[1], argument)
    if function.sort == ops.RANDOM_VARIABLE:
        return _draw(frame, function, argument)
    owner = frame.owner(function)
    table = owner.value(function)
    if isinstance(table, Term):
        return frame.value(_open_with(table, argument))
    if not function.sort.is_sequence:
        return table[frame.rows_in(owner), frame.value(argument)]
    if not callable(table):
        raise Unsupported(f"{function} cannot be sampled")
    limit = max(frame.setting.reach, LONG_RUN) if frame.sampling else frame.setting.reach
    positions, undefined = natural(frame, frame.value(argument), limit)
    if not frame.sampling:
        np.maximum.at(frame.setting.furthest, frame.instances, positions)
    values = table(frame.root, frame.instances, positions)
    return values + lifted(undefined, values)


def _iterate(frame: Frame, step: Term, count: Term, start: Term) -> Rows:
    limit = LONG_RUN if frame.sampling else frame.setting.reach
    counts, undefined = natural(frame, frame.value(count), limit)
    values = frame.value(start) + undefined[:, None]
    variable, body = unbind(step)
    for done in range(counts.max()):
        rows = np.flatnonzero(counts > done)
        values[rows] = frame.bind(variable, values[rows], rows).value(body)
    return values


def _draw(frame: Frame, variable: Term, sample: Term) -> Rows:
    """A law is rows of (low value, high value, chance of the high one); a sample is its bits."""
    source = variable.args[0] if variable.op is ops.APPLY else variable
    position = frame.value(variable.args[1]) if variable.op is ops.APPLY else np.zeros(frame.count)
    owner = frame.owner(sample)
    high, known = owner.value(sample).is_high(source, frame.rows_in(owner), position)
    if not frame.sampling:  # a sampled position may be outside the range that matters
        frame.give_up(~known)
    law = frame.value(source)
    return np.where(known, np.where(high, law[:, 1], law[:, 0]), np.nan)


@lru_cache(maxsize=4096)
def _cancelling(relation: Term) -> tuple[tuple[Term, ...], bool]:
    """Terms whose size sets the rounding error, and whether a discount near 1 magnifies it."""
    closed = [
        term for term in relation.subterms() if not term.loose and term.sort.shape is not None
    ]
    operands = [
        operand
        for term in closed
        if term.op in (ops.SUB, ops.ADD, linear.MAT_VEC, linear.DOT)
        for operand in term.args[-1:]
        if operand.sort.is_matrix <= relation.args[0].sort.is_matrix or term.op is ops.SUB
    ]
    delicate = any(term.op is ops.SUB or isinstance(term.op, Definition) for term in closed)
    return tuple(dict.fromkeys(operands)), delicate


def sides(frame: Frame, relation: Term) -> tuple[Rows, Rows, Rows]:
    """The side claimed smaller, the other, and their rounding error, with entries flattened."""
    left, right = (flat(frame.value(side)) for side in sides_in_order(relation))
    operands, delicate = _cancelling(relation)
    size = abs(left) + abs(right)
    if operands:
        largest = np.fmax.reduce(abs(np.hstack([flat(frame.value(x)) for x in operands])), 1)
        size = size + largest[:, None]
    precision = frame.setting.precision[frame.instances, None] if delicate else 1e-13
    return left, right, size * precision


@meaning(*ops.RELATIONS)
def _relation(frame: Frame, term: App) -> Rows:
    sort = term.args[0].sort
    if sort.is_index:
        gaps = np.where(np.equal(*map(frame.value, term.args)), -1.0, 1.0)
        return -gaps if term.op is ops.NE else gaps
    if sort.shape is None:
        raise Unsupported("functions cannot be compared")
    left, right, noise = sides(frame, term)
    frame.spend(4000 + 6 * left.size)
    excess = abs(left - right) if term.op in (ops.EQ, ops.NE) else left - right
    gaps = excess / (abs(left) + abs(right))
    # Sides of opposite sign give ±1 whatever their size, so a little is added to climb on.
    gaps = gaps + 1e-4 * excess / (abs(excess) + 1e13 * noise)
    overflow = np.isinf(left) | np.isinf(right)
    if overflow.any():
        gaps, noise = np.where(overflow, np.sign(excess), gaps), np.where(overflow, 0, noise)
        frame.give_up((np.isinf(left) & np.isinf(right)).any(1))
    gaps = np.where(abs(excess) <= noise, TIE if term.op in (ops.LT, ops.GT) else -TIE, gaps)
    gaps = gaps[:, 0] if sort.is_scalar else worst(gaps)
    return -gaps if term.op is ops.NE else gaps
