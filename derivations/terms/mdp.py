"""Definitions for Markov decision processes, as functions of (P, r, γ, π).

The hatted quantities are the same functions of another model. A policy is an S by A matrix.
"""

from . import ops
from .binding import lam
from .build import choose, eq, max_over
from .declaration import Trait
from .definition import Definition, define
from .linear import INVERTIBLE, STOCHASTIC, identity
from .nodes import Op, Var
from .sorts import index_set, matrix, product, vector

S, A = index_set("S"), index_set("A")
SA = product(S, A)

s, a, _pair = Var("s", S), Var("a", A), Var("x", SA)
P, r, gamma = Var("P", matrix(SA, S)), Var("r", vector(SA)), Var("gamma")
pi, Q, V = Var("pi", matrix(S, A)), Var("Q", vector(SA)), Var("V", vector(S))
_model = (P, r, gamma)

POLICY_MATRIX = Definition(
    "policy_matrix",
    (pi,),
    lam(s, lam(_pair, ops.DELTA(s, ops.FIRST(_pair)) * pi(s, ops.SECOND(_pair)))),
)
TRANSITION = Definition("transition", (P, pi), P @ POLICY_MATRIX(pi))
STATE_MAX = define("state_max", (Q,), lam(s, max_over(a, Q(s, a))), traits=Trait.OPAQUE)
GREEDY = define(
    "greedy", (pi, Q), STOCHASTIC(pi) & eq(POLICY_MATRIX(pi) @ Q, STATE_MAX(Q)), spellings="greedy"
)

_system = identity(SA) - gamma * TRANSITION(P, pi)
_solvable = INVERTIBLE(_system)
Q_VALUE = define(
    "q_value", (*_model, pi), _system**-1 @ r, domain=_solvable, traits=Trait.VALUE_FUNCTION
)
V_VALUE = define(
    "v_value",
    (*_model, pi),
    POLICY_MATRIX(pi) @ Q_VALUE(*_model, pi),
    domain=_solvable,
    traits=Trait.VALUE_FUNCTION,
)
ADVANTAGE = define(
    "advantage",
    (*_model, pi),
    lam(_pair, Q_VALUE(*_model, pi)(_pair) - V_VALUE(*_model, pi)(ops.FIRST(_pair))),
    domain=_solvable,
    traits=Trait.VALUE_FUNCTION,
)

# Operators: on action values, then on state values.
BELLMAN = define(
    "bellman", _model, lam(Q, r + gamma * (P @ STATE_MAX(Q))), traits=Trait.BACKUP | Trait.OPTIMAL
)
BELLMAN_POLICY = define(
    "bellman_policy",
    (*_model, pi),
    lam(Q, r + gamma * (TRANSITION(P, pi) @ Q)),
    traits=Trait.BACKUP,
)
BELLMAN_V = define(
    "bellman_v", _model, lam(V, STATE_MAX(r + gamma * (P @ V))), traits=Trait.BACKUP | Trait.OPTIMAL
)
BELLMAN_POLICY_V = define(
    "bellman_policy_v",
    (*_model, pi),
    lam(V, POLICY_MATRIX(pi) @ (r + gamma * (P @ V))),
    traits=Trait.BACKUP,
)

_discounted = STOCHASTIC(P) & (gamma >= 0) & (gamma < 1)
Q_STAR = define(
    "q_star",
    _model,
    choose(Q, eq(BELLMAN(*_model)(Q), Q)),
    domain=_discounted,
    traits=Trait.VALUE_FUNCTION | Trait.OPTIMAL,
)
V_STAR = define(
    "v_star",
    _model,
    STATE_MAX(Q_STAR(*_model)),
    domain=_discounted,
    traits=Trait.VALUE_FUNCTION | Trait.OPTIMAL,
)

FIXED_POINTS: dict[Op | None, Op] = {
    BELLMAN: Q_STAR,
    BELLMAN_V: V_STAR,
    BELLMAN_POLICY: Q_VALUE,
    BELLMAN_POLICY_V: V_VALUE,
}
