"""Suprema and upper limits of sequences, and where a contraction with errors ends up."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from ..symbols import eq, exists, for_every, forall, gamma, iff, implies, k, supremum
from ..tactics import Instance, Proof, Proposals, Trigger, have, induct, pick, suppose, when
from ..tactics.proposals.algebra import ONE, ZERO, Algebra, added, apart, monomials, product, tidy
from ..tactics.proposals.envelopes import LOWER, UPPER, Envelope, is_explicit
from ..tactics.proposals.limit_plans import limit_of
from ..tactics.views import ascending, is_scalar_relation
from ..terms import BOOL, INTEGER, Op, Term, Var, conditions, lam, open_with, ops, unbind
from ..terms.analysis import HAS_MAXIMUM, HAS_SUPREMUM
from ..terms.build import conjuncts, tends
from ..terms.sorts import function
from .basics import e, errors
from .support.sequences import unrolling
from .support.sequences.convergence import (
    decreasing_converges,
    eventually,
    limit_at_least,
    limit_linear,
    limit_order,
    n,
)
from .support.sequences.limit_laws import example, greatest_value, least_upper_bound
from .support.sequences.range_sums import throughout
from .support.sequences.sum_bounds import largest_term
from .support.variables import b, c, f, g, j, l, m, q, step, x
from .topic import ProverTopic

topic = ProverTopic("Upper limits")
D = Var("D", function(INTEGER, BOOL))
_where, _values = lam(n, D(n)), lam(n, f[n])
_sup = ops.SUPREMUM(_where, _values)
LEAST = least_upper_bound.title


class _Bound(NamedTuple):
    """A sequence stays on one side of its limit plus or minus a decreasing null sequence."""

    limit: Term
    rest: Term
    constant: Term


def _bounds(sequence: Term, side: int, given: Sequence[Term]) -> _Bound | None:
    index, body = unbind(sequence, given)
    bound = tidy(Envelope(index, given).bound(body, side))
    value = limit_of(lam(index, bound), tuple(given)) if is_explicit(bound, index) else None
    if value is None:
        return None
    parts = [apart(each, index) for each in monomials(bound, index)]
    rest = added([abs(constant) * product(varying) for constant, varying in parts if varying])
    largest = added([abs(constant) for constant, varying in parts if varying])
    return _Bound(value, lam(index, rest), tidy(value + side * largest))


def _start(where: Term) -> Term:
    index, body = unbind(where)
    for part in map(ascending, reversed(conjuncts(body))):
        if part.op in (ops.LE, ops.LT) and part.args[1] == index and part.args[0].sort == INTEGER:
            return part.args[0] if part.op is ops.LE else part.args[0] + 1
    return ZERO


def _bounded_above(D: Term, f: Term, given: Sequence[Term], goal: Term) -> Proposals:
    if (found := _bounds(f, UPPER, given)) is not None:
        yield {"l": _start(D), "c": found.constant}


def _the_other_side(D: Term, f: Term, given: Sequence[Term], goal: Term) -> Proposals:
    """The largest value that the goal allows the supremum."""
    if is_scalar_relation(goal):
        algebra = Algebra()
        symbol = algebra.plain(ops.SUPREMUM(lam(n, open_with(D, n)), lam(n, open_with(f, n))))
        gap = algebra.plain(goal.args[0] - goal.args[1])
        slope = gap.diff(symbol) if symbol.is_Symbol else None
        if slope is not None and slope != 0 and not slope.has(symbol):
            yield {"l": _start(D), "c": algebra.term(-gap.subs(symbol, 0) / slope)}


def _on_extrema(propose: Callable[..., Iterable[Mapping[str, object]]], cost: int) -> list[Trigger]:
    """A maximum is a supremum, and an infimum is that of the negated terms."""

    def on(op: Op, upwards: bool) -> Trigger:
        def values(D: Term, f: Term, given: Sequence[Term], goal: Term) -> Proposals:
            terms = f if upwards else lam(n, -open_with(f, n))
            return ({"f": terms, **each} for each in propose(D, terms, given, goal))

        return when(op(_where, _values), cost=cost, propose=values)

    return [
        on(op, op in (ops.SUPREMUM, ops.MAXIMUM))
        for op in (ops.SUPREMUM, ops.MAXIMUM, ops.INFIMUM, ops.MINIMUM)
    ]


_below_c = forall(n, implies(D(n), f[n] <= c))
bounded_sequence = topic.fact(
    "bounded-sequence",
    LEAST,
    HAS_SUPREMUM(_where, _values) & (_sup <= c),
    [D(l), _below_c],
    steps=lambda: [
        some := have(exists(n, D(n)), by=example(D=D, x=l)),
        bound := have(exists(c, _below_c), by=example(D=lam(c, _below_c), x=c)),
        have(_sup <= c, by=[some, bound, least_upper_bound(D=D, h=f, y=c)]),
    ],
    use=[
        when(HAS_SUPREMUM(_where, _values), cost=0, propose=_bounded_above),
        *_on_extrema(_bounded_above, cost=0),
        *_on_extrema(_the_other_side, cost=1),
    ],
)
_exists = HAS_SUPREMUM(_where, _values)
_each_below = forall(q, implies(D(q), f[q] <= _sup))
supremum_bounds = topic.fact(
    "supremum-bounds",
    "a supremum bounds each term",
    implies(_exists, _each_below),
    steps=lambda: suppose(
        [_exists],
        suppose([D(q)], have(f[q] <= _sup, by=least_upper_bound(D=D, h=f, x=q)), fixing=[q]),
    ),
    use=_on_extrema(lambda *_: [{}], cost=0),
)


topic.fact(
    "supremum-bounds-first",
    supremum_bounds.title,
    implies(_exists & D(l), f[l] <= _sup),
    by=least_upper_bound(D=D, h=f, x=l),
    use=_on_extrema(lambda D, *_: [{"l": _start(D)}], cost=0),
)


def _ends(D: Term, *_: object) -> Proposals:
    index, body = unbind(D)
    for part in map(ascending, conjuncts(body)):
        if part.op in (ops.LE, ops.LT) and part.args[0] == index and part.args[1].sort == INTEGER:
            yield {"m": _start(D), "j": part.args[1] if part.op is ops.LE else part.args[1] - 1}


_attained = exists(l, (m <= l) & (l <= j) & eq(_sup, f[l]))


@topic.supporting(
    "finite-maximum",
    largest_term.title,
    HAS_MAXIMUM(_where, _values) & _exists & _attained,
    [m <= j, forall(n, iff(D(n), (m <= n) & (n <= j)))],
    use=[
        *_on_extrema(_ends, cost=0),
        *(
            when(has(_where, _values), cost=0, propose=lambda D: _ends(D))
            for has in (HAS_MAXIMUM, HAS_SUPREMUM)
        ),
    ],
)
def finite_maximum() -> Proof:
    largest = (m <= q) & (q <= j) & throughout(f[step] <= f[q])
    yield (best := pick(q, largest, by=largest_term(g=f)))
    attained = greatest_value(D=D, h=f, x=q)
    yield (found := have(attained.parts[1], by=[best, attained]))
    yield have(_attained, by=[best, found])


def tail_supremum(sequence: Term, first: Term) -> Term:
    return supremum(n, first <= n, open_with(sequence, n))


def limsup(sequence: Term) -> Term:
    return ops.LIMSUP(lam(n, open_with(sequence, n)))


def has_limsup(sequence: Term) -> Term:
    return ops.TENDS(lam(j, tail_supremum(sequence, j)), limsup(sequence))


_between = eventually((b <= f[n]) & (f[n] <= c))


@topic.supporting(
    "tail-supremum",
    LEAST,
    eventually(f[n] <= tail_supremum(f, j), j) & (tail_supremum(f, j) <= c),
    [eventually(f[n] <= c), j >= m],
)
def tail_bounds() -> Proof:
    tail = {"D": lam(n, j <= n), "f": f}
    yield (
        bounded := have(
            HAS_SUPREMUM(tail["D"], _values) & (tail_supremum(f, j) <= c),
            by=bounded_sequence(**tail, l=j),
        )
    )
    yield have(eventually(f[n] <= tail_supremum(f, j), j), by=[bounded, supremum_bounds(**tail)])


_suprema = lam(j, tail_supremum(f, j))


def _both_bounds(f: Term, given: Sequence[Term]) -> Proposals:
    below, above = (_bounds(f, side, given) for side in (LOWER, UPPER))
    if below and above:
        yield {"m": ONE, "b": below.constant, "c": above.constant}


@topic.supporting(
    "limsup-exists",
    "a bounded sequence has an upper limit within its bounds",
    ops.TENDS(_suprema, limsup(f)) & (b <= limsup(f)) & (limsup(f) <= c),
    [_between],
    use=[when(each, cost=0, propose=_both_bounds) for each in (limsup(f), ops.LIMIT(_suprema))],
)
def limsup_exists() -> Proof:
    here, later = tail_supremum(f, j), tail_supremum(f, j + 1)
    above = have(eventually(f[n] <= here, j) & (here <= c), by=tail_bounds(j=j))
    falls = have(
        (later <= here) & (b <= here) & (here <= c), by=[above, tail_bounds(c=here, m=j, j=j + 1)]
    )
    yield (falling := suppose([j >= m], above, falls, fixing=[j]))
    yield (
        settles := have(
            ops.TENDS(_suprema, limsup(f)), by=[falling, decreasing_converges(f=_suprema, y=b)]
        )
    )
    ends = [limit_order(f=_suprema, x=limsup(f), y=c), limit_at_least(f=_suprema, x=limsup(f), y=b)]
    yield have((b <= limsup(f)) & (limsup(f) <= c), by=[falling, settles, *ends])


def _fading(f: Term, given: Sequence[Term]) -> Proposals:
    if (above := _bounds(f, UPPER, given)) and above.rest != lam(n, ZERO):
        yield {"m": ONE, "x": above.limit, "g": above.rest}


@topic.supporting(
    "limsup-at-most",
    "what tends to 0 has no part in the upper limit",
    limsup(f) <= x,
    [
        ops.TENDS(_suprema, limsup(f)),
        tends(n, g[n], 0),
        eventually((f[n] <= x + g[n]) & (g[n + 1] <= g[n])),
    ],
    use=when(limsup(f), cost=0, propose=_fading),
)
def limsup_at_most() -> Proof:
    below = have(
        tail_supremum(f, j) <= x + g[j],
        by=[smaller := induct(l, g[l] <= g[j], start=j), tail_bounds(c=x + g[j], m=j)],
    )
    yield (tails := suppose([j >= m], smaller, below, fixing=[j]))
    gaps = lam(n, open_with(_suprema, n) - g[n])
    laws = limit_linear(c=-1, y=0, h=_suprema, z=limsup(f), x=limsup(f))
    yield have(limsup(f) <= x, by=[tails, laws, limit_order(f=gaps, x=limsup(f), y=x)])


_largest_error = supremum(k, k >= 0, errors[k])
_in_the_end = limsup(errors) / (1 - gamma)


@topic.result(
    "contraction-unrolling.limsup",
    "Unrolling for ever",
    (limsup(e) <= _in_the_end) & (_in_the_end <= _largest_error / (1 - gamma)),
    [
        for_every(k, e[k + 1] <= errors[k] + gamma * e[k]),
        for_every(k, e[k] >= 0),
        for_every(k, abs(errors[k]) <= c),
    ],
    positive=True,
)
def contraction_limsup() -> Proof:
    r"""In the long run the start is forgotten, and so are early errors: what remains is at most
    the horizon $1/(1-\gamma)$ times the errors that keep coming. The sequence need not converge."""
    unrolled = unrolling.unrolling["constant", UPPER]
    top, worst = e[0] + c / (1 - gamma), tail_supremum(errors, j)
    level = worst / (1 - gamma)

    def restarted(first: Term, bound: Term) -> Instance:
        fading = gamma ** (l - first)
        value = fading * e[first] + bound * (1 - fading) / (1 - gamma)
        return unrolled(f=e, c=gamma, b=bound, m=first, j=l, x=value)

    yield "Both sequences are bounded, so both have an upper limit."
    yield (bounded := suppose([l >= 0], have(e[l] <= top, by=restarted(ZERO, c)), fixing=[l]))
    yield (first := have(has_limsup(e), by=[bounded, limsup_exists(f=e, m=0, b=0, c=top)]))
    yield (second := have(has_limsup(errors), by=limsup_exists(f=errors, m=0, b=-c)))
    yield "Now restart the recursion at any $j$."
    rest = lam(n, abs(e[j] - level) * gamma ** (n - j))
    later = have(eventually(errors[n] <= worst, j), by=tail_bounds(f=errors, m=0))
    close = have(e[l] <= level + open_with(rest, l), by=[later, restarted(j, worst)])
    closes = suppose([l >= j], close, fixing=[l])
    null = have(ops.TENDS(rest, 0))
    ends = have(
        limsup(e) <= level, by=[first, closes, null, limsup_at_most(f=e, g=rest, m=j, x=level)]
    )
    yield (always := suppose([j >= 0], later, closes, null, ends, fixing=[j]))
    yield "Let $j$ grow."
    suprema = lam(j, worst)
    grown = limit_at_least(f=suprema, x=limsup(errors), y=(1 - gamma) * limsup(e), m=0)
    yield have(limsup(e) <= _in_the_end, by=[always, second, grown])
    yield (
        overall := have(
            eventually(errors[n] <= _largest_error, 0), by=tail_bounds(f=errors, m=0, j=0)
        )
    )
    yield have(
        limsup(errors) <= _largest_error,
        by=[overall, limsup_exists(f=errors, m=0, b=-c, c=_largest_error)],
    )
    for part in conditions(limsup(e) + limsup(errors) + _largest_error):
        yield have(part, by=[first, second, bounded, bounded_sequence])
