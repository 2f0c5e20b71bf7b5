"""The norms of vectors against each other, and weighted averages."""

from itertools import permutations

from ....kernel import normal_form
from ....symbols import (
    distribution,
    eq,
    max_over,
    min_over,
    norm,
    ones,
    size,
    span,
    sqrt,
    stochastic,
    sum_over,
)
from ....tactics import Proof, Proposals, Weight, calc, for_any, have, let, when
from ....tactics.proposals.termwise import differences, over_pairs, through_operators
from ....terms import Lam, Op, Term, lam, linear, open_with, ops, unbind
from ....terms.linear import X, Y
from ...norms import cauchy_schwarz, holder, triangle, triangle_l1, triangle_l2
from ...topic import ProverTopic, Result
from ..variables import M, c, ix, iy, u, v, vy, w, wy, x, y
from .index_sums import sum_monotone, sum_nonnegative, term_at_most_sum
from .matrices import rows_monotone

MOST_NORMS = 5
topic = ProverTopic("Comparing norms")
_total, _count, _twice = sum_over(ix, u(ix)), size(X), ops.MUL(2, u)


def _either_way(x: Term, y: Term) -> list[dict[str, Term]]:
    return [*differences(x, y), *differences(y, x)]


topic.fact(
    "term-by-term",
    "comparing the sums term by term",
    _total >= 0,
    [u >= 0],
    by=sum_nonnegative,
    use=[
        when(x <= y, wanted=True, propose=lambda x, y: differences(x, y)),
        when(
            x <= y,
            cost=2,
            wanted=True,
            propose=lambda x, y: differences(*map(through_operators, (x, y))),
        ),
        when(eq(x, y), wanted=True, propose=_either_way),
    ],
)

topic.fact(
    "absolute-value-bounds",
    "absolute values",
    (u <= abs(u)) & (-u <= abs(u)) & (abs(u) >= 0),
    routine=True,
    counts_as=Weight.DEFINING,
)
topic.fact(
    "absolute-value-norm",
    "each entry is at most the norm",
    abs(u) <= norm(u),
    use=when(abs(u), norm(u), cost=0),
    routine=True,
    counts_as=Weight.DEFINING,
)


def _by_entry(vector: Term) -> bool:
    return isinstance(vector, Lam) or vector.op in (ops.ABS, ops.MAX, ops.MIN, ops.SQRT)


topic.fact(
    "average-monotone",
    "comparing the sums term by term",
    M @ vy <= M @ wy,
    [vy <= wy, M >= 0],
    by=rows_monotone,
    use=when(
        M @ vy,
        M @ wy,
        propose=lambda v, w: (_by_entry(v) or _by_entry(w)) and ops.FILL not in (v.op, w.op),
    ),
    counts_as=Weight.AVERAGING,
)


def _recurring(v: Term, w: Term) -> list[dict[str, Term]]:
    """A side that the other side holds too, as in v ≤ r + γ P v, is bounded at its extremes."""
    sides = ((v, w), (w, v))
    return [{"v": side} for side, other in sides if side.free and side in other.subterms()]


topic.fact(
    "between-extremes",
    "each entry lies between the least and the largest",
    (vy <= max_over(iy, vy(iy))) & (min_over(iy, vy(iy)) <= vy),
    use=[
        when(M @ vy, propose=lambda v: _by_entry(v)),
        when(wy @ vy, propose=lambda v: _by_entry(v)),
        *(
            when(relation, cost=2, stated=True, propose=_recurring)
            for relation in (vy <= wy, eq(vy, wy))
        ),
    ],
    routine=True,
    counts_as=Weight.AVERAGING,
)


@topic.supporting(
    "entry-against-the-rest",
    "one entry against the sum of the others",
    (_twice <= norm(u, 1) + _total) & (_total - norm(u, 1) <= _twice),
    use=when(),
)
def _against_the_rest() -> Proof:
    others = [term_at_most_sum(u=abs(u) + sign * u, x=ix) for sign in (1, -1)]
    yield for_any([ix], have(abs(_twice(ix) - _total) <= norm(u, 1), by=others))


