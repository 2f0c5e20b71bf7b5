"""Norms of vectors and matrices."""

from ..symbols import eq, exists, forall, larger, norm, size, smaller, sum_over
from ..tactics import Instance, Proof, Weight, calc, for_any, have, let, pick, when
from ..tactics.views import value_of
from ..terms import lam, ops
from ..terms.linear import Y
from .support.linear_algebra.index_sums import (
    maximum_attained,
    sum_monotone,
    sum_nonnegative,
    term_at_most_sum,
)
from .support.scalars import elementary
from .support.variables import M, ix, iy, u, v, vy
from .topic import ProverTopic

topic = ProverTopic("Norms", after=elementary.topic)

topic.fact(
    "norm-bounds",
    "each entry is at most the norm",
    (u <= norm(u)) & (-norm(u) <= u),
    routine=True,
    counts_as=Weight.DEFINING,
)
topic.fact(
    "norm-attained",
    "the norm is the size of some entry",
    exists(ix, norm(u) <= abs(u(ix))),
    by=maximum_attained(u=abs(u)),
    routine=True,
    counts_as=Weight.DEFINING | Weight.TRIANGLE,
)
topic.fact(
    "norm-nonnegative",
    "a norm is non-negative",
    norm(u) >= 0,
    steps=lambda: have(abs(u(ix)) <= norm(u)),
    counts_as=Weight.EVIDENT,
)
triangle = topic.fact(
    "triangle", "triangle inequality", norm(u + v) <= norm(u) + norm(v), counts_as=Weight.TRIANGLE
)

topic.fact(
    "l1-nonnegative",
    "a norm is non-negative",
    norm(u, 1) >= 0,
    by=sum_nonnegative(u=abs(u)),
    counts_as=Weight.EVIDENT,
)
triangle_l1 = topic.fact(
    "triangle-l1",
    "triangle inequality",
    norm(u + v, 1) <= norm(u, 1) + norm(v, 1),
    by=sum_monotone(u=abs(u + v), v=abs(u) + abs(v)),
    counts_as=Weight.TRIANGLE,
)
holder = topic.fact(
    "holder",
    "Hölder's inequality",
    abs(u @ v) <= norm(u, 1) * norm(v),
    by=[sum_monotone(u=lam(ix, sign * u(ix) * v(ix)), v=norm(v) * abs(u)) for sign in (1, -1)],
    use=[when(), when(v @ u, cost=2)],
    counts_as=Weight.AVERAGING,
)

_squares = sum_over(ix, u(ix) ** 2)
l2_squared = topic.fact(
    "l2-squared",
    "the definition of the 2-norm",
    (norm(u, 2) >= 0) & eq(norm(u, 2) ** 2, _squares),
    by=sum_nonnegative(u=lam(ix, u(ix) ** 2)),
    routine=True,
    counts_as=Weight.DEFINING,
)


@topic.supporting(
    "cauchy-schwarz",
    "the Cauchy–Schwarz inequality",
    abs(u @ v) <= norm(u, 2) * norm(v, 2),
    use=[when(u @ v, norm(u, 2)), when(u @ v, norm(v, 2)), when(norm(u, 2), norm(v, 2), cost=2)],
)
def cauchy_schwarz() -> Proof:
    def square_of(first: object, second: object) -> Instance:
        return sum_nonnegative(u=lam(ix, (first * u(ix) - second * v(ix)) ** 2))

    uu, uv, vv = u @ u, u @ v, v @ v
    yield (
        squared := have(
            uv**2 <= uu * vv,
            by=[
                square_of(vv, uv),
                square_of(uv, uu),
                square_of(1, 1),
                square_of(1, -1),
                square_of(1, 0),
                square_of(0, 1),
            ],
        )
    )
    yield have(abs(uv) <= norm(u, 2) * norm(v, 2), by=squared)


triangle_l2 = topic.fact(
    "triangle-l2",
    "triangle inequality",
    norm(u + v, 2) <= norm(u, 2) + norm(v, 2),
    by=cauchy_schwarz,
    counts_as=Weight.TRIANGLE,
)

row_at_most_norm = topic.fact(
    "row-at-most-norm",
    "the norm of a matrix is its largest row sum",
    forall(ix, norm(M(ix), 1) <= norm(M)),
    use=when(norm(M), norm(vy, 1), cost=0),
)
row_attaining_norm = topic.fact(
    "row-attaining-norm",
    "the norm of a matrix is its largest row sum",
    exists(ix, norm(M) <= norm(M(ix), 1)),
    by=maximum_attained(u=lam(ix, norm(M(ix), 1))),
    use=[when(norm(M), norm(vy, 1)), when(norm(M), size(Y))],
)
topic.fact(
    "matrix-norm-nonnegative",
    "a norm is non-negative",
    norm(M) >= 0,
    steps=lambda: have(norm(M(ix), 1) <= norm(M), by=row_at_most_norm),
    counts_as=Weight.EVIDENT,
)


_largest = norm(M) * norm(vy)


@topic.supporting(
    "holder-by-rows",
    "Hölder's inequality, row by row",
    (M @ vy <= _largest) & (-_largest <= M @ vy),
    use=when(
        norm(M), vy, cost=0, propose=lambda v: v.op is not ops.FILL or value_of(v.args[0]) == 1
    ),
    counts_as=Weight.AVERAGING,
)
def holder_by_rows() -> Proof:
    row = (
        calc(abs((M @ vy)(ix)))
        .le(norm(M(ix), 1) * norm(vy), by=holder(u=M(ix), v=vy))
        .le(norm(M) * norm(vy), by=row_at_most_norm)
    )
    yield for_any([ix], row)


operator_norm = topic.corollary(
    "operator-norm", norm(M @ vy) <= _largest, by=holder_by_rows, counts_as=Weight.AVERAGING
)
entry_at_most_norm = topic.fact(
    "entry-at-most-matrix-norm",
    "each entry is at most the norm",
    abs(M(ix, iy)) <= norm(M),
    by=[term_at_most_sum(u=abs(M(ix)), x=iy), row_at_most_norm],
)


@topic.supporting(
    "norm-by-vector",
    "the norm of a matrix is reached at a vector of signs",
    exists(vy, (norm(vy) <= 1) & exists(ix, norm(M) <= (M @ vy)(ix))),
    use=when(),
)
def norm_by_vector() -> Proof:
    yield pick(ix, norm(M) <= norm(M(ix), 1), by=row_attaining_norm(M=M))
    sign = lam(iy, larger(-1, smaller(1, M(ix, iy) / abs(M(ix, iy)))))
    yield let(vy, sign)
    yield have(norm(vy) <= 1)
    yield have(
        norm(M(ix), 1) <= (M @ vy)(ix), by=sum_monotone(u=abs(M(ix)), v=lam(iy, M(ix, iy) * vy(iy)))
    )
