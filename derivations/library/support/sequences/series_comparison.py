"""Comparing series of numbers, and showing that they converge."""

from collections.abc import Sequence

import sympy

from ....symbols import eq, forall, implies
from ....tactics import Calc, Proof, Proposals, Trigger, have, suppose, when
from ....tactics.proposals.algebra import (
    ONE,
    ZERO,
    Algebra,
    at,
    factors,
    occurs,
    product,
    same,
    tidy,
)
from ....tactics.proposals.antidifference import antidifference
from ....tactics.proposals.envelopes import LOWER, UPPER, Envelope, is_explicit, position
from ....terms import Term, lam, open_with, ops, substitute, unbind
from ...topic import ProverTopic
from ..variables import b, f, g, j, l, m, q, step, x
from .convergence import (
    limit_at_least,
    limit_linear,
    limit_monotone,
    limit_order,
    limit_scaled,
    n,
    reciprocal_tends,
)
from .integral_comparison import inverse_square, multiple_of
from .limit_laws import limit_squeeze
from .range_sums import range_sum_monotone, sum_last, total
from .reindexing import may_exceed, sum_split
from .series_values import (
    adds_up_to,
    converges,
    is_open_series,
    onwards,
    partials,
    series_multiple,
    series_split,
    series_sum,
    series_value,
    telescoping_series,
    whole,
)
from .sum_bounds import TERM_BY_TERM, enveloped, range_sum_nonnegative

topic = ProverTopic("Comparing series")


def _frozen(summand: Term, first: Term) -> list[Term]:
    """A formula with its divisors, other than powers such as 2^t, as they are at the start."""
    index, body = unbind(summand, [first])
    parts = [
        part
        if part.op is not ops.DIV or antidifference(lam(index, part))
        else substitute(part, {index: first})
        for part in factors(body)
    ]
    bound = lam(index, tidy(product(parts)))
    found = antidifference(bound) if is_explicit(body, index) and is_open_series(summand) else None
    return [bound] if found and found.kind == "geometric" else []


def _by_envelope(side: int) -> Trigger:
    def propose(f: Term, m: Term, given: Sequence[Term], goal: Term) -> Proposals:
        if is_open_series(f):
            bounds = enveloped(f, side, given, goal) + _frozen(f, m) * (side == UPPER)
            yield from ({"g": bound} for bound in bounds)

    return when(whole(f), cost=0, propose=propose)


def _both_stated(f: Term, g: Term, m: Term, goal: Term) -> bool:
    return (is_open_series(f) or is_open_series(g)) and any(
        occurs(whole(each, m), goal) for each in (f, g)
    )


@topic.supporting(
    "series-monotone",
    TERM_BY_TERM,
    whole(f) <= whole(g),
    [converges(f), converges(g), onwards(f[step] <= g[step])],
    use=[_by_envelope(UPPER), when(whole(f), whole(g), propose=_both_stated)],
)
def series_monotone() -> Proof:
    ordered = have(total(f, last=j - 1) <= total(g, last=j - 1), by=range_sum_monotone(j=j - 1))
    yield (sums := suppose([j >= m], ordered, fixing=[j]))
    gap = whole(f) - whole(g)
    laws = limit_linear(c=-1, g=partials(g), h=partials(f), y=whole(g), z=whole(f), x=gap)
    gaps = lam(n, total(f, last=n - 1) - total(g, last=n - 1))
    yield have(whole(f) <= whole(g), by=[sums, laws, limit_order(f=gaps, x=gap, y=0)])


topic.corollary(
    "series-at-least",
    whole(g) <= whole(f),
    [converges(f), converges(g), onwards(g[step] <= f[step])],
    by=series_monotone(f=g, g=f),
    use=_by_envelope(LOWER),
)
series_nonnegative = topic.fact(
    "series-nonnegative",
    "a series of non-negative terms",
    whole(f) >= 0,
    [converges(f), onwards(f[step] >= 0)],
    by=[
        suppose(
            [j >= m], have(total(f, last=j - 1) >= 0, by=range_sum_nonnegative(j=j - 1)), fixing=[j]
        ),
        limit_at_least(f=partials(f), x=whole(f), y=0),
    ],
    use=when(whole(f), propose=lambda f: is_open_series(f)),
)
partial_at_most_series = topic.fact(
    "partial-sum-at-most-series",
    "the other terms are non-negative",
    total(f) <= whole(f),
    [converges(f), onwards(f[step] >= 0), m <= j + 1],
    by=[series_split(j=j), series_nonnegative(m=j + 1)],
)


