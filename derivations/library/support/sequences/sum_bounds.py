"""Bounds on sums over a range that have no closed form."""

from collections.abc import Sequence

import sympy

from ....symbols import eq, exists, forall, implies, sequence
from ....tactics import Proof, Proposals, Step, Trigger, have, induct, pick, suppose, when
from ....tactics.proposals.algebra import (
    ONE,
    ZERO,
    Algebra,
    added,
    factors,
    occurs,
    product,
    same,
    tidy,
)
from ....tactics.proposals.envelopes import LOWER, UPPER, Envelope, is_explicit, place_of
from ....tactics.views import ascending, is_scalar_relation, value_of
from ....terms import REAL, Term, Var, lam, open_with, ops, unbind
from ...topic import ProverTopic, Result
from ..variables import b, c, f, g, j, l, m, q, step
from . import closed_forms
from .limit_laws import example
from .range_sums import range_sum_monotone, sum_last, throughout, total
from .reindexing import is_open, is_written_out, sum_split

topic = ProverTopic("Bounds on sums")
h = Var("h", sequence(REAL))
TERM_BY_TERM = range_sum_monotone.title
_EXTREMA = {ops.SUPREMUM: ops.LE, ops.MAXIMUM: ops.LE, ops.INFIMUM: ops.GE, ops.MINIMUM: ops.GE}


def enveloped(summand: Term, side: int, given: Sequence[Term], goal: Term) -> list[Term]:
    """The bounds on the terms that the givens offer, or the suprema in the goal."""
    index, body = unbind(summand, [*given, goal])
    extrema = [
        forall(index, _EXTREMA[part.op](open_with(part.args[1], index), part))
        for part in goal.subterms()
        if part.op in _EXTREMA and not part.loose and part.args[1].sort == h.sort
    ]
    envelopes = [Envelope(index, given, argument=each) for each in (0, 1)]
    envelopes += [Envelope(index, extrema)] * bool(extrema)
    bounds = dict.fromkeys(envelope.bound(body, side) for envelope in envelopes)
    # Bounds by other unknowns could lead from one to the next for ever, so only the goal gets them.
    stated = occurs(lam(index, body), goal)
    useful = (
        bound for bound in bounds if not same(bound, body) and (stated or is_explicit(bound, index))
    )
    # A lower bound of 0 has a lemma of its own.
    return [lam(index, tidy(each)) for each in useful if side == UPPER or not same(each, ZERO)]


def _by_envelope(side: int) -> Trigger:
    def propose(f: Term, m: Term, j: Term, given: Sequence[Term], goal: Term) -> Proposals:
        for bound in enveloped(f, side, given, goal) if is_open(f, m, j) else ():
            yield {"g": bound}

    return when(total(f), cost=0, propose=propose)


topic.corollary("terms-at-most", by=range_sum_monotone, use=_by_envelope(UPPER))
topic.corollary(
    "terms-at-least",
    total(g) <= total(f),
    [throughout(g[step] <= f[step])],
    by=range_sum_monotone(f=g, g=f),
    use=_by_envelope(LOWER),
)
range_sum_nonnegative = topic.fact(
    "range-sum-nonnegative",
    "a sum of non-negative terms",
    total(f) >= 0,
    [throughout(f[step] >= 0)],
    by=range_sum_monotone(f=lam(step, 0), g=f),
    use=when(total(f), propose=lambda m, j: not is_written_out(m, j)),
)


def difference(first: Term, second: Term) -> Term:
    """Term by term, with common factors taken out."""
    index, body = unbind(first, [second])
    algebra = Algebra()
    return lam(index, algebra.term(sympy.factor(algebra.plain(body - open_with(second, index)))))


_sizes = lam(step, abs(f[step]))
sum_triangle = topic.fact(
    "sum-triangle",
    "triangle inequality",
    abs(total(f)) <= total(_sizes),
    by=[range_sum_monotone(g=_sizes), range_sum_monotone(f=lam(step, -f[step]), g=_sizes)],
    use=[
        when(abs(total(f)), propose=lambda f, m, j: is_open(f, m, j)),
        when(abs(c * total(f)), propose=lambda f, m, j: is_open(f, m, j)),
        when(abs(total(f) - total(g)), propose=lambda f, g: [{"f": difference(f, g)}]),
    ],
)


