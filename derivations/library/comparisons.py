"""The norms against each other, weighted averages, and the norms of matrices."""

from collections.abc import Iterator
from itertools import permutations

from ..kernel import normal_form
from ..symbols import (
    Var,
    distribution,
    eq,
    exists,
    identity,
    max_over,
    min_over,
    norm,
    ones,
    size,
    span,
    sqrt,
    stochastic,
    sum_over,
    vector,
)
from ..tactics import Instance, Step, calc, have, induct, let, pick, suppose, when
from ..terms import Lam, Term, lam, linear, ops
from ..terms.linear import X, Y, Z
from . import norms
from .matrices import power_step, rows_monotone
from .norms import (
    cauchy_schwarz,
    entry_at_most_norm,
    holder,
    norm_by_vector,
    operator_norm,
    row_at_most_norm,
    row_attaining_norm,
    triangle,
    triangle_l1,
    triangle_l2,
)
from .summands import differences, through_operators
from .sums import sum_monotone, sum_nonnegative, term_at_most_sum
from .topic import Result, Script, Topic
from .variables import M2, B, L, M, c, ix, iy, j, u, v, vy, w, wy, x, y

MOST_NORMS = 5
topic = Topic("Comparing norms", after=norms.topic)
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
    use=[when(abs(u), cost=0)],
    routine=True,
)
topic.fact(
    "absolute-value-norm",
    "each entry is at most the norm",
    abs(u) <= norm(u),
    use=[when(abs(u), norm(u), cost=0)],
    routine=True,
)


def _by_entry(vector: Term) -> bool:
    return isinstance(vector, Lam) or vector.op in (ops.ABS, ops.MAX, ops.MIN, ops.SQRT)


topic.fact(
    "average-monotone",
    "comparing the sums term by term",
    M @ vy <= M @ wy,
    [vy <= wy, M >= 0],
    by=rows_monotone,
    use=[
        when(
            M @ vy,
            M @ wy,
            propose=lambda M, v, w: (_by_entry(v) or _by_entry(w)) and ops.FILL not in (v.op, w.op),
        )
    ],
)
topic.fact(
    "between-extremes",
    "each entry lies between the least and the largest",
    (vy <= max_over(iy, vy(iy))) & (min_over(iy, vy(iy)) <= vy),
    use=[
        when(M @ vy, propose=lambda M, v: _by_entry(v)),
        when(wy @ vy, propose=lambda w, v: _by_entry(v)),
    ],
    routine=True,
)


def _against_the_rest_steps() -> Iterator[Step]:
    others = [term_at_most_sum(u=abs(u) + sign * u, x=ix) for sign in (1, -1)]
    yield suppose([], have(abs(_twice(ix) - _total) <= norm(u, 1), by=others), fixing=[ix])


topic.fact(
    "entry-against-the-rest",
    "one entry against the sum of the others",
    (_twice <= norm(u, 1) + _total) & (_total - norm(u, 1) <= _twice),
    steps=_against_the_rest_steps,
    use=[when(norm(u, 1))],
)
entry_at_most_l1 = topic.fact(
    "entry-at-most-l1",
    "each entry is at most the 1-norm",
    (u <= norm(u, 1)) & (-norm(u, 1) <= u),
    steps=lambda: [
        suppose(
            [], have(abs(u(ix)) <= norm(u, 1), by=term_at_most_sum(u=abs(u), x=ix)), fixing=[ix]
        )
    ],
    use=[when(norm(u, 1), cost=0)],
)
_squares = lam(ix, u(ix) ** 2)
topic.fact(
    "entry-at-most-l2",
    "each entry is at most the 2-norm",
    (u <= norm(u, 2)) & (-norm(u, 2) <= u),
    steps=lambda: [
        suppose(
            [], have(abs(u(ix)) <= norm(u, 2), by=term_at_most_sum(u=_squares, x=ix)), fixing=[ix]
        )
    ],
    use=[when(norm(u, 2), cost=0)],
)
topic.fact(
    "sum-at-most-l1",
    "triangle inequality",
    abs(_total) <= norm(u, 1),
    by=[sum_monotone(u=sign * u, v=abs(u)) for sign in (1, -1)],
    use=[when(norm(u, 1))],
)
l1_at_most_max = topic.fact(
    "l1-at-most-max",
    "no entry exceeds the largest",
    norm(u, 1) <= _count * norm(u),
    by=sum_monotone(u=abs(u), v=norm(u) * ones(X)),
    use=[when(norm(u, 1), _count), when(norm(u, 1), cost=2)],
)
l2_between = topic.fact(
    "l2-squared-at-most-l1-max",
    "Hölder's inequality",
    norm(u, 2) ** 2 <= norm(u, 1) * norm(u),
    by=holder(v=u),
    use=[when(norm(u, 2), cost=2)],
)
topic.fact(
    "l2-at-most-l1",
    "the 2-norm is at most the 1-norm",
    norm(u, 2) <= norm(u, 1),
    by=[l2_between, entry_at_most_l1],
    use=[when(norm(u, 2))],
)
topic.fact(
    "l2-at-most-max",
    "no entry exceeds the largest",
    norm(u, 2) <= sqrt(_count) * norm(u),
    by=[l2_between, l1_at_most_max],
    use=[when(norm(u, 2), _count), when(norm(u, 2), cost=3)],
)
topic.fact(
    "l1-at-most-l2",
    "the Cauchy–Schwarz inequality",
    norm(u, 1) <= sqrt(_count) * norm(u, 2),
    steps=lambda: [
        same := have(
            eq(norm(abs(u), 2), norm(u, 2)),
            by=[
                sum_monotone(u=lam(ix, p(ix) ** 2), v=lam(ix, q(ix) ** 2))
                for p, q in ((u, abs(u)), (abs(u), u))
            ],
        ),
        have(
            norm(u, 1) <= sqrt(_count) * norm(u, 2), by=[same, cauchy_schwarz(u=abs(u), v=ones(X))]
        ),
    ],
    use=[when(norm(u, 1), _count), when(norm(u, 1), norm(v, 2), cost=2)],
)