def _bound_on_partial_sums(f: Term, m: Term, given: Sequence[Term], goal: Term) -> Proposals:
    """For terms that are at most the drops of a sequence with a lower bound."""
    above, *_ = *enveloped(f, UPPER, given, goal), f
    if (found := antidifference(above)) and found.kind == "telescoping":
        index, rest = unbind(found.sequence, given)
        least = Envelope(index, given).bound(rest, LOWER)
        if index not in least.free:
            yield {"b": tidy(open_with(found.sequence, m) - least)}


@topic.supporting(
    "bounded-series",
    "the partial sums increase and are bounded",
    converges(f) & (whole(f) <= b),
    [onwards(f[step] >= 0), forall(j, implies(j >= m - 1, total(f) <= b))],
    use=when(whole(f), cost=0, propose=_bound_on_partial_sums),
)
def bounded_series() -> Proof:
    rising = (total(f, last=j - 1) <= total(f)) & (total(f, last=j - 1) <= b)
    yield (sums := suppose([j >= m], have(rising, by=sum_last(j=j)), fixing=[j]))
    yield (settles := have(converges(f), by=[sums, limit_monotone(f=partials(f), y=b)]))
    yield have(whole(f) <= b, by=[sums, settles, limit_order(f=partials(f), x=whole(f), y=b)])


def majorant(summand: Term, given: Sequence[Term]) -> Term:
    index, body = unbind(summand, given)
    return lam(index, tidy(Envelope(index, given).size(body)))


def _majorants(f: Term, m: Term, given: Sequence[Term]) -> Proposals:
    if is_open_series(f) and not same(bound := majorant(f, given), lam(step, open_with(f, step))):
        yield {"g": bound}
    yield from ({"g": bound} for bound in _frozen(f, m))
    index, body = unbind(f)
    algebra = Algebra(index)
    if is_open_series(f) and algebra.varying(plain := algebra.plain(body)) == [algebra.index]:
        above, below = (
            sympy.Poly(part, algebra.index) for part in sympy.fraction(sympy.cancel(plain))
        )
        if below.degree() >= above.degree() + 2 and not multiple_of(inverse_square, f):
            yield {"g": lam(index, abs(algebra.term(above.LC() / below.LC())) / index**2)}


@topic.supporting(
    "dominated-series",
    "the comparison test",
    converges(f) & (abs(whole(f)) <= whole(g)),
    [converges(g), onwards(abs(f[step]) <= g[step])],
    use=[
        when(whole(f), cost=0, propose=_majorants),
        when(abs(whole(f)), whole(g), propose=lambda f: is_open_series(f)),
    ],
)
def dominated_series() -> Proof:
    raised, lowered = lam(step, f[step] + g[step]), lam(step, -g[step])
    below = [range_sum_monotone(f=raised, g=lam(step, 2 * g[step])), partial_at_most_series(f=g)]
    yield (sums := suppose([j >= m - 1], have(total(raised) <= 2 * whole(g), by=below), fixing=[j]))
    yield (first := have(converges(raised), by=[sums, bounded_series(f=raised, b=2 * whole(g))]))
    yield (second := have(adds_up_to(lowered, -whole(g)), by=series_multiple(f=lowered, c=-1)))
    yield (both := have(converges(f), by=[first, second, series_sum(g=raised, h=lowered)]))
    order = [series_monotone(f=f), series_monotone(f=lowered, g=f)]
    yield have(abs(whole(f)) <= whole(g), by=[both, second, *order])


@topic.supporting(
    "tail-bound",
    dominated_series.title,
    abs(total(f, last=j - 1) - whole(f)) <= whole(g) - total(g, last=j - 1),
    [converges(g), onwards(abs(f[step]) <= g[step]), j >= m],
)
def tail_bound() -> Proof:
    yield (settles := have(converges(f), by=dominated_series(g=g)))
    yield (
        tails := have(
            converges(g, j) & eq(whole(g), total(g, last=j - 1) + whole(g, j)),
            by=series_split(f=g, j=j - 1),
        )
    )
    yield have(
        eq(whole(f), total(f, last=j - 1) + whole(f, j)), by=[settles, series_split(j=j - 1)]
    )
    yield have(abs(whole(f, j)) <= whole(g, j), by=[tails, dominated_series(m=j)])


