"""Expectations, probabilities and variances over the trajectory of a policy."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ..terms import BOOL, REAL, Term, linear, mdp, ops
from ..terms.standard import P_hat
from ..theories.horizon import FiniteHorizon
from ..theories.indicators import counted
from ..theories.trajectories import ACTIONS, STATES
from .environment import FinalError, Reader, final
from .faults import ReadError, fault
from .path_means import Condition, Dynamics, UntranslatedError, path_mean
from .read_times import model_part, policy_at
from .table import RANDOM
from .tree import Node, listed
from .written import names_policy, policy_in, script_items, symbol_of


def _is_timed(clause: Node) -> bool:
    symbol = symbol_of(clause.parts[0] if clause.kind == "chain" else clause)
    return symbol is not None and symbol.name.base in (*"sSaA",) and symbol.sub is not None


def is_over_paths(operator: Node, bracket: Node) -> bool:
    inside = bracket.parts[0]
    timed = inside.kind == "conditional" and all(map(_is_timed, listed(inside.parts[1])))
    drawn = any(item.kind == "chain" for item in script_items(operator))
    return operator.value in RANDOM and (names_policy(operator) or (timed and not drawn))


@contextmanager
def _along(r: Reader, *, rewards_by_time: bool = False) -> Iterator[None]:
    before = r.along, r.rewards_by_time
    r.along, r.rewards_by_time = True, rewards_by_time
    try:
        yield
    finally:
        r.along, r.rewards_by_time = before


def _quantity(r: Reader, operator: Node, body: Node) -> Term:
    def read(rewards_by_time: bool) -> Term:
        with _along(r, rewards_by_time=rewards_by_time):
            is_event = operator.value == "probability"
            return counted(r.term(body, BOOL)) if is_event else r.term(body, REAL)

    try:
        return read(False)
    except FinalError:
        raise
    except ReadError as error:
        if "r" not in r.model.sequences:
            raise
        try:  # r_h, with no state and action after it, is then the reward at stage h
            return read(True)
        except ReadError:
            raise error from None


def _condition(r: Reader, clause: Node) -> Condition:
    left, *signs, right = clause.parts if clause.kind == "chain" else (clause, clause)
    with _along(r):
        atom = r.term(left)
    said = [sign.value for sign in signs]
    timed = atom.op is ops.APPLY and atom.args[0] in (STATES, ACTIONS)
    if not timed or said not in ([], ["eq"], ["sim"]):
        raise fault(clause, r"a condition is written s_t = s, a_t = a or s_t \sim \mu")
    drawn = said == ["sim"] and atom.sort == mdp.S
    value = r.term(right)
    if value.sort != (mdp.V.sort if drawn else atom.sort) or (said == ["sim"]) != drawn:
        wanted = "a distribution over states" if said == ["sim"] else "of the same kind"
        raise fault(right, f"{r.quote(right)} is not {wanted}")
    if drawn:
        r.presume(linear.DISTRIBUTION(value))
    return atom, value


def _dynamics(r: Reader, operator: Node, clauses: list[Node]) -> Dynamics:
    """What the scripts say. Those that are conditions are added to the `clauses`."""
    policies, models = list[Term](), list[Term]()
    for item in script_items(operator):
        symbol, named = symbol_of(item), policy_in(item)
        if named is not None and (policy := policy_at(r, named)) is not None:
            policies.append(policy)
        elif symbol is not None and symbol.labelled in ("P", "P_hat") and not symbol.raised:
            models.append(model_part(r, P_hat if symbol.name.accent else mdp.P, item))
        elif _is_timed(item):
            clauses.append(item)
        else:
            models.append(r.term(item, mdp.P.sort))
    if policies[1:] or models[1:]:
        raise fault(operator, "a trajectory has one policy and one model")

    def named_policy() -> Term:
        if not policies:
            raise fault(operator, r"name the policy, as in \mathbb{E}_\pi")
        return policies[0]

    horizon = r.model if isinstance(r.model, FiniteHorizon) else None
    moves = models[0] if models else model_part(r, mdp.P, operator)
    return Dynamics(moves, mdp.r, named_policy, horizon)


def over_paths(r: Reader, operator: Node, bracket: Node) -> Term:
    (inside,) = bracket.parts
    body, *given = inside.parts if inside.kind == "conditional" else (inside,)
    clauses = [clause for part in given for clause in listed(part)]
    dynamics = _dynamics(r, operator, clauses)
    conditions = [_condition(r, clause) for clause in clauses]
    quantity = _quantity(r, operator, body)
    try:
        value = path_mean(quantity, conditions, dynamics)
        if operator.value == "variance":
            value = path_mean(quantity**2, conditions, dynamics) - value**2
    except UntranslatedError as error:
        raise (final if conditions else fault)(bracket, str(error)) from None
    for need in dynamics.needs:
        if not need.free.isdisjoint({STATES, ACTIONS}):
            raise final(bracket, "inside another mean, the conditions are all on one time")
        r.presume(need)
    return value
