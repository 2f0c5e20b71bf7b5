"""The standard symbols and constructors, for writing statements in Python.

    norm(T(Q) - T(Q_prime)) <= gamma * norm(Q - Q_prime)

Quantities that depend on a policy are functions of it, and default to π: `Q_pi()`, `Q_pi(pi_star)`.
"""

from .terms import Term, Var, analysis, linear, mdp
from .terms.build import (
    all_of,
    ceil,
    eq,
    exists,
    exp,
    expectation,
    floor,
    forall,
    iff,
    implies,
    larger,
    limit,
    log,
    max_over,
    maximum,
    ne,
    ones,
    probability,
    series,
    size,
    smaller,
    sqrt,
    sum_over,
    sum_range,
    supremum,
)
from .terms.linear import identity, min_over, norm
from .terms.mdp import SA, A, P, Q, S, V, a, gamma, pi, r, s
from .terms.sorts import INTEGER, REAL, index_set, matrix, sequence, vector
from .terms.standard import (
    N,
    P_hat,
    Q_hat,
    Q_prime,
    R_max,
    V_prime,
    a_prime,
    delta,
    epsilon,
    for_every,
    i,
    k,
    n,
    omega,
    pi_hat_star,
    pi_prime,
    pi_star,
    r_hat,
    s_prime,
    t,
)

e = analysis.EULER()
I = identity(SA)
span, stochastic, distribution = linear.SPAN, linear.STOCHASTIC, linear.DISTRIBUTION
invertible, greedy, max_a = linear.INVERTIBLE, mdp.GREEDY, mdp.STATE_MAX

Q_star, Q_hat_star = mdp.Q_STAR(P, r, gamma), mdp.Q_STAR(P_hat, r, gamma)
V_star, V_hat_star = mdp.V_STAR(P, r, gamma), mdp.V_STAR(P_hat, r, gamma)


def Pi(policy: Term = pi) -> Term:
    return mdp.POLICY_MATRIX(policy)


def P_pi(policy: Term = pi) -> Term:
    return mdp.TRANSITION(P, policy)


def P_hat_pi(policy: Term = pi) -> Term:
    return mdp.TRANSITION(P_hat, policy)


def Q_pi(policy: Term = pi) -> Term:
    return mdp.Q_VALUE(P, r, gamma, policy)


def Q_hat_pi(policy: Term = pi) -> Term:
    return mdp.Q_VALUE(P_hat, r, gamma, policy)


def V_pi(policy: Term = pi) -> Term:
    return mdp.V_VALUE(P, r, gamma, policy)


def V_hat_pi(policy: Term = pi) -> Term:
    return mdp.V_VALUE(P_hat, r, gamma, policy)


def A_pi(policy: Term = pi) -> Term:
    return mdp.ADVANTAGE(P, r, gamma, policy)


def T(values: Term) -> Term:
    """The optimality operator, applied to action values or state values."""
    return (mdp.BELLMAN_V if values.sort == V.sort else mdp.BELLMAN)(P, r, gamma)(values)


def T_hat(values: Term) -> Term:
    return (mdp.BELLMAN_V if values.sort == V.sort else mdp.BELLMAN)(P_hat, r_hat, gamma)(values)


def T_pi(values: Term, policy: Term = pi) -> Term:
    operator = mdp.BELLMAN_POLICY_V if values.sort == V.sort else mdp.BELLMAN_POLICY
    return operator(P, r, gamma, policy)(values)
