"""The standard symbols, and the discounted MDP, which gives each its default range.

A variable's name is a base letter and then, joined by underscores, any of the decorations `hat`,
`bar`, `tilde`, `star` and `prime`, and a subscript: `pi_hat_star`, `R_max`, `c_2`.
"""

from . import mdp
from .build import all_of, eq, forall, implies
from .linear import STOCHASTIC
from .mdp import A, P, Q, S, V, a, gamma, pi, r, s
from .model import RANGES, Model, Quantity
from .nodes import Term, Var
from .sorts import INTEGER, SAMPLE, sequence

s_prime, a_prime = Var("s_prime", S), Var("a_prime", A)
delta, epsilon, R_max = Var("delta"), Var("epsilon"), Var("R_max")
n, N, k, t, i = (Var(name, INTEGER) for name in "nNkti")
P_hat, r_hat = Var("P_hat", P.sort), Var("r_hat", r.sort)
NEXT_REWARD = Var("r_next", P.sort)  # r(s,a,s'), of which r is the mean
pi_prime, pi_star, pi_hat_star = (
    Var(f"pi_{end}", pi.sort) for end in ("prime", "star", "hat_star")
)
Q_prime, V_prime = Var("Q_prime", Q.sort), Var("V_prime", V.sort)
Q_hat = Var("Q_hat", sequence(Q.sort))
omega = Var("omega", SAMPLE)

_TOLERANCES = {delta: (delta > 0, delta < 1), epsilon: (epsilon > 0,)}
_COUNTS = {x: (x >= 1,) for x in (n, N)} | {x: (x >= 0,) for x in (k, t, i)}
SHARED_RANGES = _TOLERANCES | _COUNTS  # every model has these letters

_true, _estimated = (P, r, gamma), (P_hat, r, gamma)
_sampled = (P_hat, r_hat, gamma)
DISCOUNTED = Model(
    sets=(S, A),
    ranges={
        **dict.fromkeys((s, s_prime, a, a_prime, Q, Q_prime, Q_hat, V, V_prime), ()),
        gamma: (gamma > 0, gamma < 1),
        **_TOLERANCES,
        R_max: (R_max > 0,),
        **_COUNTS,
        **{x: (x >= 0, x <= R_max) for x in (r, r_hat)},
        **{x: (STOCHASTIC(x),) for x in (P, P_hat, pi, pi_prime)},
        pi_star: (mdp.GREEDY(pi_star, mdp.Q_STAR(*_true)),),
        pi_hat_star: (mdp.GREEDY(pi_hat_star, mdp.Q_STAR(*_estimated)),),
    },
    quantities=(
        Quantity("Q", mdp.Q_VALUE, "policy", _true, _estimated),
        Quantity("V", mdp.V_VALUE, "policy", _true, _estimated),
        Quantity("A", mdp.ADVANTAGE, "policy", _true, _estimated),
        Quantity("Q", mdp.Q_STAR, "star", _true, _estimated),
        Quantity("V", mdp.V_STAR, "star", _true, _estimated),
        Quantity("T", mdp.BELLMAN, "", _true, _sampled, mdp.BELLMAN_V),
        Quantity("T", mdp.BELLMAN_POLICY, "policy", _true, _sampled, mdp.BELLMAN_POLICY_V),
    ),
    independence={gamma: 4, P: 4, r: 3, R_max: 3, P_hat: 2, r_hat: 2, delta: 1.5},
)
STANDARD = DISCOUNTED.letters
RANGES[Var("t")] = (Var("t") >= 0,)  # where t counts nothing, it is real


def for_every(variable: Var, body: Term) -> Term:
    """For every value of the variable within its standard range, if it has one."""
    within = RANGES.get(variable)
    return forall(variable, implies(all_of(*within), body) if within else body)


def deterministic(policies: Term) -> list[Term]:
    """That a policy is deterministic, or each of a sequence of them. Of other things, nothing."""
    if policies.sort == pi.sort:
        return [forall(s, forall(a, eq(policies(s, a) * policies(s, a), policies(s, a))))]
    each = deterministic(policies(k)) if policies.sort == sequence(pi.sort) else []
    return [forall(k, implies(k >= 0, fact)) for fact in each]