tails = lam(n, whole(g) - total(g, last=n - 1))
tails_vanish = topic.fact(
    "tails-vanish",
    "the tails of a series tend to 0",
    ops.TENDS(tails, 0),
    [converges(g)],
    by=limit_scaled(c=-1, g=partials(g), b=whole(g), y=whole(g), x=0),
)


def _shifts(f: Term, m: Term, given: Sequence[Term]) -> Proposals:
    """So that the series reads its sequence at t."""
    index, body = unbind(f, [m])
    place = position(body, index)
    if place is None or not is_open_series(f) or index in (shift := tidy(place - index)).free:
        return
    plain = lam(index, at(f, index - shift))
    if may_exceed(shift, ZERO):
        yield {"f": plain, "g": majorant(plain, given), "m": tidy(m + shift), "l": shift}
    elif may_exceed(-shift, ZERO):
        yield {"g": majorant(f, given), "l": tidy(-shift)}


@topic.supporting(
    "series-shift",
    "re-index the series",
    adds_up_to(lam(step, f[step + l]), whole(f), m - l),
    [converges(g), onwards(abs(f[step]) <= g[step]), l >= 0],
    use=when(whole(f), cost=0, propose=_shifts),
)
def series_shift() -> Proof:
    moved = lam(step, f[step + l])
    later = [
        tail_bound(j=j + l),
        sum_split(f=g, j=j + l - 1, l=j - 1),
        range_sum_nonnegative(f=g, m=j, j=j + l - 1),
    ]
    close = have(abs(total(f, last=j + l - 1) - whole(f)) <= open_with(tails, j), by=later)
    yield (errors := suppose([j >= m], close, fixing=[j]))
    squeezed = limit_squeeze(f=partials(moved, m - l), x=whole(f), g=tails)
    yield (
        reached := have(
            ops.TENDS(partials(moved, m - l), whole(f)), by=[errors, tails_vanish(g=g), squeezed]
        )
    )
    yield have(
        adds_up_to(moved, whole(f), m - l), by=[reached, series_value(f=moved, m=m - l, x=whole(f))]
    )


_half = ONE / 2
_term = b * inverse_square(x)
_between_drops = topic.fact(
    "inverse-square-between-drops",
    "algebra",
    (b / x - b / (x + 1) <= _term) & (_term <= b / (x - _half) - b / (x + _half)) & (_term >= 0),
    [x >= 1, b >= 0],
    use=(),
    routine=True,
)


def _inverse_squares(f: Term, m: Term) -> Proposals:
    if found := multiple_of(inverse_square, f):
        yield {"b": found[0], "l": found[1]}


@topic.supporting(
    "inverse-square-series",
    "comparison with an integral",
    converges(f) & (b / (m + l) <= whole(f)) & (whole(f) <= b / (m + l - _half)),
    [onwards(eq(f[step], b * inverse_square(step + l))), b >= 0, m + l >= 1],
    use=when(whole(f), cost=0, propose=_inverse_squares),
)
def _inverse_square() -> Proof:
    def rest(offset: Term) -> Term:
        return lam(step, b / (step + l - offset))

    def drops(offset: Term) -> Term:
        return lam(step, b / (step + l - offset) - b / (step + 1 + l - offset))

    def summed(offset: Term) -> Calc:
        value, shifted = open_with(rest(offset), m), l - offset
        null = [
            reciprocal_tends(c=shifted),
            limit_scaled(c=b, g=lam(n, 1 / (n + shifted)), b=0, y=0, x=0),
        ]
        return have(
            adds_up_to(drops(offset), value),
            by=[*null, telescoping_series(f=drops(offset), g=rest(offset), y=0, x=value)],
        )

    each = _between_drops(x=q + l)
    yield (between := suppose([q >= m], have(each.parts[1], by=each), fixing=[q]))
    yield from (upper := summed(_half), lower := summed(ZERO))
    bounded = converges(f) & (abs(whole(f)) <= b / (m + l - _half))
    yield (above := have(bounded, by=[upper, between, dominated_series(g=drops(_half))]))
    yield have(
        b / (m + l) <= whole(f), by=[lower, between, above, series_monotone(f=drops(ZERO), g=f)]
    )
