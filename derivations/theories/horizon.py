"""Finite-horizon MDPs. The model, the rewards and a policy are sequences, with a term a stage.

Every sequence goes on beyond the last stage, where the values are 0.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ..terms import mdp, ops
from ..terms.binding import lam, open_with, unbind
from ..terms.build import all_of, choose, eq, fill, forall, implies, sum_range
from ..terms.declaration import Trait
from ..terms.defaults import overridden
from ..terms.definition import define
from ..terms.linear import STOCHASTIC, X, identity
from ..terms.mdp import SA, A, S
from ..terms.model import RANGES, Model
from ..terms.nodes import Num, Op, Term, Var
from ..terms.sorts import INTEGER, function, sequence, vector
from ..terms.standard import DISCOUNTED, STANDARD, R_max

h, H = Var("h", INTEGER), Var("H", INTEGER)
ONE = Num(1)


def _by_stage(name: str, like: str = "") -> Var:
    """The mark `staged` is never printed. It keeps these apart from an author's own sequences."""
    return Var(f"{name}_staged", sequence(STANDARD[like or name].sort))


_MOVES = ("P", "P_hat", "r", "r_hat")
STAGED = {
    **{name: _by_stage(name) for name in (*_MOVES, "pi", "pi_prime", "pi_star", "pi_hat_star")},
    **{x + mark: _by_stage(x + mark, x) for x in "QV" for mark in ("", "_prime", "_hat")},
}
P, P_hat, r, r_hat = (STAGED[name] for name in _MOVES)
pi, pi_prime = STAGED["pi"], STAGED["pi_prime"]

_j, _m, _k, _t = (Var(name, INTEGER) for name in "jmkt")
_c, _x, _y = Var("c"), Var("x", SA), Var("y", SA)


def at_every_stage(statement: Term) -> Term:
    """For every h from 0 on."""
    return forall(h, implies(h >= 0, statement))


def _entry_by_entry(values: Term) -> Term:
    """The same vector, in a form that the prover takes as one letter."""
    index = Var("x", values.sort.domain)
    return lam(index, values(index))


def goes_back(values: Term, steps: Term, stop: Term, end: Term, lowest: object = 0) -> Term:
    """That a sequence is `end` from `stop` on, and each earlier term a step from the next."""
    back = eq(open_with(values, _t), open_with(open_with(steps, _t), open_with(values, _t + 1)))
    return all_of(
        forall(_t, implies(_t >= stop, eq(open_with(values, _t), end))),
        forall(_t, implies((_t >= lowest) & (_t <= stop - 1), back)),
    )


_v, _values = Var("v", vector(X)), Var("y", sequence(vector(X)))
_F = Var("F", sequence(function(vector(X), vector(X))))

# F_j(F_{j+1}(… F_{m−1}(v))).
RECURSION = define(
    "recursion",
    (_F, _j, _m, _v),
    _entry_by_entry(choose(_values, goes_back(_values, _F, _m, _v))(_j)),
    domain=_j >= 0,
    traits=Trait.STAGED,
)


def pair_step(moves: Term, policy: Term, stage: Term) -> Term:
    """The chances of the next pair."""
    return open_with(moves, stage) @ mdp.POLICY_MATRIX(open_with(policy, stage + 1))


def following(moves: Term, policy: Term) -> Term:
    return lam(_k, lam(mdp.Q, pair_step(moves, policy, _k) @ mdp.Q))


def policy_backups(moves: Term, rewards: Term, discount: Term, policy: Term) -> Term:
    later = pair_step(moves, policy, _k) @ mdp.Q
    return lam(_k, lam(mdp.Q, open_with(rewards, _k) + discount * later))


def best_backups(moves: Term, rewards: Term, discount: Term) -> Term:
    later = open_with(moves, _k) @ mdp.STATE_MAX(mdp.Q)
    return lam(_k, lam(mdp.Q, open_with(rewards, _k) + discount * later))


# The chances of the pair at stage m, from each pair at stage j.
CHAIN = define(
    "chain",
    (P, pi, _j, _m),
    lam(_x, lam(_y, RECURSION(following(P, pi), _j, _m, identity(SA)(_y))(_x))),
    domain=(_j >= 0) & (_j <= _m),
    traits=Trait.STAGED,
)
_f, _w = Var("f", mdp.Q.sort), Var("w", mdp.Q.sort)
MEAN_AT_STAGE = define(
    "mean_at_stage",
    (P, pi, _j, _m, _f, _w),
    _w @ (CHAIN(P, pi, _j, _m) @ _f),
    domain=(_j >= 0) & (_j <= _m),
    traits=Trait.PATH_MEAN | Trait.STAGED,
)


# The expected sum of r over the stages from j to m, from each pair.
TOTAL = define(
    "total",
    (P, r, pi, _m, _j),
    _entry_by_entry(sum_range(_t, _j, _m, CHAIN(P, pi, _j, _t) @ r(_t))),
    domain=_j >= 0,
    traits=Trait.STAGED,
)


def _value(name: str, parameters: tuple[Var, ...], body: Term) -> Op:
    return define(name, (*parameters, _j), body, domain=_j >= 0, traits=Trait.STAGED)


