"""Norms of vectors and matrices."""

from collections.abc import Iterator

from ..symbols import eq, exists, forall, larger, norm, size, smaller, sum_over
from ..tactics import Instance, Step, calc, have, let, pick, suppose, when
from ..tactics.views import value_of
from ..terms import lam, ops
from ..terms.linear import Y
from . import matrices
from .sums import maximum_attained, sum_monotone, sum_nonnegative, term_at_most_sum
from .topic import ProverTopic
from .variables import M, ix, iy, u, v, vy

topic = ProverTopic("Norms", after=matrices.topic)

_bounds = (u <= norm(u)) & (-norm(u) <= u)
_attained = exists(ix, norm(u) <= abs(u(ix)))
_before_tags = [
    topic.fact("norm-bounds-entries", "each entry is at most the norm", _bounds),
    topic.fact("norm-at-an-entry", "the norm is the size of some entry", _attained),
]
topic.fact(
    "norm-bounds",
    "each entry is at most the norm",
    _bounds,
    by=_before_tags[0],
    use=[when(norm(u), cost=0)],
    routine=True,
)
topic.fact(
    "norm-attained",
    "the norm is the size of some entry",
    _attained,
    by=_before_tags[1],
    use=[when(norm(u), cost=0)],
    routine=True,
)
topic.fact(
    "norm-nonnegative",
    "a norm is non-negative",
    norm(u) >= 0,
    steps=lambda: [have(abs(u(ix)) <= norm(u))],
    use=[when(norm(u), cost=0)],
    routine=True,
)
triangle = topic.fact("triangle", "triangle inequality", norm(u + v) <= norm(u) + norm(v))

topic.fact(
    "l1-nonnegative",
    "a norm is non-negative",
    norm(u, 1) >= 0,
    by=sum_nonnegative(u=abs(u)),
    use=[when(norm(u, 1), cost=0)],
    routine=True,
)
triangle_l1 = topic.fact(
    "triangle-l1",
    "triangle inequality",
    norm(u + v, 1) <= norm(u, 1) + norm(v, 1),
    by=sum_monotone(u=abs(u + v), v=abs(u) + abs(v)),
)
holder = topic.fact(
    "holder",
    "Hölder's inequality",
    abs(u @ v) <= norm(u, 1) * norm(v),
    by=[sum_monotone(u=lam(ix, sign * u(ix) * v(ix)), v=norm(v) * abs(u)) for sign in (1, -1)],
    use=[when(u @ v), when(v @ u, cost=2)],
)

_squares = sum_over(ix, u(ix) ** 2)
l2_squared = topic.fact(
    "l2-squared",
    "the definition of the 2-norm",
    (norm(u, 2) >= 0) & eq(norm(u, 2) ** 2, _squares),
    by=sum_nonnegative(u=lam(ix, u(ix) ** 2)),
    use=[when(norm(u, 2), cost=0)],
    routine=True,
)


def _cauchy_schwarz_steps() -> Iterator[Step]:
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


cauchy_schwarz = topic.fact(
    "cauchy-schwarz",
    "the Cauchy–Schwarz inequality",
    abs(u @ v) <= norm(u, 2) * norm(v, 2),
    steps=_cauchy_schwarz_steps,
    use=[when(u @ v, norm(u, 2)), when(u @ v, norm(v, 2)), when(norm(u, 2), norm(v, 2), cost=2)],
)
triangle_l2 = topic.fact(
    "triangle-l2",
    "triangle inequality",
    norm(u + v, 2) <= norm(u, 2) + norm(v, 2),
    by=cauchy_schwarz,
)

row_at_most_norm = topic.fact(
    "row-at-most-norm",
    "the norm of a matrix is its largest row sum",
    forall(ix, norm(M(ix), 1) <= norm(M)),
    use=[when(norm(M), norm(vy, 1), cost=0)],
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
    steps=lambda: [have(norm(M(ix), 1) <= norm(M), by=row_at_most_norm)],
    use=[when(norm(M), cost=0)],
    routine=True,
)


def _rows_steps() -> Iterator[Step]:
    row = (
        calc(abs((M @ vy)(ix)))
        .le(norm(M(ix), 1) * norm(vy), by=holder(u=M(ix), v=vy))
        .le(norm(M) * norm(vy), by=row_at_most_norm)
    )
    yield suppose([], row, fixing=[ix])


_largest = norm(M) * norm(vy)
holder_by_rows = topic.fact(
    "holder-by-rows",
    "Hölder's inequality, row by row",
    (M @ vy <= _largest) & (-_largest <= M @ vy),
    steps=_rows_steps,
    use=[
        when(
            norm(M),
            vy,
            cost=0,
            propose=lambda M, v: v.op is not ops.FILL or value_of(v.args[0]) == 1,
        )
    ],
)
operator_norm = topic.fact(
    "operator-norm", "Hölder's inequality, row by row", norm(M @ vy) <= _largest, by=holder_by_rows
)
entry_at_most_norm = topic.fact(
    "entry-at-most-matrix-norm",
    "each entry is at most the norm",
    abs(M(ix, iy)) <= norm(M),
    by=[term_at_most_sum(u=abs(M(ix)), x=iy), row_at_most_norm],
)


def _signs_steps() -> Iterator[Step]:
    yield pick(ix, norm(M) <= norm(M(ix), 1), by=row_attaining_norm(M=M))
    sign = lam(iy, larger(-1, smaller(1, M(ix, iy) / abs(M(ix, iy)))))
    yield let(vy, sign)
    yield have(norm(vy) <= 1)
    yield have(
        norm(M(ix), 1) <= (M @ vy)(ix), by=sum_monotone(u=abs(M(ix)), v=lam(iy, M(ix, iy) * vy(iy)))
    )


norm_by_vector = topic.fact(
    "norm-by-vector",
    "the norm of a matrix is reached at a vector of signs",
    exists(vy, (norm(vy) <= 1) & exists(ix, norm(M) <= (M @ vy)(ix))),
    steps=_signs_steps,
    use=[when(norm(M))],
)
