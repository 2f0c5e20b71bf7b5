"""The optimal values as the solution of a linear programme, and occupancies as that of its dual."""

from ..symbols import (
    P,
    Q_star,
    T,
    V,
    V_star,
    a,
    distribution,
    eq,
    forall,
    gamma,
    pi_star,
    r,
    s,
    s_prime,
    sum_over,
)
from ..tactics import Proof, calc, for_any, have
from ..terms import Term, lam, mdp, open_with, ops
from ..theories.trajectories import OCCUPANCY, spread
from .bellman_monotonicity import ABOVE
from .occupancy import d, flow, mu
from .optimality import fixed_point, greedy_optimal
from .support.bellman import expected_paths
from .support.bellman.operators import STATES
from .support.linear_algebra.index_sums import term_at_most_sum, weighted_sum_monotone
from .support.variables import u, v, w
from .topic import Topic

topic = Topic("The linear programme", after=expected_paths.topic)
same_weights = topic.fact(
    "equal-weights", "equals for equals", eq(u @ w, v @ w), [eq(u, v)], by=[have(eq(w @ u, w @ v))]
)


def _feasible(values: Term) -> Term:
    return forall(s, forall(a, values(s) >= r(s, a) + gamma * (P @ values)(s, a)))


def _flows(weights: Term) -> Term:
    arriving = (1 - gamma) * mu(s) + gamma * (weights @ P)(s)
    return forall(s, eq(sum_over(a, weights(s, a)), arriving))


@topic.result("linear-programme.feasible", "The optimal values are feasible", _feasible(V_star))
def feasible() -> Proof:
    """There is one linear constraint for each state and action."""
    yield for_any(
        [s, a],
        calc(V_star(s))
        .ge(Q_star(s, a), by=r"definition of $V^\star$")
        .eq(r(s, a) + gamma * (P @ V_star)(s, a), by=fixed_point),
    )


@topic.result(
    "linear-programme",
    "The optimal values solve the linear programme",
    (V_star <= V) & (mu @ V_star <= mu @ V),
    [distribution(mu), _feasible(V)],
)
def minimal() -> Proof:
    r"""So $V^\star$ minimises $\langle \mu, V \rangle$ under the constraints."""
    yield (backup := have(T(V) <= V, by="the constraint for the best action"))
    yield "and so"
    yield (above := have(V_star <= V, by=[backup, ABOVE[STATES]]))
    yield "and"
    yield have(mu @ V_star <= mu @ V, by=above)


@topic.result(
    "linear-programme.unique",
    "The solution is unique",
    eq(V, V_star),
    [distribution(mu), mu > 0, _feasible(V), mu @ V <= mu @ V_star],
)
def unique() -> Proof:
    """Every state must have some weight, or the objective would not see it."""
    yield (above := have(V_star <= V, by=minimal))
    excess = lam(s_prime, mu(s_prime) * (V(s_prime) - V_star(s_prime)))
    yield (signs := for_any([s_prime], have(excess(s_prime) >= 0, by=above)))
    none = calc(mu(s) * (V(s) - V_star(s))).le(
        mu @ V - mu @ V_star, by=[signs, term_at_most_sum(u=excess, x=s)]
    )
    yield for_any([s], none, have(eq(V(s), V_star(s)), by=[none, above]))


@topic.result(
    "linear-programme.dual",
    "Weak duality",
    (d @ r) / (1 - gamma) <= mu @ V_star,
    [distribution(mu), d >= 0, _flows(d)],
)
def weak_duality() -> Proof:
    """The dual maximises the mean reward over the weights that obey the flow equation."""
    slack, marginal = spread @ V_star - gamma * (P @ V_star), d @ spread
    arriving = ops.ADD((1 - gamma) * mu, gamma * (d @ P))
    yield (
        below := for_any(
            [s, a], have(r(s, a) <= V_star(s) - gamma * (P @ V_star)(s, a), by=feasible)
        )
    )
    yield (obeyed := for_any([s], have(eq(marginal(s), arriving(s)))))
    yield (
        calc(d @ r)
        .le(d @ slack, by=[below, weighted_sum_monotone(w=d, u=r, v=slack)])
        .eq(marginal @ V_star - gamma * ((d @ P) @ V_star))
        .eq(
            (1 - gamma) * (mu @ V_star), by=[obeyed, same_weights(u=marginal, v=arriving, w=V_star)]
        )
    )


_best = OCCUPANCY(P, gamma, pi_star, mu)


@topic.result(
    "linear-programme.attained",
    "Strong duality",
    (_best >= 0) & _flows(_best) & eq((_best @ r) / (1 - gamma), mu @ V_star),
    [distribution(mu)],
)
def strong_duality() -> Proof:
    """The occupancy of an optimal policy solves the dual, which has the value of the primal."""
    yield have(_best >= 0, by=expected_paths.is_distribution(pi=pi_star))
    yield "It obeys the flow equation"
    yield for_any([s], have(open_with(_flows(_best).args[0], s), by=flow(pi=pi_star, d=_best)))
    yield "and"
    yield (
        calc((_best @ r) / (1 - gamma))
        .eq(mu @ mdp.V_VALUE(P, r, gamma, pi_star), by="definition of the occupancy")
        .eq(mu @ V_star, by=greedy_optimal)
    )
