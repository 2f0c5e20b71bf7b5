"""Advantages, and what a gain or loss in one step says about whole policies."""

from ....symbols import (
    SA,
    A_pi,
    Pi,
    Q_pi,
    Q_star,
    T,
    T_pi,
    V_pi,
    V_star,
    Var,
    eq,
    gamma,
    max_a,
    pi_prime,
)
from ....tactics import have, when
from ....terms import Term, ops
from ...bellman_monotonicity import ABOVE, BELOW, NEARLY_ABOVE, NEARLY_BELOW
from ...optimality import fixed_point
from ...policy_evaluation import bellman_equation
from ...topic import ProverTopic, Result
from .action_maxima import ignores_action, largest_entry
from .operators import POLICY_STATES, STATES

topic = ProverTopic("Advantages")
_x, _DEFINITION = Var("x", SA), "the definition of the advantage"

topic.fact(
    "advantage-entry",
    _DEFINITION,
    eq(A_pi()(_x), Q_pi()(_x) - V_pi()(ops.FIRST(_x))),
    use=[when(cost=0), when(A_pi(), Q_pi()(_x), cost=0)],
    routine=True,
)
mean_advantage = topic.fact(
    "mean-advantage",
    _DEFINITION,
    eq(Pi(pi_prime) @ A_pi(), Pi(pi_prime) @ Q_pi() - V_pi()),
    by=ignores_action(pi=pi_prime, V=V_pi()),
    use=when(A_pi(), Pi(pi_prime), cost=0),
)
topic.fact(
    "best-advantage", _DEFINITION, eq(max_a(A_pi()), max_a(Q_pi()) - V_pi()), use=when(cost=0)
)

_old, _new, _first_new = V_pi(), V_pi(pi_prime), Pi(pi_prime) @ Q_pi()
_one_step = topic.corollary(
    "first-step-changed", eq(T_pi(_old, pi_prime), _first_new), by=bellman_equation
)
_at_old = {"V": _old, "pi": pi_prime}


def _differ(pi: Term, pi_prime: Term, **_: Term) -> bool:
    return pi != pi_prime


def _compared(
    name: str, title: str, claim: Term, given: list[Term], lemma: Result, cost: int
) -> None:
    """What a backup under π' does to V^π, it does in the end to the value of the policy."""
    topic.fact(
        name,
        title,
        claim,
        given,
        by=[_one_step, lemma(**_at_old)],
        use=[
            when(Q_pi(), Q_pi(pi_prime), _first_new, cost=cost, propose=_differ),
            when(Q_pi(), Q_pi(pi_prime), cost=cost + 2, propose=_differ),
        ],
    )


_SUMMED = "a bound on the advantage in one step, added up over all steps"
_compared(
    "better-policy",
    "the policy improvement theorem",
    _old <= _new,
    [_old <= _first_new],
    BELOW[POLICY_STATES],
    0,
)
_compared(
    "worse-policy",
    "the policy improvement theorem",
    _new <= _old,
    [_first_new <= _old],
    ABOVE[POLICY_STATES],
    0,
)
_compared(
    "largest-gain",
    _SUMMED,
    _new - _old <= largest_entry(_first_new - _old) / (1 - gamma),
    [],
    NEARLY_ABOVE[POLICY_STATES],
    1,
)
_compared(
    "largest-loss",
    _SUMMED,
    _old - _new <= largest_entry(_old - _first_new) / (1 - gamma),
    [],
    NEARLY_BELOW[POLICY_STATES],
    1,
)

topic.fact(
    "loss-by-own-advantage",
    _SUMMED,
    V_star - _old <= largest_entry(max_a(Q_pi()) - _old) / (1 - gamma),
    by=[have(eq(T(_old), max_a(Q_pi())), by=bellman_equation), NEARLY_ABOVE[STATES](V=_old)],
    use=[when(V_star, A_pi()), when(V_star, max_a(Q_pi())), when(Q_star, Q_pi(), cost=3)],
)
_shortfall = V_star - Pi() @ Q_star
topic.fact(
    "loss-by-optimal-advantage",
    _SUMMED,
    V_star - _old <= largest_entry(_shortfall) / (1 - gamma),
    by=[
        have(eq(T_pi(V_star), Pi() @ Q_star), by=fixed_point),
        NEARLY_BELOW[POLICY_STATES](V=V_star),
    ],
    use=when(Pi() @ Q_star, Q_pi()),
)