def _places(f: Term, m: Term, j: Term, g: Term, l: Term, goal: Term) -> Proposals:
    index, body = unbind(f)
    if is_open(f, m, j) and g[l] in goal.subterms():
        for part in body.subterms():
            if part.op is ops.APPLY and (place := place_of(part, index, g[l])) is not None:
                yield {"l": place}


term_at_most_total = topic.fact(
    "term-at-most-range-sum",
    "one term is at most the sum",
    f[l] <= total(f),
    [throughout(f[step] >= 0), m <= l, l <= j],
    by=[
        sum_split(l=l),
        sum_last(j=l),
        range_sum_nonnegative(j=l - 1),
        range_sum_nonnegative(m=l + 1),
    ],
    use=[
        when(total(f), g[l], propose=_places),
        when(total(f), cost=2, quiet=True, propose=lambda m, j: [{"l": m}, {"l": j}]),
    ],
)


def _gathered(f: Term, m: Term, j: Term, goal: Term) -> Proposals:
    """The goal's sums of this length as one sum, and an equal share of the rest for each term."""
    if not is_scalar_relation(goal) or not is_open(f, m, j):
        return
    algebra = Algebra()
    relation = ascending(goal)
    rest = algebra.plain(relation.args[0] - relation.args[1])
    index, parts = unbind(f, [goal])[0], []
    for symbol in sorted(rest.free_symbols, key=str):
        term, weight = algebra.terms[symbol], sympy.diff(rest, symbol)
        if term.op is ops.SUM_RANGE and same(term.args[1] - term.args[0], j - m):
            entry = open_with(term.args[2], index + term.args[0] - m)
            parts.append(algebra.term(weight) * entry)
            rest = rest.subs(symbol, 0)
    if len(parts) > 1:
        share = algebra.term(sympy.factor(-rest / algebra.plain(j - m + 1)))
        for sign in (1, -1) if goal.op is ops.EQ else (1,):
            yield {"f": lam(index, tidy(sign * added(parts))), "c": tidy(sign * share)}


@topic.supporting(
    "terms-together",
    TERM_BY_TERM,
    total(f) <= (j - m + 1) * c,
    [throughout(f[step] <= c), m <= j + 1],
    use=when(total(f), propose=_gathered),
)
def _constant() -> Proof:
    yield have(total(f) <= total(lam(step, c)), by=range_sum_monotone(g=lam(step, c)))
    counted = closed_forms.telescoping_sum(
        f=lam(step, c), g=lam(step, -step * c), x=(j - m + 1) * c
    )
    yield have(eq(total(lam(step, c)), (j - m + 1) * c), by=counted)


same_place = topic.fact(
    "same-place",
    "equal places hold equal terms",
    eq(f[l], f[j]),
    [eq(l - j, 0)],
    steps=lambda: suppose([eq(l, j)], have(eq(f[l], f[j]))),
    use=when(f[l], f[j], cost=2, quiet=True, propose=lambda l, j: value_of(l - j) is None),
)


@topic.supporting(
    "largest-term",
    "finitely many numbers have a largest",
    exists(l, (m <= l) & (l <= j) & throughout(g[step] <= g[l])),
    [m <= j],
)
def largest_term() -> Proof:
    def largest(place: Term, last: Term) -> Term:
        return (m <= place) & (place <= last) & throughout(g[step] <= g[place], last=last)

    def somewhere(last: Term) -> Term:
        return exists(l, largest(l, last))

    def at_place(place: Term, last: Term) -> Step:
        return have(
            implies(largest(place, last), somewhere(last)),
            by=example(D=lam(l, largest(l, last)), x=place),
        )

    yield (alone := have(largest(m, m), by=same_place))
    yield (first := at_place(m, m))
    yield induct(
        j,
        somewhere(j),
        best := pick(q, largest(q, j)),
        have(implies(g[j + 1] <= g[q], largest(q, j + 1)), by=[best, same_place]),
        have(implies(g[j + 1] > g[q], largest(j + 1, j + 1)), by=[best, same_place]),
        at_place(q, j + 1),
        at_place(j + 1, j + 1),
        start=m,
        base=[alone, first],
    )


