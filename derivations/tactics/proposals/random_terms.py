"""Taking events and random variables apart, for the triggers of the lemmas on probability.

All of it is guesswork: what a trigger proposes, the search still has to prove.
"""

from collections.abc import Iterator
from functools import lru_cache, reduce
from operator import add, mul
from typing import Any, NamedTuple

import sympy

from ...kernel import normal_form
from ...terms import Num, Term, Var, as_term, lam, open_with, ops, unbind
from ...terms.build import expectation, sqrt, sum_range
from ..bridge import Bridge
from ..views import ascending, typical, value_of

Monomial = tuple[Term, ...]  # random factors
Expansion = dict[Monomial, Term]  # each with its coefficient, which is not random
ZERO, ONE, TWO = as_term(0), as_term(1), as_term(2)
MOST_MONOMIALS = 24
_OPPOSITE = {ops.LE: ops.GT, ops.GT: ops.LE, ops.LT: ops.GE, ops.GE: ops.LT}
_DUAL = {ops.AND: ops.OR, ops.OR: ops.AND}


def negated(event: Term) -> Term:
    """The complement, as a person would write it."""
    if event.op is ops.NOT:
        return event.args[0]
    if event.op in _DUAL:
        return _DUAL[event.op](*map(negated, event.args))
    if event.op in _OPPOSITE and event.args[0].sort.is_scalar:
        return _OPPOSITE[event.op](*event.args)
    return ~event


def times(*factors: Term) -> Term:
    return reduce(mul, [factor for factor in factors if factor != ONE] or [ONE])


def _collected(terms: Iterator[tuple[Monomial, Term]]) -> Expansion:
    found: Expansion = {}
    for monomial, coefficient in terms:
        key = tuple(sorted(monomial, key=hash))
        found[key] = found[key] + coefficient if key in found else coefficient
    return found


def expand(term: Term, sample: Var) -> Expansion:
    """The term as a polynomial in its random parts, with the same normal form."""
    return _collected(_monomials(term, sample)) if sample in term.free else {(): term}


def _monomials(term: Term, sample: Var) -> Iterator[tuple[Monomial, Term]]:
    def of(part: Term) -> list[tuple[Monomial, Term]]:
        return list(expand(part, sample).items())

    match term.op, term.args:
        case ops.ADD, (left, right):
            yield from of(left) + of(right)
        case ops.SUB, (left, right):
            yield from of(left) + of(-right)
        case ops.NEG, (inner,):
            yield from ((monomial, -c) for monomial, c in of(inner))
        case ops.DIV, (above, below) if sample not in below.free:
            yield from ((monomial, c / below) for monomial, c in of(above))
        case ops.MUL, (left, right) if len(us := of(left)) * len(vs := of(right)) <= MOST_MONOMIALS:
            yield from ((u + v, times(c, d)) for u, c in us for v, d in vs)
        case ops.POW, (base, Num(value=2)):
            yield from of(base * base)
        case ops.SUM_RANGE, (first, last, function) if sample not in first.free | last.free:
            index, summand = unbind(function, [term])
            for monomial, c in of(summand):
                if not monomial:
                    yield (), sum_range(index, first, last, c)
                else:
                    inside, outside = (c, ONE) if index in c.free else (ONE, c)
                    yield (sum_range(index, first, last, times(inside, *monomial)),), outside
        case _:
            yield (term,), ONE


def put_together(expansion: Expansion) -> Term:
    return reduce(add, [times(c, *monomial) for monomial, c in expansion.items()] or [ZERO])


class _Means(Bridge):
    def __init__(self, draws: Term | None) -> None:
        super().__init__()
        self._draws = draws

    def plain(self, term: Term) -> Any:
        plain, draws = self.plain, self._draws
        match term.op, term.args:
            case ops.POW, (base, Num(value=2)):
                return plain(base) ** 2
            case ops.SUM_RANGE, (first, last, function):
                index, summand = unbind(function, [term])
                if index not in (summand := tidy(summand, draws)).free:
                    return plain((last - first + 1) * summand)
            case ops.EXPECTATION, (function,) if draws is not None:
                sample, body = unbind(function)
                if (line := linear_in_draws(body, sample, draws)) is not None:
                    mean = expectation(sample, draws[1](sample))
                    return plain(line.slope * line.count) * self.symbol(mean) + plain(line.offset)
        return super().plain(term)


