"""Probabilities and expectations under independent draws from finite laws, summed exactly."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import comb

from flint import arb, fmpq

from ...terms import SAMPLE, App, Lam, Term, Var, analysis, open_with, ops, substitute
from .arrays import Value, every
from .numbers import ONE, ZERO, Number, Truth, has_sign, power, tidy, whole
from .valuation import Valuation, meaning, unbind


@dataclass(frozen=True, eq=False)
class DrawSource:
    """A sequence of independent draws. A sample is a dict from (source, position) to a value."""

    atoms: tuple[tuple[fmpq, fmpq], ...]  # value and positive weight

    def __call__(self, position: Number) -> Value:
        key = self, whole(position)

        def draw(sample: dict[tuple[DrawSource, int], fmpq]) -> fmpq:
            if key not in sample:
                raise _Undrawn(sample, key)
            return sample[key]

        return draw


Drawn = dict[tuple[DrawSource, int], fmpq]


class _Undrawn(Exception):
    """A sample was asked for a draw that it has not made."""


def written_out(term: Term, values: Mapping[Var, Term]) -> Term:
    """With these terms for its random variables, and without the samples that then go unused."""
    return term if term.free.isdisjoint(values) else _without_samples(substitute(term, values))


@lru_cache(maxsize=4096)
def _without_samples(term: Term) -> Term:
    term = term.with_args(tuple(map(_without_samples, term.args)))
    if term.op in (ops.FORALL, ops.EXPECTATION) and term.args[0].sort.domain == SAMPLE:
        return term if (value := _constant(term.args[0])) is None else value
    if term.op is ops.IID and (each := _constant(term.args[0])) is not None:
        value, (low, high) = _constant(each), term.args[1:]
        return term if value is None else (low <= value) & (value <= high)
    return term


def _constant(function: Term) -> Term | None:
    """Its value, if it is written without its argument."""
    if not isinstance(function, Lam) or any(index == 0 for index, _ in function.body.loose):
        return None
    return open_with(function, Var("(unused)", function.sort.domain))


def outcomes(scope: Valuation, function: Term) -> list[tuple[Number, Value]]:
    """Each case that a function of the sample tells apart: its probability, and the value there."""
    nothing_drawn = Drawn()
    try:
        if (found := _by_counts(scope, function, nothing_drawn)) is not None:
            return found
    except _Undrawn as undrawn:
        if undrawn.args[0] is not nothing_drawn:
            raise
    return [(weight, value) for weight, _, value in cases(scope, function)]


def cases(scope: Valuation, function: Term) -> list[tuple[Number, Drawn, Value]]:
    """The same, draw by draw, and with the draws that were looked at."""
    found, waiting = [], [(ONE, Drawn())]
    while waiting:
        weight, sample = waiting.pop()
        try:
            found.append((weight, sample, scope.at(function, sample)))
        except _Undrawn as undrawn:
            asked, key = undrawn.args
            if asked is not sample:
                raise
            waiting += [(weight * p, sample | {key: x}) for x, p in key[0].atoms]
    return found


@lru_cache(maxsize=256)
def symmetric_sums(function: Term) -> tuple[Var, tuple[Term, ...]] | None:
    """X and the sums Σ_i g(X_i) in a function of the sample, if all have one X and one range."""
    sample, body = unbind(function)
    sums, shapes = [], set()
    for term in body.subterms():
        if term.op is ops.SUM_RANGE and sample in term.free and not term.loose:
            index = Var("(index)", term.args[2].sort.domain)
            summand = open_with(term.args[2], index)
            inner = list(summand.subterms())
            random = {index, sample, *(x for x in inner if index in x.args)}
            users = [x for x in inner if not random.isdisjoint(x.args)]
            match users:
                case [drawn, variable] if drawn.op is variable.op is ops.APPLY:
                    source = variable.args[0]
                    fixed = sample not in term.args[0].free | term.args[1].free
                    if fixed and isinstance(source, Var) and drawn.args == (variable, sample):
                        sums.append(term)
                        shapes.add((source, *term.args[:2]))
    return (shapes.pop()[0], tuple(sums)) if len(shapes) == 1 else None


def _by_counts(scope: Valuation, function: Term, empty: Value) -> list[tuple[Number, Value]] | None:
    """If only symmetric sums see the sample, a case is how often each value is drawn."""
    if (symmetric := symmetric_sums(function)) is None:
        return None
    (sample, body), (variable, sums) = unbind(function), symmetric
    source, first, last = map(scope.unchecked, (variable, *sums[0].args[:2]))
    count = whole(last - first) + 1
    if not isinstance(source, DrawSource) or count < 1 or whole(first) < 0:
        return None
    scope.spend(comb(count + len(source.atoms) - 1, count) if count < 10**6 else count)
    draws = [scope.bind(sample, {(source, whole(first)): x}) for x, _ in source.atoms]
    summands = [[draw.unchecked_at(term.args[2], first) for draw in draws] for term in sums]
    found = []
    for weight, counts in _splits(count, [p for _, p in source.atoms]):
        case = scope.bind(sample, empty)
        for term, values in zip(sums, summands, strict=True):
            case.known[term] = sum(x * fmpq(n) for x, n in zip(values, counts, strict=True))
        found.append((weight, case.value(body)))
    return found


def _splits(count: int, weights: list[fmpq]) -> Iterator[tuple[Number, tuple[int, ...]]]:
    """The multinomial law."""
    if len(weights) == 1:
        yield power(weights[0], fmpq(count)), (count,)
        return
    ways = 1
    for taken in range(count + 1):
        for weight, rest in _splits(count - taken, weights[1:]):
            yield tidy(weight * power(weights[0], fmpq(taken)) * ways), (taken, *rest)
        ways = ways * (count - taken) // (taken + 1)


@meaning(ops.PROBABILITY)
def _probability(scope: Valuation, term: App) -> Number:
    cases = outcomes(scope, term.args[0])
    least = sum((weight for weight, truth in cases if truth), ZERO)
    unsure = [weight for weight, truth in cases if truth is None]
    return arb(least).union(arb(least + sum(unsure))) if unsure else least


@meaning(ops.EXPECTATION)
def _expectation(scope: Valuation, term: App) -> Number:
    return sum((weight * value for weight, value in outcomes(scope, term.args[0])), ZERO)


@meaning(analysis.BOUNDED_VARIABLE, ops.INTEGRABLE)
def _bounded(scope: Valuation, term: App) -> Truth:
    return bool(outcomes(scope, term.args[0]))


@meaning(ops.IID)
def _iid(scope: Valuation, term: App) -> Truth:
    source, low, high = map(scope.argument, term.args)
    if not isinstance(source, DrawSource):
        return None
    return every([has_sign(gap, 0, 1) for x, _ in source.atoms for gap in (x - low, high - x)])
