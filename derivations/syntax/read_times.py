"""Symbols with a time or a stage: s_t, G_t, P_h and V^π_h; and the occupancy d^π_μ."""

from __future__ import annotations

import re

from ..terms import INTEGER, Num, SortError, Term, Var, linear, mdp, open_with, ops
from ..terms.standard import P_hat, r_hat
from ..theories.horizon import (
    CHAIN,
    ONE,
    STAGED,
    VALUES,
    FiniteHorizon,
    finite_horizon,
    h,
    horizon_of,
)
from ..theories.trajectories import ACTIONS, OCCUPANCY, STATE_OCCUPANCY, STATES, spread
from .choices import Fork
from .environment import FinalError, Reader, final
from .faults import ReadError, fault
from .names import Name
from .offsets import never_negative, steps_between, tidied
from .path_means import return_from, step_at
from .tree import Node, listed, unwrapped
from .unsized import Unsized, Value
from .written import Symbol, apart, symbol_of

Found = tuple[Value, tuple[Node, ...]]  # and the scripts that remain to be applied to it
_DRESS = re.compile(r"\\(?:text[a-z]*|mathrm|mbox|q?quad)\b|\\[,;! ]|[{}$,~]|\.\s*$")
_HORIZON = re.compile(
    r"(?P<before>(?:(?:stationary|discounted) )*)finite[- ]horizon ?(?P<length>[A-Za-z]|\d{1,4})"
    r"(?P<after>(?: ?(?:from ?[01]|stationary|discounted|with discount ?(?:\\?gamma|γ)))*)",
    re.IGNORECASE,
)
_FORM = r"write \text{finite horizon } H, and then any of: from 0, discounted, stationary"


def horizon_in(given: object) -> FiniteHorizon | None:
    """The model that a given such as `finite horizon H from 0` sets."""
    if not isinstance(given, str):
        return horizon_of(given) if isinstance(given, Term) else None
    words = " ".join(_DRESS.sub(" ", given).split())
    if not re.search("finite[- ]horizon", words, re.IGNORECASE):
        return None
    if (found := _HORIZON.fullmatch(words)) is None or found["length"] in "hsarPQVSA":
        raise SortError(_FORM)
    written, options = found["length"], (found["before"] + found["after"]).lower()
    length = Num(int(written)) if written.isdigit() else Var(written, INTEGER)
    if length == Num(0):
        raise SortError("a horizon has at least one stage")
    discount = mdp.gamma if "discount" in options else ONE
    return finite_horizon(length, int("0" not in options), discount, "stationary" in options)


def in_time(r: Reader, symbol: Symbol, place: Node) -> Found | None:
    if symbol.labelled is not None and r.bound(symbol.labelled) is not None and not symbol.raised:
        return None
    if symbol.sub is None and symbol.raised and len(scripts := apart(symbol.raised[0])) == 2:
        below = unwrapped(scripts[1].parts[0])
        parted = symbol._replace(sub=below, raised=(scripts[0], *symbol.raised[1:]))
    else:
        parted = symbol
    if symbol.name == Name("spread") and symbol.sub is not None and symbol.sub.kind == "list":
        return spread, symbol.raised
    found = _on_the_path(r, symbol) if r.along else None
    if found is None and isinstance(r.model, FiniteHorizon):
        found = _by_stage(r, r.model, parted, place)
    return found or _occupancy(r, parted, place)


def time_in(r: Reader, node: Node | None) -> Term | None:
    before, r.may_declare = r.may_declare, False
    try:
        time = None if node is None else r.term(node)
    except FinalError:
        raise
    except ReadError:
        return None
    finally:
        r.may_declare = before
    return time if time is not None and time.sort == INTEGER else None


def stage(r: Reader, time: Term, place: Node, beyond: int = 0) -> Term:
    """That a time is a stage, or at most so far `beyond` the last, is taken for granted."""
    model = r.model
    if not isinstance(model, FiniteHorizon):
        return r.natural(time, place)
    if (number := steps_between(Num(model.first), time)) is not None and number < 0:
        hint = r": for stages from 0, add \text{ from } 0 to the horizon" * model.first
        raise final(place, f"there is no stage {tidied(time)}{hint}")
    after_h, end = steps_between(h, time), tidied(model.last + beyond)
    if number is None and (after_h is None or after_h < 0) and steps_between(end, time) is None:
        r.presume(time >= model.first)
    if (late := steps_between(end, time)) is not None:
        if late + beyond < 0:
            r.presume(time >= model.first)
    elif (number is None or number > beyond) and (after_h is None or after_h > beyond):
        r.presume(time <= end)
    return time


