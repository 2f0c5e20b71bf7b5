"""Non-negative and stochastic matrices, inverses and powers."""

from collections.abc import Iterator
from functools import partial

from ..symbols import distribution, eq, identity, invertible, ones, stochastic
from ..tactics import Step, have, induct, suppose, when
from ..tactics.views import is_plain, value_of
from ..terms import Term, lam, unfold
from ..terms.linear import X, Y
from . import monotone
from .proposals import step_towards_name
from .sums import weighted_sum_monotone
from .topic import ProverTopic, Script
from .variables import L2, M2, B, L, M, c, ix, iy, iz, j, vy, wy

topic = ProverTopic("Matrices", after=monotone.topic)
side_condition = partial(topic.fact, backward=True, routine=True)
I = identity(X)

rows_monotone = side_condition(
    "rows-monotone",
    "a non-negative matrix preserves order",
    M @ vy <= M @ wy,
    [vy <= wy, M >= 0],
    steps=lambda: [
        suppose(
            [],
            have((M @ vy)(ix) <= (M @ wy)(ix), by=weighted_sum_monotone(w=M(ix), u=vy, v=wy)),
            fixing=[ix],
        )
    ],
)


def _entry_of_product(relation: Term, **values: Term) -> Script:
    left, right = (side(ix, iz) for side in relation.args)
    return lambda: [
        suppose([], have(left <= right, by=weighted_sum_monotone(**values)), fixing=[ix, iz])
    ]


_on_the_left, _on_the_right = M @ L <= M @ L2, M @ L <= M2 @ L
side_condition(
    "left-factor-monotone",
    "a non-negative matrix preserves order",
    _on_the_left,
    [L <= L2, M >= 0],
    steps=_entry_of_product(_on_the_left, w=M(ix), u=lam(iy, L(iy, iz)), v=lam(iy, L2(iy, iz))),
)
side_condition(
    "right-factor-monotone",
    "a non-negative matrix preserves order",
    _on_the_right,
    [M <= M2, L >= 0],
    steps=_entry_of_product(_on_the_right, w=lam(iy, L(iy, iz)), u=M(ix), v=M2(ix)),
)

side_condition(
    "stochastic-nonnegative",
    "the rows are distributions",
    M >= 0,
    [stochastic(M)],
)
product_nonnegative = side_condition(
    "product-nonnegative",
    "a product of non-negative matrices",
    M @ L >= 0,
    [M >= 0, L >= 0],
)
side_condition(
    "image-nonnegative",
    "a non-negative matrix preserves order",
    M @ vy >= 0,
    [M >= 0, vy >= 0],
)
side_condition("multiple-nonnegative", "signs", c * M >= 0, [c >= 0, M >= 0])
side_condition("matrix-sum-nonnegative", "signs", M + M2 >= 0, [M >= 0, M2 >= 0])
side_condition("identity-stochastic", "the identity is stochastic", stochastic(I))
side_condition(
    "product-stochastic",
    "a product of stochastic matrices is stochastic",
    stochastic(M @ L),
    [stochastic(M), stochastic(L)],
)
side_condition(
    "row-distribution",
    "the rows are distributions",
    distribution(M(ix)),
    [stochastic(M)],
    steps=lambda: [have(M(ix) >= 0), have(eq((M @ ones(Y))(ix), 1))],
    use=[when(M(ix), cost=0, propose=lambda M, x: is_plain(M))],
)


def _inverse_steps() -> Iterator[Step]:
    yield (some := have(unfold(invertible(B))))
    yield have(eq(B @ B**-1, I) & eq(B**-1 @ B, I), by=some)


inverse_cancels = topic.fact(
    "inverse-cancels",
    "a matrix and its inverse cancel",
    eq(B @ B**-1, I) & eq(B**-1 @ B, I),
    [invertible(B)],
    steps=_inverse_steps,
    use=[when(B**-1, cost=0)],
    routine=True,
)
injective_invertible = topic.axiom(
    "injective-invertible", "an injective square matrix is invertible"
)

_towards_name = when(B**j, cost=0, propose=lambda M, j: [{"k": k} for k in step_towards_name(j)])
power_step = topic.axiom("matrix-power", "laws of powers", use=[_towards_name], routine=True)
power_commutes = topic.fact(
    "matrix-power-commutes",
    "a matrix commutes with its powers",
    eq(B @ B**j, B**j @ B),
    [j >= 0],
    steps=lambda: [induct(j, eq(B @ B**j, B**j @ B))],
    use=[when(B**j, cost=0, propose=lambda M, j: value_of(j) is None)],
    routine=True,
)
side_condition(
    "power-stochastic",
    "a power of a stochastic matrix is stochastic",
    stochastic(B**j),
    [stochastic(B), j >= 0],
    steps=lambda: [
        induct(
            j,
            stochastic(B**j),
            next_power := have(stochastic(B @ B**j)),
            have(stochastic(B ** (j + 1)), by=next_power),
        )
    ],
)
side_condition(
    "power-nonnegative",
    "a power of a non-negative matrix",
    B**j >= 0,
    [B >= 0, j >= 0],
    steps=lambda: [induct(j, B**j >= 0, have(B @ B**j >= 0))],
)
power_of_multiple = topic.fact(
    "power-of-multiple",
    "laws of powers",
    eq((c * B) ** j, c**j * B**j),
    [j >= 0],
    steps=lambda: [induct(j, eq((c * B) ** j, c**j * B**j))],
    use=[when((c * B) ** j, cost=0, propose=lambda c, M, j: value_of(j) is None)],
    routine=True,
)
