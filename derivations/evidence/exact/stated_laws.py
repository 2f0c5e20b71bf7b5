"""Showing that random variables have the laws that a given states.

A sequence is recognised if its t-th term is a formula in t and the t-th of some independent draws.
"""

from collections import defaultdict
from fractions import Fraction
from functools import reduce
from itertools import combinations
from math import prod
from operator import add
from typing import NamedTuple

from flint import fmpq

from ...terms import INTEGER, SAMPLE, App, Term, Var, as_term, fresh, open_with, ops
from ...terms.build import all_of, eq, forall, implies
from ...terms.sampling import is_random
from ...theories import laws
from .arrays import entries, every
from .numbers import ZERO, Truth, Undecided, has_sign
from .probability import Drawn, DrawSource, cases, outcomes
from .valuation import Valuation, meaning


class _Terms(NamedTuple):
    """The t-th variable at each value of the t-th draw, with the chance of that value."""

    values: list[tuple[Term, Term]]
    position: Var
    sample: Var

    @property
    def mean(self) -> Term:
        return reduce(add, (chance * value for chance, value in self.values))

    def varies_with(self, variable: Var) -> bool:
        return any(variable in value.free for _, value in self.values)

    def always(self, *facts: Term) -> Term:
        return forall(
            self.sample, forall(self.position, implies(self.position >= 0, all_of(*facts)))
        )


def _number(x: fmpq) -> Term:
    return as_term(Fraction(int(x.p), int(x.q)))


def _terms_of(scope: Valuation, fact: App) -> _Terms:
    position, sample = fresh("t", INTEGER, [fact]), fresh("omega", SAMPLE, [fact])
    body = open_with(open_with(fact.args[0], position), sample)
    random = sorted(filter(is_random, body.free - {sample}), key=lambda variable: variable.name)
    sources = [scope.unchecked(variable) for variable in random]
    if all(isinstance(x, DrawSource) for x in sources) and len({*sources}) == len(sources):
        for variable, source in zip(random, sources, strict=True):
            draw = variable[position](sample)
            values = [(_number(p), body.xreplace({draw: _number(x)})) for x, p in source.atoms]
            if variable not in values[0][1].free:
                return _Terms(values, position, sample)
    raise Undecided("the law of a sequence is not recognised")


@meaning(ops.INDEPENDENT)
def _independent(scope: Valuation, term: App) -> Truth:
    terms = _terms_of(scope, term)
    return None if terms.varies_with(terms.sample) else True


@meaning(laws.ONE_LAW)
def _one_law(scope: Valuation, term: App) -> Truth:
    terms = _terms_of(scope, term)
    return None if terms.varies_with(terms.sample) or terms.varies_with(terms.position) else True


@meaning(ops.MARTINGALE)
def _martingale(scope: Valuation, term: App) -> Truth:
    """Given all other draws the terms are independent, so it is enough that each has mean 0."""
    terms = _terms_of(scope, term)
    fair = scope.unchecked(terms.always(eq(terms.mean, 0)))
    return (fair or None) if terms.varies_with(terms.sample) else fair


@meaning(laws.BETWEEN)
def _between(scope: Valuation, term: App) -> Truth:
    terms, (low, high) = _terms_of(scope, term), term.args[1:]
    return scope.unchecked(terms.always(*((low <= x) & (x <= high) for _, x in terms.values)))


@meaning(laws.EACH_SUBGAUSSIAN)
def _each_subgaussian(scope: Valuation, term: App) -> Truth:
    """By Hoeffding's lemma, which is only sufficient."""
    terms, scale = _terms_of(scope, term), abs(term.args[1])
    close = (abs(x - y) <= 2 * scale for (_, x), (_, y) in combinations(terms.values, 2))
    return scope.unchecked(terms.always(eq(terms.mean, 0), *close)) or None


@meaning(laws.VARIANCE_PROXY)
def _variance_proxy(scope: Valuation, term: App) -> Truth:
    """It needs mean 0 and at most that variance. By Hoeffding's lemma a short range suffices."""
    law, proxy = outcomes(scope, term.args[0]), scope.value(term.args[1])
    mean, second = (sum((chance * x**power for chance, x in law), ZERO) for power in (1, 2))
    needed = every([has_sign(mean, 0), has_sign(proxy - second, 0, 1)])
    if not needed:
        return needed
    scope.spend(len(law) ** 2)
    pairs = combinations((x for _, x in law), 2)
    return every([has_sign(4 * proxy - (x - y) ** 2, 0, 1) for x, y in pairs]) or None


@meaning(ops.DETERMINED)
def _determined(scope: Valuation, term: App) -> Truth:
    """No two samples that agree on the draws in question give different values."""
    source, among = scope.unchecked(term.args[1]), scope.unchecked(term.args[2])
    if not isinstance(source, DrawSource):
        return None

    def agree(first: Drawn, second: Drawn) -> bool:
        differing = [key for key in first if key in second and first[key] != second[key]]
        chosen = [among(fmpq(at)) for drawn, at in differing if drawn is source]
        if None in chosen:
            raise Undecided("it is not known which draws are meant")
        return not any(chosen)

    found = cases(scope, term.args[0])
    scope.spend(len(found) ** 2)
    pairs = combinations(found, 2)
    return every([has_sign(x - y, 0) for (_, u, x), (_, v, y) in pairs if agree(u, v)])


@meaning(laws.INDEPENDENT_ROWS)
def _independent_rows(scope: Valuation, term: App) -> Truth:
    joint: dict[tuple[tuple[fmpq, ...], ...], fmpq] = defaultdict(fmpq)
    marginal: dict[tuple[int, tuple[fmpq, ...]], fmpq] = defaultdict(fmpq)
    for chance, matrix in outcomes(scope, term.args[0]):
        if any(type(x) is not fmpq for x in (chance, *entries(matrix))):
            raise Undecided("a law is not known exactly")
        rows = tuple(map(tuple, matrix))
        joint[rows] += chance
        for row in enumerate(rows):
            marginal[row] += chance
    return all(p == prod(marginal[row] for row in enumerate(rows)) for rows, p in joint.items())
