"""Series of numbers: their closed forms, and how they add up and split."""

from collections.abc import Sequence

from ....symbols import eq, forall, iff, implies, ne, series
from ....tactics import Proof, Proposals, have, suppose, when
from ....tactics.proposals.algebra import Algebra, added, monomials, occurs, product, same, tidy
from ....tactics.proposals.antidifference import antidifference
from ....tactics.proposals.chain_summands import is_discounted
from ....tactics.proposals.limit_plans import limit_of
from ....terms import Term, lam, open_with, ops, unbind
from ....terms.build import tends
from ....terms.definedness import partial_sums
from ...topic import ProverTopic, Result
from ..variables import b, c, f, g, j, l, m, q, step, x, y
from .closed_forms import are_powers, plain_powers, power_tails, telescoping_sum
from .convergence import (
    limit_linear,
    limit_same,
    limit_scaled,
    n,
)
from .limit_laws import limit_value
from .range_sums import range_sum_congruent, total
from .reindexing import may_exceed, sum_split
from .sum_bounds import difference, h

topic = ProverTopic("Series")


def whole(summand: Term, first: object = m) -> Term:
    return series(step, first, open_with(summand, step))


def converges(summand: Term, first: object = m) -> Term:
    return ops.TENDS(partial_sums(whole(summand, first)), whole(summand, first))


def adds_up_to(summand: Term, value: object, first: object = m) -> Term:
    return converges(summand, first) & eq(whole(summand, first), value)


def onwards(statement: Term, first: object = m) -> Term:
    return forall(step, implies(step >= first, statement))


def partials(summand: Term, first: object = m) -> Term:
    return partial_sums(whole(summand, first))


series_value = topic.fact(
    "series-value",
    "a series is the limit of its partial sums",
    adds_up_to(f, x),
    [ops.TENDS(partials(f), x)],
    by=limit_value(f=partials(f)),
    use=(),
    routine=True,
)
series_from = topic.fact(
    "series-by-partial-sums",
    series_value.title,
    adds_up_to(f, x),
    [tends(n, g[n], x), forall(j, implies(j >= l, eq(total(f, last=j - 1), g[j])))],
    by=[limit_same(f=partials(f), m=l), series_value(x=x)],
)


def _telescoping_steps() -> Proof:
    ends = have(eq(total(f, last=j - 1), g[m] - g[j]), by=telescoping_sum(j=j - 1, x=g[m] - g[j]))
    yield (sums := suppose([j >= m], ends, fixing=[j]))
    rest = limit_scaled(c=-1, b=g[m])
    yield have(adds_up_to(f, x), by=[sums, rest, series_from(g=lam(n, g[m] - g[n]), l=m)])


def _closed(kind: str, title: str, reason: Result | None = None) -> Result:
    def propose(f: Term, m: Term, given: Sequence[Term]) -> Proposals:
        found = antidifference(f)
        if found and (found.kind == "geometric") == (kind == "geometric"):
            rest = limit_of(found.sequence, tuple(given))
            if rest is not None:
                value = tidy(open_with(found.sequence, m) - rest)
                yield {"g": found.sequence, "y": rest, "x": value}

    return topic.fact(
        f"sum-of-{kind}-series",
        title,
        adds_up_to(f, x),
        [onwards(eq(f[step], g[step] - g[step + 1])), tends(n, g[n], y), eq(g[m] - y, x)],
        by=reason or (),
        steps=None if reason else _telescoping_steps,
        use=[
            when(
                whole(f),
                cost=0,
                propose=lambda f, m, given: () if plain_powers(f) else propose(f, m, given),
            ),
            when(whole(f), cost=2, propose=propose),
        ],
    )


telescoping_series = _closed("telescoping", "the series telescopes")
_closed("geometric", "geometric series", telescoping_series)


def _powers(f: Term, m: Term) -> Proposals:
    if values := plain_powers(f):
        scale, base, lead = values.values()
        yield {**values, "x": tidy(scale * base ** (m + lead) / (1 - base))}


topic.fact(
    "series-of-powers",
    "geometric series",
    adds_up_to(f, x),
    [are_powers, tends(n, c ** (n + l), 0), ne(c, 1), m + l >= 0, eq(open_with(power_tails, m), x)],
    by=[
        telescoping_series(g=power_tails, y=0),
        limit_scaled(c=b / (1 - c), g=lam(n, c ** (n + l)), b=0, y=0, x=0),
    ],
    use=when(whole(f), cost=0, propose=_powers),
)


def is_open_series(summand: Term) -> bool:
    return antidifference(summand) is None and not is_discounted(summand)


def _two_parts(f: Term, m: Term) -> Proposals:
    index, body = unbind(f)
    first, *others = map(product, monomials(body, index))
    if others and is_open_series(f):
        yield {"g": lam(index, first), "h": lam(index, added(others))}