def _sides_of_triangle(u: Term, v: Term, w: Term) -> list[dict[str, Term]]:
    """The last two vectors, signed so that they add up to the first."""
    pairs = [(first, second) for first in (v, -v) for second in (w, -w)]
    return [{"u": p, "v": q} for p, q in pairs if normal_form(p + q) is normal_form(u)][:1]


def _triangles(x: Term, y: Term) -> Iterator[dict[str, Term]]:
    """Each way in which two of the vectors under norms in x ≤ y add up to a third."""
    norms = (t for t in (x - y).subterms() if t.op is linear.NORM_INF and not t.loose)
    vectors = [term.args[0] for term in norms][:MOST_NORMS]
    for whole, first, second in permutations(vectors, 3):
        if whole.sort == first.sort == second.sort and vectors.index(first) < vectors.index(second):
            yield from _sides_of_triangle(whole, first, second)


topic.fact(
    "triangle-as-written",
    triangle.title,
    triangle.conclusion,
    by=triangle,
    use=[when(x <= y, cost=0, quiet=True, wanted=True, propose=_triangles)],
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
            when(length(u), length(v), length(w), cost=0, propose=_sides_of_triangle),
            when(length(u + v)),
            when(length(u - v), propose=lambda u, v: [{"v": -v}]),
        ],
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
    use=[when(norm(c * u, 1), cost=0)],
)
topic.fact(
    "l2-scales",
    "a norm scales",
    eq(norm(c * u, 2), abs(c) * norm(u, 2)),
    use=[when(norm(c * u, 2), cost=0)],
)

distribution_l1 = topic.fact(
    "distribution-l1",
    "a distribution sums to 1",
    eq(norm(u, 1), 1),
    [distribution(u)],
    by=[sum_monotone(u=abs(u), v=u), sum_monotone(v=abs(u))],
    use=[when(norm(u, 1), cost=0), when(distribution(u), cost=2)],
)
_second_moment = sum_over(ix, w(ix) * u(ix) ** 2)
topic.fact(
    "jensen-square",
    "Jensen's inequality",
    (w @ u) ** 2 <= _second_moment,
    [distribution(w)],
    by=sum_nonnegative(u=lam(ix, w(ix) * (u(ix) - w @ u) ** 2)),
    use=[
        when((w @ u) ** 2, cost=0),
        when((M @ vy)(ix) ** 2, cost=0, propose=lambda M, v, x: [{"w": M(x), "u": v}]),
    ],
)


def _span_steps() -> Iterator[Step]:
    yield let(c, (max_over(ix, v(ix)) + min_over(ix, v(ix))) / 2)
    yield (
        calc(abs(u @ v))
        .eq(abs(u @ (v - c)))
        .le(norm(u, 1) * norm(v - c), by=holder(v=v - c))
        .le(norm(u, 1) * span(v) / 2)
    )


topic.fact(
    "holder-span",
    "Hölder's inequality, after centring",
    abs(u @ v) <= norm(u, 1) * span(v) / 2,
    [eq(_total, 0)],
    steps=_span_steps,
    use=[
        when(
            norm(u, 1),
            v,
            cost=2,
            propose=lambda u, v: v.op not in (ops.FILL, ops.SUB, ops.APPLY, ops.ABS),
        )
    ],
)
topic.fact(
    "holder-any",
    "Hölder's inequality",
    abs(u @ v) <= norm(u, 1) * norm(v),
    by=holder,
    use=[when(norm(u, 1), norm(v))],
)


def _mass_steps() -> Iterator[Step]:
    bounds = [
        sum_monotone(u=lam(ix, sign * u(ix) * M(ix, iy)), v=lam(ix, abs(u(ix)) * M(ix, iy)))
        for sign in (1, -1)
    ]
    yield (
        entries := suppose([], have(abs((u @ M)(iy)) <= (abs(u) @ M)(iy), by=bounds), fixing=[iy])
    )
    yield (
        calc(norm(u @ M, 1))
        .le(abs(u) @ (M @ ones(Y)), by=[entries, sum_monotone(u=abs(u @ M), v=abs(u) @ M)])
        .eq(norm(u, 1))
    )


