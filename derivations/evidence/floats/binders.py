"""Sums, limits, quantifiers and probabilities on a batch. Infinite ranges are only sampled."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import lgamma, prod

import numpy as np

from numeric_check import generators

from ...terms import App, Lam, Num, Sort, Term, Var, analysis, linear, mdp, open_with, ops
from ...terms.sampling import is_random
from ...terms.sorts import INTEGER, SAMPLE
from ..exact.geometric import closed_form
from ..exact.probability import symmetric_sums
from ..exact.valuation import unbind
from .frame import TIE, Frame, Rows, Unsupported, flat, lifted, meaning
from .operations import LONG_RUN, worst

_CORNERS = 16
_MIXTURES = 6
_SERIES_TERMS = 200
_BITS = 6
_STEPWISE = (ops.SUM_RANGE, ops.PRODUCT_RANGE, ops.ITERATE, ops.MATRIX_POWER)


def _ragged(frame: Frame, counts: Rows) -> tuple[Rows, Rows, Rows, Rows]:
    """Rows repeated `counts` times, at least once: rows, places, starts, and those cut short."""
    counts = np.where(counts >= 1, counts, 1)
    budget = max(frame.setting.room, 8 * frame.count)
    too_long = np.zeros(frame.count, bool)
    if counts.sum() > budget:
        order = np.argsort(counts, kind="stable")
        too_long[order] = counts[order].cumsum() > budget
    lengths = np.where(too_long, 1, counts).astype(np.intp)
    rows, starts = np.arange(frame.count).repeat(lengths), lengths.cumsum() - lengths
    return rows, np.arange(len(rows)) - starts[rows], starts, too_long


@meaning(ops.SUM_RANGE, ops.PRODUCT_RANGE)
def _over_range(frame: Frame, term: App) -> Rows:
    first, last = map(frame.value, term.args[:2])
    rows, places, starts, too_long = _ragged(frame, last - first + 1)
    variable, body = unbind(term.args[2])
    values = frame.bind(variable, first[rows] + places, rows).value(body)
    combine = np.add if term.op is ops.SUM_RANGE else np.multiply
    result = combine.reduceat(values, starts)
    result = np.where(lifted(last < first, result), combine.identity, result)
    if too_long.any():
        ends = [closed_form(x, term.args[2]) for x in (term.args[0], term.args[1] + 1)]
        if combine is np.add and ends[0] and ends[1] and term.sort.is_scalar:
            closed = frame.value(ends[0][0]) - frame.value(ends[1][0])
            result, too_long = np.where(too_long, closed, result), too_long & np.isnan(closed)
        frame.give_up(too_long)
    return result + lifted(0 * (first + last), result)


@meaning(ops.SERIES)
def _series(frame: Frame, term: App) -> Rows:
    closed = closed_form(*term.args)
    if closed:
        ratios = [frame.value(ratio) for ratio in closed[1]]
        powers = [np.linalg.matrix_power(x, 32) if x.ndim > 1 else x for x in ratios]
        sizes = [abs(x).sum(2).max(1) if x.ndim > 1 else abs(x) for x in powers]
        result = frame.value(closed[0])
        if not (undefined := ~(np.max(sizes, 0) < 1) | np.isnan(flat(result)).any(1)).all():
            return np.where(lifted(undefined, result), np.nan, result)
    variable, body = unbind(term.args[1])
    count = _SERIES_TERMS if term.sort.is_scalar else LONG_RUN
    rows, places = np.divmod(np.arange(frame.count * count), count)
    inner = frame.bind(variable, frame.value(term.args[0])[rows] + places, rows, sampling=True)
    values = inner.value(body)
    values = values.reshape(frame.count, count, *values.shape[1:])
    total, rest = values.sum(1), abs(values[:, -2:]).sum(1)
    # A sum that is far from settled says nothing; one that is nearly so is off by about this much.
    error = np.nan_to_num(flat(rest * count / (abs(total) + TIE)).max(1))
    frame.give_up(error > 0.05)
    np.maximum.at(frame.setting.precision, frame.instances, np.minimum(error, 0.05))
    return total


@lru_cache(maxsize=256)
def _is_followed(function: Term) -> bool:
    """Whether its value at a position takes those at all earlier ones to work out."""
    if not isinstance(function, Lam):
        return True
    position, body = unbind(function)
    return any(
        part.op in _STEPWISE or any(x.sort.is_sequence and x.free for x in part.args)
        for part in body.subterms()
        if position in part.free
    )


def _far(frame: Frame, function: Term) -> Rows:
    """A sequence at two neighbouring positions far out, along the second axis."""
    followed = _is_followed(function)
    end = LONG_RUN - 2 if followed else 1e9
    values = frame.across(function, np.array([end // 4 * 2, end, end - 1]), sampling=True)
    drift = flat(abs(values[:, 1] - values[:, 0]) / (1 + abs(values[:, 1]))).max(1)
    if followed:
        frame.give_up(drift > 1e-3)
    np.maximum.at(
        frame.setting.precision, frame.instances, np.clip(np.nan_to_num(drift), 1e-7, 1e-3)
    )
    return np.where(lifted(drift > 0.1, values), np.nan, values)[:, 1:]


@meaning(ops.LIMIT, ops.LIMSUP)
def _limit(frame: Frame, term: App) -> Rows:
    values = _far(frame, term.args[0])
    if term.op is ops.LIMSUP:
        return values.max(1)
    settled = np.isclose(values[:, 0], values[:, 1], 1e-3, 1e-3)
    return np.where(settled, values[:, 0], np.nan)


@meaning(ops.TENDS)
def _tends(frame: Frame, term: App) -> Rows:
    values, target = _far(frame, term.args[0]), frame.value(term.args[1])[:, None]
    distance = flat(abs(values - target) / (1 + abs(target))).max(1)
    return np.where(distance < 3e-3, -TIE, np.nan_to_num(distance, nan=1.0))


@lru_cache(maxsize=256)
def _sample(shape: tuple[int, ...], stochastic: bool) -> Rows:
    rng = np.random.default_rng(0)
    if not stochastic:
        return generators.reals(rng, (_CORNERS, *shape))
    *rows, columns = shape
    if columns ** prod(rows) <= _CORNERS:
        choices = np.array(list(product(range(columns), repeat=prod(rows))))
    else:
        choices = rng.integers(columns, size=(_CORNERS, prod(rows)))
    corners = np.eye(columns)[choices].reshape(-1, *shape)
    if columns == 1:
        return corners
    return np.concatenate([corners, generators.distributions(rng, (_MIXTURES, *shape), "dense")])


def sample_points(frame: Frame, sort: Sort, condition: Term) -> Rows:
    if sort.is_index:
        return np.arange(frame.size(sort))
    if sort == INTEGER:
        return frame.setting.integers
    if sort.shape is None:
        raise Unsupported(f"a {sort} cannot be sampled")
    variable, body = unbind(condition)
    on_rows = (linear.STOCHASTIC, linear.DISTRIBUTION, mdp.GREEDY)
    stochastic = any(x.op in on_rows and x.args[0] == variable for x in body.subterms())
    return _sample(frame.shape(sort)[1:], stochastic)


@meaning(ops.FORALL, ops.EXISTS)
def _quantifier(frame: Frame, term: App) -> Rows:
    (predicate,) = term.args
    sort, sign = predicate.sort.domain, 1 if term.op is ops.FORALL else -1
    if sort == SAMPLE:
        _, gaps, starts = outcomes(frame, predicate)
        return sign * np.maximum.reduceat(sign * gaps, starts)
    points = sample_points(frame, sort, predicate)
    return sign * worst(sign * frame.across(predicate, points, not sort.is_index))


def _admitted(frame: Frame, where: Term, points: Rows) -> Rows:
    variable, body = unbind(where)
    if body.op in (ops.LE, ops.GE):
        first, last = body.args if body.op is ops.LE else body.args[::-1]
        if last == variable and first.sort == last.sort == INTEGER and variable not in first.free:
            return frame.value(first)[:, None] <= points
    return frame.across(where, points, not variable.sort.is_index) < 0


@meaning(ops.SUPREMUM, ops.MAXIMUM, ops.INFIMUM, ops.MINIMUM)
def _extremum(frame: Frame, term: App) -> Rows:
    where, function = term.args
    sign = 1 if term.op in (ops.SUPREMUM, ops.MAXIMUM) else -1
    sort = where.sort.domain
    far = sort == INTEGER and not is_random(function)
    points = np.arange(-1.0, LONG_RUN - 1) if far else sample_points(frame, sort, where)
    # In sup_{n ≥ j} x_n only the range depends on j, so the values are worked out once.
    owner = frame.owner(function)
    values = sign * owner.across(function, points, frame.sampling or not sort.is_index)
    values = values[frame.rows_in(owner)]
    admitted = lifted(_admitted(frame, where, points), values)
    frame.spend(values.size)
    top = np.where(admitted, values, -np.inf).max(1)
    return np.where(np.isinf(top), np.nan, sign * top)


@meaning(analysis.HAS_SUPREMUM, analysis.HAS_MAXIMUM)
def _has_extremum(frame: Frame, term: App) -> Rows:
    return np.where(np.isnan(frame.value(ops.SUPREMUM(*term.args))), 1.0, -1.0)


@dataclass(frozen=True)
class _Cases:
    """For each row a sample, as bits; `slots` says which draw each bit stands for."""

    bits: Rows
    slots: dict[Term, dict[int, int]]

    def is_high(self, source: Term, rows: Rows, positions: Rows) -> tuple[Rows, Rows]:
        slot = np.full(len(rows), -1)
        for position, bit in self.slots[source].items():
            slot[positions == position] = bit
        return (self.bits[rows] >> np.maximum(slot, 0)) % 2 == 1, slot >= 0


@lru_cache(maxsize=256)
def _slots(function: Term) -> dict[Term, dict[int, int]]:
    drawn = [x for x in function.subterms() if x.sort == ops.RANDOM_VARIABLE and x is not function]
    wanted: dict[Term, list[Term]] = {}
    for variable in drawn:
        if isinstance(variable, Var) or variable.op is ops.APPLY:
            source, position = variable.args or (variable, Num(0))
            wanted.setdefault(source, []).append(position)
    slots, used = {}, 0
    for source, positions in wanted.items():
        fixed = all(isinstance(position, Num) for position in positions)
        places = [int(p.value) for p in positions] if fixed else range(_BITS // len(wanted))
        slots[source] = {place: used + bit for bit, place in enumerate(places)}
        used += len(places)
    if used > 2 * _BITS:
        raise Unsupported("too many separate draws")
    return slots


@lru_cache(maxsize=256)
def _hoisted(term: Term) -> Term:
    """Here draws have one law, so a mean of one draw is worked out once, and at the first."""
    term = term.with_args(tuple(map(_hoisted, term.args)))
    if term.op is not ops.EXPECTATION or not isinstance(term.args[0], Lam):
        return term
    parts = [*term.args[0].body.subterms()]
    drawn = {x for x in parts if x.sort == ops.RANDOM_VARIABLE}
    if len(drawn) != 1 or any(isinstance(x, Lam) for x in parts) or not (draw := drawn.pop()).args:
        return term
    return term.xreplace({draw: draw.args[0](Num(0))})


def _only_within(term: Term, sample: Var, sums: tuple[Term, ...]) -> bool:
    if sample not in term.free or term in sums:
        return True
    return term != sample and all(_only_within(part, sample, sums) for part in term.args)


def outcomes(frame: Frame, function: Term) -> tuple[Rows, Rows, Rows]:
    """Weights and values of all cases, and where each row's cases start."""
    if function not in frame.known:
        frame.known[function] = _all_cases(frame, function)
    return frame.known[function]


