"""Rearranging a sum over a range: splitting it, shifting it and reading it backwards."""

from collections.abc import Iterator
from functools import lru_cache

from ....kernel import normal_form
from ....kernel.normalise import LONGEST_SCALAR_EXPANSION
from ....symbols import eq, exp, log
from ....tactics import Proof, Proposals, Trigger, have, induct, when
from ....tactics.proposals.algebra import ZERO, Algebra, at, occurs, same, tidy
from ....tactics.proposals.antidifference import antidifference
from ....tactics.proposals.envelopes import position
from ....tactics.views import typical, value_of
from ....terms import Term, Var, lam, open_with, ops, substitute, unbind
from ...topic import ProverTopic
from ..scalars.elementary import exp_sum
from ..scalars.powers import real_power
from ..variables import c, f, g, j, l, m, q, step, x, y, z
from .range_sums import range_sum_congruent, sum_empty, sum_first, sum_last, throughout, total

topic = ProverTopic("Rearranging sums")


def _neighbours(y: Term, z: Term, x: Term | None = None) -> bool:
    """Whether two exponents, at a place that the search has picked out, are a fixed step apart."""

    def is_picked(exponent: Term) -> bool:
        return any(part.op is ops.CHOOSE for part in exponent.subterms())

    return is_picked(y) and not is_picked(tidy(y - z)) and typical(y - z) > 0


topic.fact(
    "neighbouring-powers",
    "laws of powers",
    eq(x**y, x**z * x ** (y - z)),
    [x > 0],
    by=[*(real_power(y=each) for each in (y, z, y - z)), exp_sum(x=z * log(x), y=(y - z) * log(x))],
    use=when(x**y, x**z, quiet=True, propose=_neighbours),
    routine=True,
)
topic.corollary(
    "neighbouring-exponentials",
    eq(exp(z), exp(y) * exp(z - y)),
    by=exp_sum(x=y, y=z - y),
    use=when(exp(y), exp(z), quiet=True, propose=_neighbours),
    routine=True,
)


def is_written_out(first: Term, last: Term) -> bool:
    """Whether algebra alone adds up the terms."""
    length = value_of(last - first)
    return length is not None and length < LONGEST_SCALAR_EXPANSION


def is_open(summand: Term, first: Term, last: Term) -> bool:
    """Whether a sum has no closed form."""
    return not is_written_out(first, last) and antidifference(summand) is None


def may_exceed(larger: Term, smaller: Term) -> bool:
    return any(number > 0 for _, number in normal_form(larger - smaller).parts)


def _cuts(f: Term, m: Term, j: Term, g: Term, l: Term, q: Term) -> Proposals:
    """The ends of another sum of the same terms."""
    if same(f, g) and is_open(f, m, j):
        for cut in (tidy(l - 1), q):
            if may_exceed(cut, m - 1) and may_exceed(j, cut) and not same(cut, m - 1):
                yield {"l": cut}


_two_parts = eq(total(f), total(f, last=l) + total(f, l + 1))
sum_split = topic.fact(
    "sum-split",
    "split the range",
    _two_parts,
    [m <= l + 1, l <= j],
    steps=lambda: induct(
        j, _two_parts, by=[sum_last(j=j + 1), sum_last(m=l + 1, j=j + 1)], start=l
    ),
    use=when(total(f), total(g, l, q), propose=_cuts),
)


@lru_cache(maxsize=512)
def alignment(summand: Term, other: Term) -> tuple[int, Term, Term] | None:
    """The sign, shift and c such that summand[t] may be c · other[shift + sign · t]."""
    index, body = unbind(summand, [other])
    theirs = open_with(other, index)
    for own, wanted in _places(body, theirs, index):
        slopes = [value_of(substitute(each, {index: index + 1}) - each) for each in (own, wanted)]
        if any(slope not in (1, -1) for slope in slopes):
            continue
        sign = 1 if slopes[0] == slopes[1] else -1
        shift = tidy(slopes[1] * substitute(own - wanted, {index: ZERO}))
        algebra = Algebra(index)
        moved = algebra.plain(at(other, shift + sign * index))
        if moved != 0 and not algebra.varying(ratio := algebra.plain(body) / moved):
            return sign, shift, algebra.term(ratio)
    return None


def _places(body: Term, other: Term, index: Var) -> Iterator[tuple[Term, Term]]:
    """Integers within two summands that may play the same part."""
    own, theirs = position(body, index), position(other, index)
    if own is not None and theirs is not None:
        yield own, theirs
    elif own is None and theirs is None:
        yield from ((x, y) for x in _counts(body, index) for y in _counts(other, index))


def _counts(term: Term, index: Var) -> Iterator[Term]:
    if index in term.free and not term.loose:
        if term.sort == index.sort:
            yield term
        else:
            yield from (count for arg in term.args for count in _counts(arg, index))


def _aligned(sign: int) -> Trigger:
    def propose(f: Term, m: Term, j: Term, g: Term, l: Term, q: Term, goal: Term) -> Proposals:
        if same(f, g) or not occurs(total(g, l, q), goal) or not is_open(f, m, j):
            return
        if found := alignment(f, g):
            direction, shift, multiple = found
            if direction == sign:
                yield {"c": multiple, "l": shift}

    return when(total(f), total(g, l, q), propose=propose)


sum_shift = topic.fact(
    "sum-shift",
    "re-index the sum",
    eq(total(f), c * total(g, m + l, j + l)),
    [throughout(eq(f[step], c * g[step + l]))],
    by=range_sum_congruent(g=lam(step, c * g[step + l])),
    use=_aligned(1),
)


@topic.supporting(
    "sum-reversal",
    "add the terms in the opposite order",
    eq(total(f), c * total(g, l - j, l - m)),
    [throughout(eq(f[step], c * g[l - step]))],
    use=_aligned(-1),
)
def sum_reversal() -> Proof:
    mirrored = lam(step, g[l - step])
    claim = eq(total(mirrored), total(g, l - j, l - m))
    ends = [sum_last(f=mirrored, j=j + 1), sum_first(f=g, m=l - j - 1, j=l - m)]
    yield (always := induct(j, claim, by=ends, start=m - 1))
    empty = [sum_empty(f=mirrored), sum_empty(f=g, m=l - j, j=l - m)]
    yield have(claim, by=[always, *empty])
    scaled = lam(step, c * g[l - step])
    yield have(eq(total(f), total(scaled)), by=range_sum_congruent(g=scaled))
