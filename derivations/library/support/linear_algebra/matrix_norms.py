"""The norms of sums, products and powers of matrices, and of multiples."""

from ....symbols import Var, eq, exists, identity, norm, stochastic, vector
from ....tactics import Instance, Weight, calc, for_any, have, induct, pick, when
from ....terms import Term, as_term
from ....terms.linear import X, Z
from ...norms import (
    entry_at_most_norm,
    norm_by_vector,
    operator_norm,
    row_at_most_norm,
    row_attaining_norm,
    triangle_l1,
)
from ...topic import ProverTopic, Result, Script
from ..variables import M2, B, L, M, c, ix, iy, j, u, v
from .matrices import power_step
from .norm_comparisons import distribution_l1, l1_scales, sides_of_triangle

topic = ProverTopic("Norms of matrices")
topic.fact(
    "entry-within-matrix-norm",
    "each entry is at most the norm",
    (norm(M) >= M) & (-norm(M) <= M),
    steps=lambda: for_any([ix, iy], have(abs(M(ix, iy)) <= norm(M), by=entry_at_most_norm)),
    use=when(),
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
    use=when(cost=0),
    counts_as=Weight.AVERAGING,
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
    use=when(cost=0),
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
        when(),
        when(norm(M - M2), cost=2, propose=lambda M_prime: [{"M_prime": -M_prime}]),
        when(
            norm(M),
            norm(M2),
            norm(Var("M_2", M.sort)),
            cost=0,
            propose=lambda M, M_prime, M_2: [
                {"M": s["u"], "M_prime": s["v"]} for s in sides_of_triangle(M, M_prime, M_2)
            ],
        ),
    ],
    counts_as=Weight.TRIANGLE,
)
topic.fact(
    "stochastic-distance",
    "two distributions are at most 2 apart",
    norm(M - M2) <= 2,
    [stochastic(M), stochastic(M2)],
    by=[matrix_triangle(M_prime=-M2), stochastic_norm(M=M), stochastic_norm(M=M2)],
    use=when(cost=0, quiet=True),
)
matrix_norm_scales = topic.fact(
    "matrix-norm-scales",
    "a norm scales",
    eq(norm(c * M), abs(c) * norm(M)),
    by=[
        for_any(
            [ix], have(eq(norm((c * M)(ix), 1), abs(c) * norm(M(ix), 1)), by=l1_scales(u=M(ix)))
        ),
        *largest_rows(M, c * M),
    ],
    use=when(cost=0),
)
_power_bound = norm(B**j) <= norm(B) ** j
topic.fact(
    "norm-of-power",
    submultiplicative.title,
    _power_bound,
    [j >= 0],
    steps=lambda: induct(
        j,
        _power_bound,
        calc(norm(B ** (j + 1)))
        .eq(norm(B @ B**j), by=power_step(k=j, M=B))
        .le(norm(B) ** (j + 1), by=submultiplicative),
        base=stochastic_norm(M=identity(X)),
    ),
    use=when(),
)


def _same_up_to_a_factor(kind: str, first: Term, second: Term, scales: Result | None) -> None:
    """An equation between norms most often holds between what is inside them, up to a sign."""
    for name, claim, given, factor in (
        ("negative", eq(norm(first), norm(second)), [eq(first, -second)], as_term(-1)),
        ("multiple", eq(norm(first), c * norm(second)), [c >= 0, eq(first, c * second)], c),
        ("opposite", eq(norm(first), c * norm(second)), [c >= 0, eq(first, -c * second)], -c),
    ):
        topic.fact(
            f"{kind}-norm-of-{name}",
            "a factor comes out of a norm",
            claim,
            given,
            by=scales(M=second, c=factor) if scales else (),
            routine=True,
            narrows=True,
            counts_as=Weight.DEFINING,
        )


_same_up_to_a_factor("vector", u, v, None)
_same_up_to_a_factor("matrix", M, M2, matrix_norm_scales)
