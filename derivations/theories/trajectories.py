"""Means over the trajectory of a policy in a discounted MDP, and where it spends its time.

Each is a definition in terms of P^π. `f` is a function of one step, as a vector over S × A, and
`w` is the law of the first step. `syntax/path_means.py` brings an expectation to these forms.
"""

from ..terms import mdp, ops
from ..terms.binding import lam
from ..terms.build import all_of, sum_over
from ..terms.declaration import Trait
from ..terms.definition import Definition, define
from ..terms.linear import INVERTIBLE, STOCHASTIC, identity
from ..terms.mdp import SA, A, P, S, a, gamma, pi, s
from ..terms.nodes import Term, Var
from ..terms.sorts import INTEGER, sequence

# They stand in a term only while it is read or printed.
STATES, ACTIONS = Var("s_staged", sequence(S)), Var("a_staged", sequence(A))

_f, _w, _mu = Var("f", mdp.Q.sort), Var("w", mdp.Q.sort), Var("mu", mdp.V.sort)
_n, _c, _x = Var("n", INTEGER), Var("c"), Var("x", SA)

# It makes a function of the state into a function of the pair that ignores the action.
SPREAD = Definition("spread", (), lam(_x, lam(s, ops.DELTA(ops.FIRST(_x), s))), over=(S, A))
spread = SPREAD(over=(S, A))


MEAN_AFTER = define(
    "mean_after",
    (P, pi, _n, _f, _w),
    _w @ (mdp.TRANSITION(P, pi) ** _n @ _f),
    domain=_n >= 0,
    traits=Trait.PATH_MEAN,
)
MEAN_RETURN = define(
    "mean_return",
    (P, pi, _c, _f, _w),
    _w @ mdp.Q_VALUE(P, _f, _c, pi),
    domain=all_of(_c > -1, _c < 1, STOCHASTIC(P), STOCHASTIC(pi)),
    traits=Trait.PATH_MEAN,
)

_system = identity(SA) - gamma * mdp.TRANSITION(P, pi)
_discounted = all_of(gamma > -1, gamma < 1, INVERTIBLE(_system))
OCCUPANCY = define(
    "occupancy",
    (P, gamma, pi, _mu),
    lam(_x, (1 - gamma) * (_mu @ (mdp.POLICY_MATRIX(pi) @ _system**-1))(_x)),
    domain=_discounted,
)
STATE_OCCUPANCY = define(
    "state_occupancy",
    (P, gamma, pi, _mu),
    lam(s, sum_over(a, OCCUPANCY(P, gamma, pi, _mu)(s, a))),
    domain=_discounted,
)


def first_step(start: Term, policy: Term) -> Term:
    """The law of the first pair, from a pair, a state or a distribution over states."""
    if start.sort == SA:
        return identity(SA)(start)
    choices = mdp.POLICY_MATRIX(policy)
    return choices(start) if start.sort == S else start @ choices


def start_of(law: Term, policy: Term) -> Term | None:
    """What `first_step` made this law from."""
    starts = (x for x in law.args if x.sort in (SA, S, mdp.V.sort))
    return next((x for x in starts if first_step(x, policy) == law), None)