def model_part(r: Reader, usual: Var, place: Node) -> Term:
    """P, r or an estimate, which is a sequence if there are stages."""
    if isinstance(r.model, FiniteHorizon):
        return r.model.by_stage(usual.name)
    return r.parameters((usual,), place)[0]


def policy_at(r: Reader, node: Node) -> Term | None:
    """A policy for all times: one matrix, or a sequence of them if there are stages."""
    symbol = symbol_of(unwrapped(node))
    if symbol is None or symbol.name.base != "pi":
        return None
    if not isinstance(r.model, FiniteHorizon):
        return r.term(node, mdp.pi.sort)
    if symbol.sub is not None or symbol.raised:
        raise fault(node, r"name the policy without a stage, as in V^\pi_h")
    found = r.sequence(str(symbol.name), node)
    if found is None or found.sort != STAGED["pi"].sort:
        message = r"is not declared: use \pi or \pi', or add a given on its stages"
        raise fault(node, f"{r.quote(node)} {message}")
    return found


def _has_policy(symbol: Symbol) -> bool:
    above = symbol_of(unwrapped(symbol.raised[0].parts[-1])) if symbol.raised else None
    return above is not None and above.name.base == "pi"


def _on_the_path(r: Reader, symbol: Symbol) -> Found | None:
    letter, sub, model = symbol.name.base, symbol.sub, r.model
    horizon = model if isinstance(model, FiniteHorizon) else None
    if symbol.name != Name(letter) or letter not in (*"sSaArRG",) or _has_policy(symbol):
        return None
    if letter == "r" and "r" in model.sequences and not r.rewards_by_time:
        return None
    if sub is None or (time := time_in(r, sub)) is None:
        return None

    def paid(when: Term) -> Term:
        rewards = model_part(r, mdp.r, sub)
        return (open_with(rewards, when) if horizon else rewards)(step_at(when))

    late = letter == "R" or (letter == "r" and horizon is None and _counts_rewards_late(r, time))
    time = stage(r, tidied(time - 1) if late else time, sub, beyond=letter in "sSG")
    if letter in "sSaA":
        return (STATES if letter in "sS" else ACTIONS)(time), symbol.raised
    if letter == "G" and horizon is None:
        r.parameters((mdp.gamma,), sub)
    return return_from(time, paid, horizon) if letter == "G" else paid(time), symbol.raised


def _counts_rewards_late(r: Reader, time: Term) -> bool:
    """In a statement with r_{t+1}, that may be the reward for step t, as R_{t+1} is."""
    if time.free and (tidied(time).op is ops.ADD) and isinstance(tidied(time).args[1], Num):
        r.choices.other(Fork.REWARD_TIME)
    return (Fork.REWARD_TIME, "") in r.choices.taken


def _by_stage(r: Reader, model: FiniteHorizon, symbol: Symbol, place: Node) -> Found | None:
    _, name, sub, raised = symbol
    hat, letter, follows = name.accent == "hat", name.base, _has_policy(symbol)
    valued = letter in "QVA" and (follows != name.star) and (letter, name.star) in VALUES
    operator = (
        letter in ("T", "Pi")
        and name == Name(letter, name.accent)
        and r.variable(letter, place) is None
    )
    if not (valued or operator or str(name) in model.sequences):
        return None
    if name.primes * valued or ((valued or operator) and name.accent not in ("", "hat")):
        return None
    if letter == "Pi" and sub is None and follows:
        return None  # the policy has the stage
    if follows and letter == "P" and sub is not None and sub.kind == "chain":
        return _chain(r, model, symbol)
    sub, parts = _with_model(r, model, sub) if valued else (sub, ())
    if sub is None or (time := time_in(r, sub)) is None:
        own = r.variable(symbol.labelled or "", place) is not None or (sub and letter in "QV")
        if not valued and (own or (sub is not None and sub.kind == "CONSTANT")):
            return None
        hint = r", or add \text{stationary} to the horizon" * (letter in "Pr")
        raise fault(place, f"with a finite horizon, {r.quote(place)} needs a stage such as h{hint}")
    time = stage(r, time, sub, beyond=letter in "QV")
    if not (valued or operator):
        if follows:
            raise fault(raised[0], r"write this out, with \pi_h or \pi_{h+1}")
        return open_with(r.sequence(str(name), place) or model.sequences[str(name)], time), raised
    policy = policy_at(r, raised[0].parts[-1]) if follows else None
    if operator:
        return _operator(r, model, letter, hat, policy, time), raised[follows:]
    value = model.value(letter, time, policy, hat=hat)
    if parts:
        value = value.with_args((*parts, *value.args[2:]))
    elif hat and _takes_estimated_rewards(r):
        value = value.with_args((value.args[0], model.by_stage("r_hat"), *value.args[2:]))
    return value, raised[follows:]


