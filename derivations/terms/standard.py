"""The standard symbols, and the range that each has unless a given replaces it.

A variable's name is a base letter and then, joined by underscores, any of the decorations `hat`,
`bar`, `tilde`, `star` and `prime`, and a subscript: `pi_hat_star`, `R_max`, `c_2`.
"""

from .build import all_of, forall, implies
from .linear import STOCHASTIC
from .mdp import GREEDY, Q_STAR, A, P, Q, S, V, a, gamma, pi, r, s
from .nodes import Term, Var
from .sorts import INTEGER, SAMPLE, sequence

s_prime, a_prime = Var("s_prime", S), Var("a_prime", A)
delta, epsilon, R_max = Var("delta"), Var("epsilon"), Var("R_max")
n, N, k, t, i = (Var(name, INTEGER) for name in "nNkti")
P_hat, r_hat = Var("P_hat", P.sort), Var("r_hat", r.sort)
pi_prime, pi_star, pi_hat_star = (
    Var(f"pi_{end}", pi.sort) for end in ("prime", "star", "hat_star")
)
Q_prime, V_prime = Var("Q_prime", Q.sort), Var("V_prime", V.sort)
Q_hat = Var("Q_hat", sequence(Q.sort))
omega = Var("omega", SAMPLE)

RANGES: dict[Var, tuple[Term, ...]] = {
    **dict.fromkeys((s, s_prime, a, a_prime, Q, Q_prime, Q_hat, V, V_prime), ()),
    **{x: (x > 0, x < 1) for x in (gamma, delta)},
    **{x: (x > 0,) for x in (epsilon, R_max)},
    **{x: (x >= 1,) for x in (n, N)},
    **{x: (x >= 0,) for x in (k, t, i)},
    **{x: (x >= 0, x <= R_max) for x in (r, r_hat)},
    **{x: (STOCHASTIC(x),) for x in (P, P_hat, pi, pi_prime)},
    pi_star: (GREEDY(pi_star, Q_STAR(P, r, gamma)),),
    pi_hat_star: (GREEDY(pi_hat_star, Q_STAR(P_hat, r, gamma)),),
}
STANDARD: dict[str, Var] = {variable.name: variable for variable in RANGES}
RANGES[Var("t")] = (Var("t") >= 0,)  # where t counts nothing, it is real


def for_every(variable: Var, body: Term) -> Term:
    """For every value of the variable within its standard range, if it has one."""
    within = RANGES.get(variable)
    return forall(variable, implies(all_of(*within), body) if within else body)