entry_at_most_l1 = topic.fact(
    "entry-at-most-l1",
    "each entry is at most the 1-norm",
    (u <= norm(u, 1)) & (-norm(u, 1) <= u),
    steps=lambda: for_any(
        [ix], have(abs(u(ix)) <= norm(u, 1), by=term_at_most_sum(u=abs(u), x=ix))
    ),
    use=when(cost=0),
    counts_as=Weight.DEFINING,
)
_squares = lam(ix, u(ix) ** 2)
topic.fact(
    "entry-at-most-l2",
    "each entry is at most the 2-norm",
    (u <= norm(u, 2)) & (-norm(u, 2) <= u),
    steps=lambda: for_any(
        [ix], have(abs(u(ix)) <= norm(u, 2), by=term_at_most_sum(u=_squares, x=ix))
    ),
    use=when(cost=0),
    counts_as=Weight.DEFINING,
)
topic.fact(
    "sum-at-most-l1",
    "triangle inequality",
    abs(_total) <= norm(u, 1),
    by=[sum_monotone(u=sign * u, v=abs(u)) for sign in (1, -1)],
    use=when(norm(u, 1)),
)
l1_at_most_max = topic.fact(
    "l1-at-most-max",
    "no entry exceeds the largest",
    norm(u, 1) <= _count * norm(u),
    by=sum_monotone(u=abs(u), v=norm(u) * ones(X)),
    use=[when(norm(u, 1), _count), when(cost=2)],
)
l2_between = topic.corollary(
    "l2-squared-at-most-l1-max",
    norm(u, 2) ** 2 <= norm(u, 1) * norm(u),
    by=holder(v=u),
    use=when(norm(u, 2), cost=2),
)
topic.fact(
    "l2-at-most-l1",
    "the 2-norm is at most the 1-norm",
    norm(u, 2) <= norm(u, 1),
    by=[l2_between, entry_at_most_l1],
    use=when(),
)
topic.fact(
    "l2-at-most-max",
    "no entry exceeds the largest",
    norm(u, 2) <= sqrt(_count) * norm(u),
    by=[l2_between, l1_at_most_max],
    use=[when(norm(u, 2), _count), when(cost=3)],
)
topic.fact(
    "l1-at-most-l2",
    "the Cauchy–Schwarz inequality",
    norm(u, 1) <= sqrt(_count) * norm(u, 2),
    by=[
        have(
            eq(norm(abs(u), 2), norm(u, 2)),
            by=[
                sum_monotone(u=lam(ix, p(ix) ** 2), v=lam(ix, q(ix) ** 2))
                for p, q in ((u, abs(u)), (abs(u), u))
            ],
        ),
        cauchy_schwarz(u=abs(u), v=ones(X)),
    ],
    use=[when(norm(u, 1), _count), when(norm(u, 1), norm(v, 2), cost=2)],
)


def sides_of_triangle(u: Term, v: Term, w: Term) -> list[dict[str, Term]]:
    """The last two vectors, signed so that they add up to the first."""
    pairs = [(first, second) for first in (v, -v) for second in (w, -w)]
    return [{"u": p, "v": q} for p, q in pairs if normal_form(p + q) is normal_form(u)][:1]


def _triangles(x: Term, y: Term) -> Proposals:
    """Each way in which two of the vectors under norms in x ≤ y add up to a third."""
    norms = (t for t in (x - y).subterms() if t.op is linear.NORM_INF and not t.loose)
    vectors = [term.args[0] for term in norms][:MOST_NORMS]
    for whole, first, second in permutations(vectors, 3):
        if whole.sort == first.sort == second.sort and vectors.index(first) < vectors.index(second):
            yield from sides_of_triangle(whole, first, second)


topic.corollary(
    "triangle-as-written",
    by=triangle,
    use=when(x <= y, cost=0, quiet=True, wanted=True, propose=_triangles),
    counts_as=Weight.TRIANGLE,
)


def _any_norm(order: int, inequality: Result) -> None:
    def length(vector: Term) -> Term:
        return norm(vector, order)

    topic.fact(
        f"l{order}-triangle",
        "triangle inequality",
        (length(u + v) <= length(u) + length(v))
        & eq(length(-u), length(u))
        & eq(length(-v), length(v)),
        by=inequality,
        use=[
            when(length(u), length(v), length(w), cost=0, propose=sides_of_triangle),
            when(),
            when(length(u - v), propose=lambda v: [{"v": -v}]),
        ],
        counts_as=Weight.TRIANGLE,
    )


_any_norm(1, triangle_l1)
_any_norm(2, triangle_l2)
l1_scales = topic.fact(
    "l1-scales",
    "a norm scales",
    eq(norm(c * u, 1), abs(c) * norm(u, 1)),
    by=[
        sum_monotone(u=abs(c * u), v=abs(c) * abs(u)),
        sum_monotone(v=abs(c * u), u=abs(c) * abs(u)),
    ],
    use=when(cost=0),
)
topic.fact("l2-scales", "a norm scales", eq(norm(c * u, 2), abs(c) * norm(u, 2)), use=when(cost=0))