def quantile(frame: Frame, event: Term, sign: int, level: Rows) -> Rows:
    """The highest value that the event's gap, times `sign`, reaches with a chance above `level`."""
    weights, gaps, starts = outcomes(frame, event)
    lengths = np.diff(starts, append=len(gaps))
    rows = np.arange(frame.count).repeat(lengths)
    order = np.lexsort((-sign * gaps, rows))
    total = np.nan_to_num(weights[order]).cumsum()
    within = total - np.r_[0, total][starts][rows]
    short = np.add.reduceat(within <= level[rows], starts, dtype=np.intp)
    reached = sign * gaps[order][starts + np.minimum(short, lengths - 1)]
    return np.where(short < lengths, reached, -1)


def _all_cases(frame: Frame, function: Term) -> tuple[Rows, Rows, Rows]:
    (sample, body), symmetric = unbind(function), symmetric_sums(function)
    if symmetric and _only_within(body, sample, symmetric[1]):
        return _binomial(frame, sample, body, *symmetric)
    function = _hoisted(function)
    (sample, body), slots = unbind(function), _slots(function)
    count = 2 ** sum(map(len, slots.values()))
    rows, bits = np.divmod(np.arange(frame.count * count), count)
    weights = np.ones(len(rows))
    for source, places in slots.items():
        chance = frame.value(source)[rows, 2]
        for bit in places.values():
            weights *= np.where((bits >> bit) % 2, chance, 1 - chance)
    values = frame.bind(sample, _Cases(bits, slots), rows).value(body)
    return weights, values, np.arange(frame.count) * count