series_sum = topic.fact(
    "series-sum",
    "series add term by term",
    adds_up_to(lam(step, g[step] + h[step]), whole(g) + whole(h)),
    [converges(g), converges(h)],
    by=[
        limit_linear(
            c=1, g=partials(g), h=partials(h), y=whole(g), z=whole(h), x=whole(g) + whole(h)
        ),
        series_value(f=lam(step, g[step] + h[step]), x=whole(g) + whole(h)),
    ],
    use=when(whole(f), cost=0, propose=_two_parts),
)


def _constant_factor(f: Term, m: Term) -> Proposals:
    if is_open_series(f):
        index, body = unbind(f)
        algebra = Algebra(index)
        expression = algebra.plain(body)
        constant, rest = expression.as_independent(*algebra.varying(expression), as_Add=False)
        plainer = lam(index, algebra.term(rest))
        if constant != 1 and not same(plainer, lam(index, body)):
            yield {"c": algebra.term(constant), "g": plainer}


@topic.supporting(
    "series-multiple",
    "take out the constant factor",
    adds_up_to(f, c * whole(g)),
    [converges(g), onwards(eq(f[step], c * g[step]))],
    use=when(whole(f), cost=0, propose=_constant_factor),
)
def series_multiple() -> Proof:
    scaled = lam(step, c * g[step])
    agree = have(
        eq(total(f, last=j - 1), c * total(g, last=j - 1)),
        by=range_sum_congruent(g=scaled, j=j - 1),
    )
    yield (sums := suppose([j >= m], agree, fixing=[j]))
    laws = limit_scaled(g=partials(g), b=0, y=whole(g), x=c * whole(g))
    known = series_from(g=lam(n, c * total(g, last=n - 1)), l=m, x=c * whole(g))
    yield have(adds_up_to(f, c * whole(g)), by=[sums, laws, known])


@topic.supporting(
    "series-difference",
    "subtract term by term",
    adds_up_to(h, whole(f) - whole(g)),
    [converges(f), converges(g), onwards(eq(h[step], f[step] - g[step]))],
    use=when(
        whole(f) - whole(g),
        cost=0,
        propose=lambda f, g, m, goal: (
            [{"h": difference(f, g)}]
            * (is_open_series(f) and occurs(whole(f, m) - whole(g, m), goal))
        ),
    ),
)
def _difference() -> Proof:
    lowered = lam(step, -g[step])
    gaps = lam(step, f[step] - g[step])
    yield (second := have(adds_up_to(lowered, -whole(g)), by=series_multiple(f=lowered, c=-1)))
    yield (
        both := have(adds_up_to(gaps, whole(f) - whole(g)), by=[second, series_sum(g=f, h=lowered)])
    )
    yield have(adds_up_to(h, whole(f) - whole(g)), by=[both, series_multiple(f=h, g=gaps, c=1)])


def _at_other_start(f: Term, m: Term, g: Term, l: Term) -> Proposals:
    if is_open_series(f) and same(f, g) and may_exceed(l, m):
        yield {"j": tidy(l - 1)}


def _at_end_of_sum(f: Term, m: Term, g: Term, l: Term, j: Term, goal: Term) -> Proposals:
    if is_open_series(f) and occurs(total(g, l, j), goal) and may_exceed(j + 1, m):
        yield {}


def _first_term(f: Term, m: Term, goal: Term) -> Proposals:
    if is_open_series(f) and occurs(whole(f, m), goal):
        yield {"j": m}


@topic.supporting(
    "series-split",
    "split the series",
    iff(converges(f), converges(f, j + 1))
    & implies(converges(f), eq(whole(f), total(f) + whole(f, j + 1))),
    [m <= j + 1],
    use=[
        when(whole(f), whole(g, l), cost=0, propose=_at_other_start),
        when(whole(f), total(g, l, j), cost=0, propose=_at_end_of_sum),
        when(whole(f), cost=2, propose=_first_term),
    ],
)
def series_split() -> Proof:
    head = total(f)
    parts = have(
        eq(total(f, last=q - 1), head + total(f, j + 1, q - 1)), by=sum_split(j=q - 1, l=j)
    )
    yield (sums := suppose([q >= j + 1], parts, fixing=[q]))
    for known, other, gap in ((m, j + 1, -head), (j + 1, m, head)):
        value, moved = whole(f, known) + gap, lam(n, total(f, known, n - 1) + gap)
        laws = limit_scaled(c=1, g=partials(f, known), b=gap, y=whole(f, known), x=value)
        found = series_from(g=moved, m=other, l=j + 1, x=value)
        yield suppose(
            [converges(f, known)], have(adds_up_to(f, value, other), by=[sums, laws, found])
        )
