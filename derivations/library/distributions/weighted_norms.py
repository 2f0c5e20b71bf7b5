"""The 2-norm under weights, and chains that leave their weights as they are."""

from ...symbols import (
    P,
    P_pi,
    Pi,
    Q,
    Q_pi,
    Q_prime,
    T_pi,
    V,
    V_pi,
    V_prime,
    Var,
    distribution,
    eq,
    forall,
    gamma,
    norm,
    sqrt,
    stochastic,
)
from ...tactics import Proof, Proposals, Weight, calc, for_any, have, when
from ...terms import Term, lam, linear
from ...theories.information import WEIGHTED_2 as weighted
from ..policy_evaluation import bellman_equation
from ..support.linear_algebra.index_sums import term_at_most_sum, weighted_sum_monotone
from ..support.linear_algebra.norm_comparisons import sides_of_triangle
from ..support.variables import B, c, ix, ix2, u, v, w
from ..topic import ProverTopic, Result
from . import jensen
from .jensen import cauchy_schwarz_weighted, jensen_square, mean, squares_nonnegative

topic = ProverTopic("Weighted norms", after=jensen.topic)
_size = weighted(u, w)

weighted_squared = topic.fact(
    "weighted-squared",
    "the definition of the weighted norm",
    (_size >= 0) & eq(_size**2, w @ lam(ix, u(ix) ** 2)),
    [w >= 0],
    by=squares_nonnegative,
    routine=True,
    use=when(_size, cost=0),
    counts_as=Weight.DEFINING,
)
topic.fact(
    "weighted-one-two",
    jensen.JENSEN,
    (w @ abs(u) <= _size) & (abs(w @ u) <= _size),
    [distribution(w)],
    by=jensen_square,
    use=when(_size),
    counts_as=Weight.AVERAGING,
)
weighted_at_most_max = topic.fact(
    "weighted-at-most-max",
    "no entry exceeds the largest",
    _size <= norm(u),
    [distribution(w)],
    by=jensen.square_by_norm,
    use=when(_size),
    counts_as=Weight.AVERAGING,
)
topic.fact(
    "weighted-transfer",
    jensen.change_of_measure.title,
    w @ abs(u) <= sqrt(c) * weighted(u, v),
    [distribution(w), v >= 0, c >= 0, w <= c * v],
    by=[jensen_square, jensen.change_of_measure(u=lam(ix, u(ix) ** 2), v=c * v)],
    use=when(w <= c * v, weighted(u, v), cost=0),
    counts_as=Weight.AVERAGING,
)
topic.fact(
    "weighted-entry",
    term_at_most_sum.title,
    forall(ix, w(ix) * u(ix) ** 2 <= _size**2),
    [w >= 0],
    steps=lambda: for_any(
        [ix],
        have(w(ix) * u(ix) ** 2 <= _size**2, by=term_at_most_sum(u=lam(ix2, w(ix2) * u(ix2) ** 2))),
    ),
    use=[when(_size, norm(u), cost=0), when(_size, u(ix), cost=1)],
)
weighted_product = topic.fact(
    "weighted-product",
    jensen.CAUCHY_SCHWARZ,
    abs(mean(u(ix) * v(ix))) <= _size * weighted(v, w),
    [w >= 0],
    by=cauchy_schwarz_weighted,
    use=when(_size, weighted(v, w), cost=2),
)
weighted_triangle = topic.fact(
    "weighted-triangle",
    "triangle inequality",
    weighted(u + v, w) <= _size + weighted(v, w),
    [w >= 0],
    by=weighted_product,
    use=[
        when(
            _size,
            weighted(v, w),
            weighted(Var("z", u.sort), w),
            cost=0,
            propose=lambda u, v, z: sides_of_triangle(u, v, z),
        ),
        when(weighted(u + v, w)),
        when(weighted(u - v, w), propose=lambda v: [{"v": -v}]),
    ],
    counts_as=Weight.TRIANGLE,
)
weighted_scales = topic.fact(
    "weighted-scales",
    "a norm scales",
    eq(weighted(c * u, w), abs(c) * _size),
    [w >= 0],
    use=when(weighted(c * u, w), cost=0),
)


def _chains(u: Term, w: Term) -> Proposals:
    """Each way to read u as a square matrix times a vector."""
    chain = None
    while u.op is linear.MAT_VEC:
        chain, u = u.args[0] if chain is None else chain @ u.args[0], u.args[1]
        if u.sort == w.sort:
            yield {"M": chain, "u": u}


@topic.supporting(
    "stationary-nonexpansive",
    "a chain does not expand the norm of its stationary distribution",
    weighted(B @ u, w) <= _size,
    [stochastic(B), w >= 0, eq(w @ B, w)],
    use=when(_size, cost=0, propose=_chains),
    counts_as=Weight.AVERAGING,
)
def stationary_nonexpansive() -> Proof:
    squares, image = lam(ix2, u(ix2) ** 2), lam(ix2, (B @ u)(ix2) ** 2)
    rows = for_any([ix], have(image(ix) <= (B @ squares)(ix), by=jensen_square(w=B(ix))))
    yield rows
    yield (
        smaller := calc(w @ image)
        .le(w @ (B @ squares), by=[rows, weighted_sum_monotone(u=image, v=B @ squares)])
        .eq(
            w @ squares,
            by=jensen.sums_agree(
                u=lam(ix, (w @ B)(ix) * squares(ix)), v=lam(ix, w(ix) * squares(ix))
            ),
        )
    )
    yield have(weighted(B @ u, w) <= _size, by=smaller)


def _contraction(name: str, values: Term, others: Term, chain: Term, fixed: Term) -> Result:
    mu = Var("mu", values.sort)
    given = [mu >= 0, eq(mu @ chain, mu)]
    gap, moved = values - others, T_pi(values) - T_pi(others)
    contracts = topic.fact(
        f"weighted-contraction-{name}",
        r"$T^\pi$ contracts in the norm of its stationary distribution",
        weighted(moved, mu) <= gamma * weighted(gap, mu),
        given,
        by=[
            weighted_scales(c=gamma, u=chain @ gap, w=mu),
            stationary_nonexpansive(M=chain, u=gap, w=mu),
        ],
        use=when(weighted(moved, mu), cost=0),
    )
    error, after = values - fixed, T_pi(values) - fixed
    at_fixed = topic.fact(
        f"weighted-convergence-{name}",
        contracts.title,
        weighted(after, mu) <= gamma * weighted(error, mu),
        given,
        steps=lambda: [
            same := have(eq(after, T_pi(values) - T_pi(fixed)), by=bellman_equation),
            have(
                weighted(after, mu) <= gamma * weighted(error, mu),
                by=[same, contracts(**{others.name: fixed})],
            ),
        ],
        use=[when(weighted(after, mu), cost=0), when(weighted(-after, mu), cost=0)],
    )
    residual = values - T_pi(values)
    topic.fact(
        f"weighted-residual-{name}",
        "the residual bounds the error",
        weighted(error, mu) <= weighted(residual, mu) / (1 - gamma),
        given,
        by=[at_fixed, weighted_triangle(u=residual, v=after, w=mu)],
        use=[when(weighted(x, mu), fixed, cost=0) for x in (residual, T_pi(values) - values)],
    )
    return at_fixed


converges_on_states = _contraction("states", V, V_prime, Pi() @ P, V_pi())
_contraction("pairs", Q, Q_prime, P_pi(), Q_pi())