topic.fact(
    "transition-keeps-mass",
    "a stochastic matrix does not expand the 1-norm of a row",
    norm(u @ M, 1) <= norm(u, 1),
    [stochastic(M)],
    steps=_mass_steps,
    use=[when(norm(u @ M, 1), cost=0)],
)

topic.fact(
    "entry-within-matrix-norm",
    "each entry is at most the norm",
    (norm(M) >= M) & (-norm(M) <= M),
    steps=lambda: [
        suppose([], have(abs(M(ix, iy)) <= norm(M), by=entry_at_most_norm), fixing=[ix, iy])
    ],
    use=[when(norm(M))],
)
vz = Var("v", vector(Z))
stochastic_norm = topic.fact(
    "stochastic-norm",
    "the rows are distributions",
    eq(norm(M), 1),
    [stochastic(M)],
    steps=lambda: [
        pick(ix, norm(M) <= norm(M(ix), 1), by=row_attaining_norm(M=M)),
        have(eq(norm(M), 1), by=[row_at_most_norm, distribution_l1(u=M(ix))]),
    ],
    use=[when(norm(M), cost=0)],
)
submultiplicative = topic.fact(
    "submultiplicative",
    "the norm of a product is at most the product of the norms",
    norm(M @ L) <= norm(M) * norm(L),
    steps=lambda: [
        pick(
            vz,
            (norm(vz) <= 1) & exists(ix, norm(M @ L) <= (M @ L @ vz)(ix)),
            by=norm_by_vector(M=M @ L),
        ),
        calc(norm(M @ L))
        .le(norm(M @ (L @ vz)))
        .le(norm(M) * norm(L @ vz), by=operator_norm(M=M, v=L @ vz))
        .le(norm(M) * norm(L), by=operator_norm(M=L, v=vz)),
    ],
    use=[when(norm(M @ L), cost=0)],
)


def largest_rows(*matrices: Term) -> list[Instance]:
    return [lemma(M=each) for lemma in (row_at_most_norm, row_attaining_norm) for each in matrices]


def _by_rows(claim: Term, matrix: Term, *reasons: Instance) -> Script:
    """A bound on the norm of a matrix, from its largest row."""
    return lambda: [
        pick(ix, norm(matrix) <= norm(matrix(ix), 1), by=row_attaining_norm(M=matrix)),
        have(claim, by=[*reasons, *(row_at_most_norm(M=each) for each in (M, M2))]),
    ]


_sum_bound = norm(M + M2) <= norm(M) + norm(M2)
matrix_triangle = topic.fact(
    "matrix-triangle",
    "triangle inequality",
    _sum_bound & eq(norm(-M2), norm(M2)) & eq(norm(-M), norm(M)),
    steps=_by_rows(_sum_bound, M + M2, triangle_l1(u=M(ix), v=M2(ix))),
    use=[
        when(norm(M + M2)),
        when(norm(M - M2), cost=2, propose=lambda M, M_prime: [{"M_prime": -M_prime}]),
        when(
            norm(M),
            norm(M2),
            norm(Var("M_2", M.sort)),
            cost=0,
            propose=lambda M, M_prime, M_2: [
                {"M": s["u"], "M_prime": s["v"]} for s in _sides_of_triangle(M, M_prime, M_2)
            ],
        ),
    ],
)
topic.fact(
    "stochastic-distance",
    "two distributions are at most 2 apart",
    norm(M - M2) <= 2,
    [stochastic(M), stochastic(M2)],
    by=[matrix_triangle(M_prime=-M2), stochastic_norm(M=M), stochastic_norm(M=M2)],
    use=[when(norm(M - M2), cost=0, quiet=True)],
)
matrix_norm_scales = topic.fact(
    "matrix-norm-scales",
    "a norm scales",
    eq(norm(c * M), abs(c) * norm(M)),
    steps=lambda: [
        rows := suppose(
            [],
            have(eq(norm((c * M)(ix), 1), abs(c) * norm(M(ix), 1)), by=l1_scales(u=M(ix))),
            fixing=[ix],
        ),
        have(eq(norm(c * M), abs(c) * norm(M)), by=[rows, *largest_rows(M, c * M)]),
    ],
    use=[when(norm(c * M), cost=0)],
)
_power_bound = norm(B**j) <= norm(B) ** j
topic.fact(
    "norm-of-power",
    submultiplicative.title,
    _power_bound,
    [j >= 0],
    steps=lambda: [
        induct(
            j,
            _power_bound,
            calc(norm(B ** (j + 1)))
            .eq(norm(B @ B**j), by=power_step(k=j, M=B))
            .le(norm(B) ** (j + 1), by=submultiplicative),
            base=stochastic_norm(M=identity(X)),
        )
    ],
    use=[when(norm(B**j))],
)