def tidy(term: Term, draws: Term | None = None) -> Term:
    """A scalar in lowest terms. With `draws`, their means are all written as that of the first."""
    means = _Means(draws)
    lowest = sympy.factor_terms(sympy.cancel(means.plain(term)))
    return term if lowest.has(sympy.zoo, sympy.nan) else means.term(lowest)


class AffineDraws(NamedTuple):
    """slope · (the sum of `count` draws, from the one numbered `first`) + offset."""

    slope: Term
    first: Term
    count: Term
    offset: Term


def _run_of(part: Term, sample: Var, draws: Term) -> tuple[Term, Term] | None:
    """The numbers of the first and last draw, if this is one draw or a sum of successive ones."""
    if part.op is ops.SUM_RANGE:
        index, summand = unbind(part.args[2], [part])
        inner = _run_of(summand, sample, draws)
        if inner is None or inner[0] != inner[1] or index in tidy(inner[0] - index).free:
            return None
        first, last = (tidy(open_with(lam(index, inner[0]), end)) for end in part.args[:2])
        return first, last
    if part.op is ops.APPLY and part.args[1] == sample and part.args[0].args[:1] == (draws,):
        position = part.args[0].args[1]
        return None if sample in position.free else (position, position)
    return None


def linear_in_draws(term: Term, sample: Var, draws: Term) -> AffineDraws | None:
    expansion = expand(term, sample)
    offset = expansion.pop((), ZERO)
    runs = [_run_of(m[0], sample, draws) if len(m) == 1 else None for m in expansion]
    if not runs or None in runs or len(set(map(normal_form, expansion.values()))) > 1:
        return None
    (first, last), *later = sorted(filter(None, runs), key=lambda run: typical(run[0]))
    for start, stop in later:
        if value_of(start - last) != 1:
            return None
        last = stop
    return AffineDraws(next(iter(expansion.values())), first, tidy(last - first + 1), offset)


def excess(event: Term) -> Term | None:
    """What the event says is positive, or at least not negative."""
    relation = ascending(event)
    if relation.op in (ops.LE, ops.LT) and relation.args[0].sort.is_scalar:
        return relation.args[1] - relation.args[0]
    return None


def size_at_least(event: Term, sample: Var) -> tuple[Term, Term] | None:
    """Y and c, if the event says that |Y| reaches c."""
    if (gap := excess(event)) is None:
        return None
    small, large = ascending(event).args
    if large.op is ops.POW and large.args[1] == Num(2) and sample not in small.free:
        square = small.op is ops.POW and small.args[1] == Num(2)
        return large.args[0], small.args[0] if square else sqrt(small)
    expansion = expand(gap, sample)
    offset = expansion.pop((), ZERO)
    match list(expansion.items()):
        case [((size,), weight)] if size.op is ops.ABS and typical(weight) > 0:
            return size.args[0], tidy(-offset / weight)
    return None


class TailEvent(NamedTuple):
    """The mean of `count` draws is `distance` above (side 1), below (-1) or from (0) its own."""

    side: int
    first: Term
    count: Term
    distance: Term


@lru_cache(maxsize=256)
def tail_of(event: Term, draws: Term) -> TailEvent | None:
    sample, body = unbind(event)
    sized = size_at_least(body, sample)
    variable = sized[0] if sized else excess(body)
    if variable is None or (line := linear_in_draws(variable, sample, draws)) is None:
        return None
    weight = line.slope * line.count
    side = 1 if (value_of(tidy(weight)) or typical(line.slope)) > 0 else -1
    scale = side * weight
    if sized:
        return TailEvent(0, line.first, line.count, tidy(sized[1] / scale))
    mean = expectation(sample, draws[1](sample))
    distance = tidy(-line.offset / scale - side * mean, draws)
    return TailEvent(side, line.first, line.count, distance)
