"""Seeing a variable as a weighted sum of draws, and what a goal allows for a probability.

All of it is guesswork: what a trigger proposes, the search still has to prove.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import add
from typing import NamedTuple

from ...kernel import normal_form
from ...terms import INTEGER, Num, Term, Var, as_term, fresh, lam, ops, unbind
from ...terms.analysis import EULER, VARIANCE
from ...terms.build import conjuncts, larger, log
from ..views import ascending, value_of
from .random_terms import ONE, ZERO, expand, linear_in_draws, tidy

_WIDEST_RANGE = 12  # of draws that are named one by one


class WeightedDraws(NamedTuple):
    weights: Term  # a function of the position
    first: Term
    last: Term


def offset_of(term: Term, sample: Var) -> Term:
    """The part that is not random."""
    return expand(term, sample).get((), ZERO)


def positions_in(term: Term, draws: Term) -> list[Term]:
    found = (x.args[1] for x in term.subterms() if x.op is ops.APPLY and x.args[0] == draws)
    return list(dict.fromkeys(found))


def weights_of(term: Term, sample: Var, draws: Term) -> WeightedDraws | None:
    index = fresh("t", INTEGER, [term, draws])
    if line := linear_in_draws(term, sample, draws):
        last = tidy(line.first + line.count - 1)
        return WeightedDraws(lam(index, line.slope), line.first, last)
    parts = {monomial: c for monomial, c in expand(term, sample).items() if monomial}
    match list(parts.items()):
        case [((whole,), outside)] if whole.op is ops.SUM_RANGE:
            index, summand = unbind(whole.args[2], [term])
            one = linear_in_draws(summand, sample, draws)
            if one and one.first == index and one.count == ONE:
                return WeightedDraws(lam(index, outside * one.slope), *whole.args[:2])
    named = {draws[at](sample): at for at in positions_in(term, draws) if isinstance(at, Num)}
    if not parts or any(len(x) > 1 or x[0] not in named for x in parts):
        return None
    first, *_, last = sorted([*named.values()] * 2, key=lambda at: at.value)
    if last.value - first.value >= _WIDEST_RANGE:
        return None
    peaks = (c * larger(0, 1 - abs(index - named[x])) for (x,), c in parts.items())
    return WeightedDraws(lam(index, reduce(add, peaks)), first, last)


def extent_of(where: Term) -> tuple[Term, Term] | None:
    """The first and last integer that meet a condition."""
    if where.sort.domain != INTEGER:
        return None
    index, body = unbind(where)
    bounds = [ascending(part) for part in conjuncts(body)]
    orders = [x for x in bounds if x.op is ops.LE and {y.sort for y in x.args} == {INTEGER}]
    lows = [x.args[0] for x in orders if x.args[1] == index]
    highs = [x.args[1] for x in orders if x.args[0] == index]
    return (lows[-1], highs[-1]) if lows and highs else None


def shift_between(term: Term, other: Term, sample: Var) -> Term | None:
    """By how much the term exceeds the other, if that is not random."""
    shift = offset_of(term, sample) - offset_of(other, sample)
    return tidy(shift) if value_of(term - other - shift) == 0 else None


def allowed_risk(goal: Term) -> Term | None:
    """The chance of failure that the goal allows."""
    if ascending(goal).op not in (ops.LE, ops.LT):
        return None
    small, large = ascending(goal).args
    if ops.PROBABILITY not in (small.op, large.op):
        return None
    if small.op is ops.PROBABILITY:
        risk = large
    else:
        risk = small.args[1] if small.op is ops.SUB and small.args[0] == ONE else tidy(ONE - small)
    return None if any(part.op is ops.PROBABILITY for part in risk.subterms()) else risk


def exponents(goal: Term, given: Sequence[Term], tails: object) -> Iterator[Term]:
    """Values of L for which so many tails, each of chance exp(−L), may be what the goal allows."""
    if (risk := allowed_risk(goal)) is None:
        return
    closed = [part for part in risk.subterms() if not part.loose]
    powers = [x.args[-1] for x in closed if x.op is ops.EXP or x.args[:1] == (EULER(),)]
    if powers:
        yield from (x.args[0] if x.op is ops.NEG else -x for x in powers[:1])
    elif all(part.op not in (ops.EXPECTATION, VARIANCE) for part in closed):
        parts = (x for whole in (goal, *given) for x in whole.subterms() if not x.loose)
        written = [x for x in parts if x.op is ops.LOG and not x.free.isdisjoint(risk.free)]
        logs = [*written[:2], log(as_term(tails) / risk)]
        yield from {normal_form(each): each for each in reversed(logs)}.values()