def _chain(r: Reader, model: FiniteHorizon, symbol: Symbol) -> Found | None:
    """P^π_{h → k}: the chances of the pair at stage k, from each pair at stage h."""
    assert symbol.sub is not None
    first, sign, last, *more = symbol.sub.parts
    start, stop = time_in(r, first), time_in(r, last)
    if more or sign.value != "to" or start is None or stop is None:
        return None
    if not never_negative(stop - start):
        r.presume(stop >= start)
    policy = policy_at(r, symbol.raised[0].parts[-1])
    return CHAIN(model.by_stage(str(symbol.name)), policy, start, stop), symbol.raised[1:]


def _with_model(
    r: Reader, model: FiniteHorizon, sub: Node | None
) -> tuple[Node | None, tuple[Term, ...]]:
    """The stage, and the transitions and rewards, of V_{h; P̂, r̂, H}."""
    if sub is None or len(written := listed(sub)) != 4 or time_in(r, written[3]) != model.last:
        return sub, ()
    moves, rewards = (str(x.name) if (x := symbol_of(part)) else "" for part in written[1:3])
    if moves not in ("P", "P_hat") or rewards not in ("r", "r_hat"):
        return sub, ()
    return written[0], (model.by_stage(moves), model.by_stage(rewards))


def _takes_estimated_rewards(r: Reader) -> bool:
    """In a statement that has r̂, if only within T̂, values with a hat may be those of r̂."""
    written = (symbol_of(part) for part in r.tree.walk() if part.kind in ("accent", "factor"))
    letters = {str(Name.of(x)) for x in r.fixed_letters} | {str(x.name) for x in written if x}
    if letters & {r_hat.name, "T_hat"}:
        r.choices.other(Fork.HAT)
    return (Fork.HAT, "") in r.choices.taken


def _operator(
    r: Reader, model: FiniteHorizon, letter: str, hat: bool, policy: Term | None, time: Term
) -> Value:
    """Π_h, and the backup T_h from the values of the next stage."""
    if letter == "Pi":
        return mdp.POLICY_MATRIX((policy or STAGED["pi"])(time))
    parts = (open_with(model.by_stage(x + "_hat" * hat), time) for x in "Pr")
    step = *parts, model.discount
    if policy is None:
        return Unsized(lambda over: (mdp.BELLMAN_V if over == mdp.S else mdp.BELLMAN)(*step))
    on_states = mdp.BELLMAN_POLICY_V(*step, policy(time))
    on_pairs = mdp.BELLMAN_POLICY(*step, policy(time + 1))
    return Unsized(lambda over: on_states if over == mdp.S else on_pairs)


def _occupancy(r: Reader, symbol: Symbol, place: Node) -> Found | None:
    _, name, sub, raised = symbol
    if name not in (Name("d"), Name("d", "hat")) or not _has_policy(symbol):
        return None
    if isinstance(r.model, FiniteHorizon):
        raise fault(place, r"with a finite horizon, write \Pr^\pi(s_h = s \mid s_1 \sim \mu)")
    start = r.variable("mu", place) if sub is None else r.term(sub)
    if start is not None and start.sort == mdp.S:
        start = linear.identity(mdp.S)(start)
    elif start is not None and start.sort == mdp.V.sort:
        r.presume(linear.DISTRIBUTION(start))
    else:
        raise fault(place, r"say where it starts: write d^\pi_\mu, given \mu \in \Delta(S)")
    model = r.parameters((P_hat if name.accent else mdp.P, mdp.gamma), place)
    parts = *model, policy_at(r, raised[0].parts[-1]), start
    value = Unsized(lambda over: (STATE_OCCUPANCY if over == mdp.S else OCCUPANCY)(*parts))
    return value, raised[1:]