def _weighted(f: Term, m: Term, j: Term) -> Proposals:
    """The terms as weights, which are a formula in the index, times something else."""
    if is_open(f, m, j):
        index, body = unbind(f)
        parts = factors(body)
        weights = [p for p in parts if index in p.free and is_explicit(p, index)]
        others = [p for p in parts if p not in weights]
        if not any(index in part.free for part in others):
            weights, others = [], parts
        yield {"g": lam(index, product(others)), "h": lam(index, product(weights))}


def _mean_value(name: str, word: str, sign: int) -> Result:
    def compared(place: Term) -> Term:
        sides = total(f), g[place] * total(h)
        return (m <= place) & (place <= j) & ops.LE(*sides[::sign])

    def steps() -> Proof:
        extreme = (m <= q) & (q <= j) & throughout(ops.MUL(sign, g[step]) <= sign * g[q])
        yield (best := pick(q, extreme, by=largest_term(g=lam(step, sign * g[step]))))
        low, high = (f, lam(step, g[q] * h[step]))[::sign]
        yield (holds := have(compared(q), by=[best, range_sum_monotone(f=low, g=high)]))
        yield have(exists(l, compared(l)), by=[holds, example(D=lam(l, compared(l)), x=q)])

    return topic.fact(
        name,
        f"bound each term by the {word}",
        exists(l, compared(l)),
        [m <= j, throughout(eq(f[step], h[step] * g[step]) & (h[step] >= 0))],
        steps=steps,
        use=when(total(f), propose=_weighted),
    )


_mean_value("at-most-largest-term", "largest", 1)
_mean_value("at-least-smallest-term", "smallest", -1)


def cofactor(summand: Term, other: Term) -> Term | None:
    """The g such that summand² is other · g, if no unknown is left to divide by."""
    index, body = unbind(summand, [other])
    algebra = Algebra(index)
    quotient = algebra.plain(body**2 / open_with(other, index))
    for symbol, term in list(algebra.terms.items()):
        if term.op in (ops.SQRT, ops.ABS):
            inside = algebra.plain(term.args[0]) ** (1 if term.op is ops.SQRT else 2)
            quotient = quotient.subs(symbol**2, inside)
    quotient = sympy.cancel(quotient)
    divisors = algebra.varying(sympy.denom(quotient))
    if all(is_explicit(algebra.terms[symbol], index) for symbol in divisors):
        return lam(index, algebra.term(sympy.factor(quotient)))
    return None


def squares_a_sum(goal: Term) -> bool:
    """Whether a sum stands under a power or a root."""
    outer = (term for term in goal.subterms() if term.op in (ops.POW, ops.SQRT))
    return any(p.op in (ops.SUM_RANGE, ops.SERIES) for term in outer for p in term.subterms())


def _cofactors(h: Term, f: Term, m: Term, j: Term, goal: Term) -> Proposals:
    stated = all(occurs(total(each, m, j), goal) for each in (h, f))
    if stated and squares_a_sum(goal) and (other := cofactor(h, f)) is not None:
        yield {"g": other}


_dominated = throughout((h[step] ** 2 <= f[step] * g[step]) & (f[step] >= 0) & (g[step] >= 0))
mixed_squares = topic.corollary(
    "mixed-squares",
    b**2 * total(f) - 2 * b * c * total(h) + c**2 * total(g) >= 0,
    [_dominated],
    by=range_sum_nonnegative(f=lam(step, b**2 * f[step] - 2 * b * c * h[step] + c**2 * g[step])),
)


@topic.supporting(
    "range-cauchy-schwarz",
    "the Cauchy–Schwarz inequality",
    (total(h) ** 2 <= total(f) * total(g)) & (total(f) >= 0) & (total(g) >= 0),
    [_dominated],
    use=when(total(h), total(f), propose=_cofactors),
)
def _cauchy_schwarz() -> Proof:
    pairs = (
        (total(g), total(h)),
        (total(h), total(f)),
        (ONE, ONE),
        (ONE, -ONE),
        (ONE, ZERO),
        (ZERO, ONE),
    )
    for first, second in pairs:
        yield have(
            first**2 * total(f) - 2 * first * second * total(h) + second**2 * total(g) >= 0,
            by=mixed_squares(b=first, c=second),
        )