distribution_l1 = topic.fact(
    "distribution-l1",
    "a distribution sums to 1",
    eq(norm(u, 1), 1),
    [distribution(u)],
    by=[sum_monotone(u=abs(u), v=u), sum_monotone(v=abs(u))],
    use=[when(cost=0), when(distribution(u), cost=2)],
)
_second_moment = sum_over(ix, w(ix) * u(ix) ** 2)
topic.fact(
    "jensen-square",
    "Jensen's inequality",
    (w @ u) ** 2 <= _second_moment,
    [distribution(w)],
    by=sum_nonnegative(u=lam(ix, w(ix) * (u(ix) - w @ u) ** 2)),
    use=[
        when(cost=0),
        when((M @ vy)(ix) ** 2, cost=0, propose=lambda M, v, x: [{"w": M(x), "u": v}]),
    ],
)


@topic.supporting(
    "holder-span",
    "Hölder's inequality, after centring",
    abs(u @ v) <= norm(u, 1) * span(v) / 2,
    [eq(_total, 0)],
    use=when(
        norm(u, 1), v, cost=2, propose=lambda v: v.op not in (ops.FILL, ops.SUB, ops.APPLY, ops.ABS)
    ),
)
def _span() -> Proof:
    yield let(c, (max_over(ix, v(ix)) + min_over(ix, v(ix))) / 2)
    yield (
        calc(abs(u @ v))
        .eq(abs(u @ (v - c)))
        .le(norm(u, 1) * norm(v - c), by=holder(v=v - c))
        .le(norm(u, 1) * span(v) / 2)
    )


topic.corollary("holder-any", by=holder, use=when(norm(u, 1), norm(v)))


@topic.supporting(
    "transition-keeps-mass",
    "a stochastic matrix does not expand the 1-norm of a row",
    norm(u @ M, 1) <= norm(u, 1),
    [stochastic(M)],
    use=when(cost=0),
)
def _mass() -> Proof:
    bounds = [
        sum_monotone(u=lam(ix, sign * u(ix) * M(ix, iy)), v=lam(ix, abs(u(ix)) * M(ix, iy)))
        for sign in (1, -1)
    ]
    yield (entries := for_any([iy], have(abs((u @ M)(iy)) <= (abs(u) @ M)(iy), by=bounds)))
    yield (
        calc(norm(u @ M, 1))
        .le(abs(u) @ (M @ ones(Y)), by=[entries, sum_monotone(u=abs(u @ M), v=abs(u) @ M)])
        .eq(norm(u, 1))
    )


def _overlap(name: str, extreme: Op, join: Op) -> None:
    both = extreme(u, v)
    twice, parts = ops.MUL(2, both), join(u + v, abs(u - v))
    whole = join(_total + sum_over(ix, v(ix)), norm(u - v, 1))
    topic.fact(
        f"l1-by-{name}",
        "the smaller and the larger of two numbers differ by their distance",
        eq(ops.MUL(2, sum_over(ix, both(ix))), whole),
        by=[sum_monotone(u=twice, v=parts), sum_monotone(u=parts, v=twice)],
        use=when(both, norm(w, 1), cost=0),
    )


_overlap("minima", ops.MIN, ops.SUB)
_overlap("maxima", ops.MAX, ops.ADD)


def _under_roots(u: Term) -> Proposals:
    index, entry = unbind(u)
    if entry.op is ops.SUM_OVER:
        index, entry = over_pairs(index, entry.args[0])
    if entry.op is ops.APPLY and entry.args[0].op is ops.SQRT:
        entry = sqrt(entry.args[0].args[0](entry.args[1]))
    if entry.op is ops.SQRT:
        yield {"u": lam(index, entry.args[0])}


@topic.supporting(
    "sum-of-roots",
    cauchy_schwarz.title,
    (sum_over(ix, sqrt(u(ix))) ** 2 <= size(X) * sum_over(ix, u(ix))) & (sum_over(ix, u(ix)) >= 0),
    [u >= 0],
    use=when(sum_over(ix, u(ix)), propose=_under_roots),
)
def _sum_of_roots() -> Proof:
    whole, count = sum_over(ix, sqrt(u(ix))), size(X)
    # Each root lies below its tangent at their mean.
    tangents = lam(ix, count**2 * u(ix) - 2 * count * whole * sqrt(u(ix)) + whole**2)
    yield (each := for_any([ix], have(open_with(tangents, ix) >= 0)))
    yield have(_sum_of_roots.claim, by=[each, sum_nonnegative(u=tangents), sum_nonnegative(u=u)])


def _twice_over(u: Term) -> Proposals:
    index, entry = unbind(u)
    if entry.op is ops.SUM_OVER:
        yield {"u": lam(*over_pairs(index, entry.args[0]))}


topic.corollary(
    "double-sum-nonnegative",
    by=sum_nonnegative(u=u),
    use=when(sum_over(ix, u(ix)), cost=2, propose=_twice_over),
)