@lru_cache(maxsize=8)
def _log_factorials(count: int) -> Rows:
    return np.array([lgamma(n + 1) for n in range(count)])


def _binomial(
    frame: Frame, sample: Var, body: Term, source: Var, sums: tuple[Term, ...]
) -> tuple[Rows, Rows, Rows]:
    first, last = map(frame.value, sums[0].args[:2])
    draws = np.nan_to_num(np.maximum(last - first + 1, 0))
    rows, highs, starts, too_long = _ragged(frame, draws + 1)
    frame.give_up(too_long)
    lows = np.where(too_long, 0, draws).astype(np.intp)[rows] - highs
    cases, everyone = frame.bind(sample, highs, rows), np.arange(frame.count)
    for term in sums:
        low, high = (
            frame.bind(sample, _Cases(0 * everyone + bit, {source: {0: 0}}), everyone).value(
                _at_zero(term.args[2])
            )[rows]
            for bit in (0, 1)
        )
        cases.known[term] = low * lifted(lows, low) + high * lifted(highs, high)
    logs = _log_factorials(1 << int((lows + highs).max()).bit_length())
    chance = frame.value(source)[rows, 2]
    ways = logs[lows + highs] - logs[lows] - logs[highs]
    weights = np.exp(ways + highs * np.log(chance) + lows * np.log1p(-chance))
    return weights, cases.value(body), starts


@lru_cache(maxsize=256)
def _at_zero(summand: Term) -> Term:
    return open_with(summand, Num(0))


@meaning(ops.PROBABILITY, ops.EXPECTATION)
def _mean(frame: Frame, term: App) -> Rows:
    if (
        (plain := _hoisted(term)) != term
        and term.op is ops.EXPECTATION
        and not symmetric_sums(term.args[0])
    ):
        return frame.value(plain)
    weights, values, starts = outcomes(frame, term.args[0])
    if term.op is ops.PROBABILITY:
        values = (values < 0) + 0 * values
    return np.add.reduceat(weights * values, starts)