# Each takes the model, the rewards, the discount, the last stage, perhaps a policy, and its stage.
_model = (P, r, _c, _m)
_followed = RECURSION(policy_backups(P, r, _c, pi), _j, _m + 1, fill(0, mdp.Q.sort))
STAGE_Q = _value("stage_q", (*_model, pi), _entry_by_entry(_followed))
_q = STAGE_Q(*_model, pi, _j)
STAGE_V = _value("stage_v", (*_model, pi), mdp.POLICY_MATRIX(pi(_j)) @ _q)
STAGE_ADVANTAGE = _value(
    "stage_advantage", (*_model, pi), lam(_x, _q(_x) - STAGE_V(*_model, pi, _j)(ops.FIRST(_x)))
)
_best = RECURSION(best_backups(P, r, _c), _j, _m + 1, fill(0, mdp.Q.sort))
STAGE_Q_STAR = _value("stage_q_star", _model, _entry_by_entry(_best))
STAGE_V_STAR = _value("stage_v_star", _model, mdp.STATE_MAX(STAGE_Q_STAR(*_model, _j)))

# By letter, and by whether it is optimal.
VALUES = {
    ("Q", False): STAGE_Q,
    ("V", False): STAGE_V,
    ("A", False): STAGE_ADVANTAGE,
    ("Q", True): STAGE_Q_STAR,
    ("V", True): STAGE_V_STAR,
}

# It holds the length, the first stage, the discount, and 1 if P and r are the same at every stage.
FINITE_HORIZON = define("finite_horizon", (H, _j, _c, _k), H >= 1, traits=Trait.STAGED)

_STAGED_RANGES: dict[Var, tuple[Term, ...]] = {
    **dict.fromkeys(STAGED.values(), ()),
    **{x: (at_every_stage(x(h) >= 0), at_every_stage(x(h) <= R_max)) for x in (r, r_hat)},
    **{x: (at_every_stage(STOCHASTIC(x(h))),) for x in STAGED.values() if x.name[0] in "Pp"},
}


@dataclass(frozen=True, eq=False, kw_only=True)
class FiniteHorizon(Model):
    length: Term
    first: int
    discount: Term
    stationary: bool

    @property
    def last(self) -> Term:
        if isinstance(self.length, Num):
            return Num(self.length.value + self.first - 1)
        return self.length if self.first else self.length - 1

    @property
    def given(self) -> Term:
        return FINITE_HORIZON(self.length, self.first, self.discount, int(self.stationary))

    def within(self, stage: Term) -> tuple[Term, Term]:
        return stage >= self.first, stage <= self.last

    @cached_property
    def sequences(self) -> dict[str, Var]:
        return {name: x for name, x in STAGED.items() if x in self.ranges}

    def by_stage(self, name: str) -> Term:
        """P, r or one of their estimates, as a sequence."""
        return lam(_k, STANDARD[name]) if self.stationary else STAGED[name]

    def value(self, letter: str, stage: Term, policy: Term | None, *, hat: bool = False) -> Term:
        """That of a policy, or else the optimal one."""
        model = self.by_stage("P_hat" if hat else "P"), self.by_stage("r"), self.discount, self.last
        return VALUES[letter, policy is None](*model, *filter(None, [policy]), stage)

    def implied(self, used: Collection[Var]) -> list[Term]:
        facts = [*self.within(h)] if h in used else []
        for name in ("pi_star", "pi_hat_star"):
            if STAGED[name] in used:
                best = mdp.GREEDY(STAGED[name](h), self.value("Q", h, None, hat="hat" in name))
                facts.append(forall(h, implies(all_of(*self.within(h)), best)))
        return facts

    def overridden(self, given: Iterable[Term]) -> list[Term]:
        """A range of the rewards gives way as it does where there are no stages."""
        gone = overridden(map(_without_stages, given))
        pairs = (zip(RANGES[STANDARD[x]], RANGES[STAGED[x]], strict=True) for x in ("r", "r_hat"))
        return [staged for each in pairs for plain, staged in each if plain in gone]


def _without_stages(fact: Term) -> Term:
    if fact.op is ops.FORALL:
        index, body = unbind(fact.args[0])
        if index.sort != INTEGER:
            return forall(index, _without_stages(body))
        return _without_stages(body.args[1] if body.op is ops.IMPLIES else body)
    plain = {r: mdp.r, r_hat: STANDARD["r_hat"]}
    entries = (x for x in fact.subterms() if x.op is ops.APPLY and x.args[0] in plain)
    return fact.xreplace({x: plain[x.args[0]] for x in entries})


@lru_cache(maxsize=64)
def finite_horizon(
    length: Term = H, first: int = 1, discount: Term = ONE, stationary: bool = False
) -> FiniteHorizon:
    fixed = {*_MOVES} if stationary else set()
    by_stage = {x: _STAGED_RANGES[x] for name, x in STAGED.items() if name not in fixed}
    plain = {
        x: within
        for x, within in DISCOUNTED.ranges.items()
        if x.name in fixed or not (x.name[0] in "Ppr" or x.sort.is_sequence)
    }
    return FiniteHorizon(
        sets=(S, A),
        ranges=plain | by_stage,
        independence={P: 4, r: 3, P_hat: 2, r_hat: 2},
        length=length,
        first=first,
        discount=discount,
        stationary=stationary,
    )


def horizon_of(given: Term) -> FiniteHorizon | None:
    """The model that this given sets, if it is one that sets a model."""
    if given.op is not FINITE_HORIZON:
        return None
    length, first, discount, stationary = given.args
    return finite_horizon(length, int(first == ONE), discount, stationary == ONE)


EPISODIC = finite_horizon()
