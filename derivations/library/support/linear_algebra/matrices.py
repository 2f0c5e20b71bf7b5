"""Non-negative and stochastic matrices, inverses and powers."""

from functools import partial

from ....symbols import distribution, eq, identity, invertible, ones, stochastic
from ....tactics import Weight, for_any, have, induct, when
from ....tactics.proposals.counters import step_towards_name
from ....tactics.views import is_plain, value_of
from ....terms import Term, lam, unfold
from ....terms.linear import X, Y
from ...topic import ProverTopic, Script
from ..scalars import elementary
from ..variables import L2, M2, B, L, M, c, ix, iy, iz, j, vy, wy
from .index_sums import weighted_sum_monotone

topic = ProverTopic("Matrices", after=elementary.topic)
side_condition = partial(topic.fact, backward=True, routine=True)
evident = partial(side_condition, counts_as=Weight.EVIDENT)
I = identity(X)

rows_monotone = side_condition(
    "rows-monotone",
    "a non-negative matrix preserves order",
    M @ vy <= M @ wy,
    [vy <= wy, M >= 0],
    steps=lambda: for_any(
        [ix], have((M @ vy)(ix) <= (M @ wy)(ix), by=weighted_sum_monotone(w=M(ix), u=vy, v=wy))
    ),
    counts_as=Weight.AVERAGING,
)


def _entry_of_product(relation: Term, **values: Term) -> Script:
    left, right = (side(ix, iz) for side in relation.args)
    return lambda: [for_any([ix, iz], have(left <= right, by=weighted_sum_monotone(**values)))]


_on_the_left, _on_the_right = M @ L <= M @ L2, M @ L <= M2 @ L
side_condition(
    "left-factor-monotone",
    "a non-negative matrix preserves order",
    _on_the_left,
    [L <= L2, M >= 0],
    steps=_entry_of_product(_on_the_left, w=M(ix), u=lam(iy, L(iy, iz)), v=lam(iy, L2(iy, iz))),
    counts_as=Weight.AVERAGING,
)
side_condition(
    "right-factor-monotone",
    "a non-negative matrix preserves order",
    _on_the_right,
    [M <= M2, L >= 0],
    steps=_entry_of_product(_on_the_right, w=lam(iy, L(iy, iz)), u=M(ix), v=M2(ix)),
)

evident("stochastic-nonnegative", "the rows are distributions", M >= 0, [stochastic(M)])
product_nonnegative = evident(
    "product-nonnegative", "a product of non-negative matrices", M @ L >= 0, [M >= 0, L >= 0]
)
evident(
    "image-nonnegative", "a non-negative matrix preserves order", M @ vy >= 0, [M >= 0, vy >= 0]
)
evident("multiple-nonnegative", "signs", c * M >= 0, [c >= 0, M >= 0])
evident("matrix-sum-nonnegative", "signs", M + M2 >= 0, [M >= 0, M2 >= 0])
evident("identity-stochastic", "the identity is stochastic", stochastic(I))
evident(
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
    use=when(M(ix), cost=0, propose=lambda M: is_plain(M)),
)


inverse_cancels = topic.fact(
    "inverse-cancels",
    "a matrix and its inverse cancel",
    eq(B @ B**-1, I) & eq(B**-1 @ B, I),
    [invertible(B)],
    by=have(unfold(invertible(B))),
    use=when(B**-1, cost=0),
    routine=True,
    counts_as=Weight.CANCELLATION,
)


injective_invertible = topic.axiom(
    "injective-invertible", "an injective square matrix is invertible"
)

_towards_name = when(B**j, cost=0, propose=lambda j: [{"k": k} for k in step_towards_name(j)])
power_step = topic.axiom("matrix-power", "laws of powers", use=_towards_name, routine=True)
power_commutes = topic.fact(
    "matrix-power-commutes",
    "a matrix commutes with its powers",
    eq(B @ B**j, B**j @ B),
    [j >= 0],
    induction_on=j,
    use=when(B**j, cost=0, propose=lambda j: value_of(j) is None),
    routine=True,
)
evident(
    "power-stochastic",
    "a power of a stochastic matrix is stochastic",
    stochastic(B**j),
    [stochastic(B), j >= 0],
    steps=lambda: induct(
        j,
        stochastic(B**j),
        next_power := have(stochastic(B @ B**j)),
        have(stochastic(B ** (j + 1)), by=next_power),
    ),
)
evident(
    "power-nonnegative",
    "a power of a non-negative matrix",
    B**j >= 0,
    [B >= 0, j >= 0],
    steps=lambda: induct(j, B**j >= 0, have(B @ B**j >= 0)),
)
power_of_multiple = topic.fact(
    "power-of-multiple",
    "laws of powers",
    eq((c * B) ** j, c**j * B**j),
    [j >= 0],
    induction_on=j,
    use=when((c * B) ** j, cost=0, propose=lambda j: value_of(j) is None),
    routine=True,
)
