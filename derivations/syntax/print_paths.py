"""Terms to LaTeX and Unicode: means over trajectories, and the values of a finite horizon."""

from __future__ import annotations

from ..terms import INTEGER, App, Lam, Num, Term, Var, mdp, open_with, ops
from ..terms.build import series, sum_range
from ..terms.linear import IDENTITY
from ..terms.standard import P_hat
from ..theories.horizon import CHAIN, FINITE_HORIZON, MEAN_AT_STAGE, ONE, TOTAL, VALUES
from ..theories.trajectories import (
    ACTIONS,
    MEAN_AFTER,
    MEAN_RETURN,
    OCCUPANCY,
    STATE_OCCUPANCY,
    STATES,
    start_of,
)
from .bound_names import candidates
from .names import Name
from .printer import Printer, as_function, prints
from .styles import Level, Piece

_LETTERS = {op: letter for letter, op in VALUES.items()}


def _whole(term: Term) -> Term:
    """P for the sequence P_h, and for the sequence that is P at every stage."""
    if isinstance(term, Lam) and term.sort.is_sequence and not term.body.loose:
        return term.body
    is_named = isinstance(term, Var) and term.sort.is_sequence
    return Var(str(Name.of(term.name)), term.sort.codomain) if is_named else term


def _at_step(values: Term, time: Term) -> Term:
    state, action = STATES(time), ACTIONS(time)
    pair = ops.PAIR(state, action)
    return open_with(values, pair).xreplace({ops.FIRST(pair): state, ops.SECOND(pair): action})


def _as_event(quantity: Term) -> list[Term] | None:
    """The equations of which this is the indicator."""
    if quantity.op is ops.MUL:
        left, right = map(_as_event, quantity.args)
        return left and right and left + right
    return [ops.EQ(*quantity.args)] if quantity.op is ops.DELTA else None


def _mean(p: Printer, term: App, time: Term, quantity: Term) -> Piece:
    style, (moves, policy, *_, law) = p.style, term.args
    start = start_of(law, open_with(policy, time) if policy.sort.is_sequence else policy)
    if start is None:
        return as_function(p, term)
    if start.sort.is_vector:
        given = [
            style.infix("sim", [p.show(STATES(time)), p.show(start, Level.SUM)], Level.RELATION)
        ]
    elif start.sort == mdp.S:
        given = [p.show(ops.EQ(STATES(time), start))]
    else:
        parts = start.args if start.op is ops.PAIR else (ops.FIRST(start), ops.SECOND(start))
        given = [p.show(ops.EQ(x(time), y)) for x, y in zip((STATES, ACTIONS), parts, strict=True)]
    event = _as_event(quantity)
    shown = style.listed([p.show(part) for part in event or [quantity]])
    inside = style.listed([shown, style.listed(given)], r" \mid " if style.stacks else " | ")
    named = [_whole(policy), *([] if _whole(moves) == mdp.P else [_whole(moves)])]
    sign = style.sign("probability" if event else "expectation")
    head = style.scripted(sign, ",".join(map(p.script, named)))
    return style.call(head, inside, "round" if event else "square")


@prints(MEAN_AFTER)
def _after(p: Printer, term: App) -> Piece:
    return _mean(p, term, Num(0), _at_step(term.args[3], term.args[2]))


@prints(MEAN_AT_STAGE)
def _at_stage(p: Printer, term: App) -> Piece:
    return _mean(p, term, term.args[2], _at_step(term.args[4], term.args[3]))


@prints(MEAN_RETURN)
def _return(p: Printer, term: App) -> Piece:
    time = next(candidates("t", INTEGER, p.taken))
    summand = ops.POW(term.args[2], time) * _at_step(term.args[3], time)
    return _mean(p, term, Num(0), series(time, 0, summand))


@prints(OCCUPANCY, STATE_OCCUPANCY)
def _occupancy(p: Printer, term: App) -> Piece:
    moves, discount, policy, law = term.args
    if moves not in (mdp.P, P_hat) or discount != mdp.gamma:
        return as_function(p, term)
    start = law.args[1] if law.op is ops.APPLY and law.args[0].op is IDENTITY else law
    return p.style.name(Name("d", "hat" * (moves == P_hat)), p.script(start), p.script(policy))


@prints(*_LETTERS)
def _value(p: Printer, term: App) -> Piece:
    """The discount and the last stage are shown by the given that sets the horizon."""
    (letter, optimal), (moves, rewards, _, last, *policy, stage) = _LETTERS[term.op], term.args
    model = _whole(moves), _whole(rewards)
    usual = model in ((mdp.P, mdp.r), (P_hat, mdp.r))
    below = p.script(stage)
    if not usual:
        below += "; " + ",".join(map(p.script, (*model, last)))
    name = Name(letter, "hat" * (usual and model[0] == P_hat), optimal)
    return p.style.name(name, below, "".join(p.script(_whole(x)) for x in policy))


@prints(CHAIN)
def _chain(p: Printer, term: App) -> Piece:
    moves, policy, first, stop = term.args
    if not isinstance(named := _whole(moves), Var):
        return as_function(p, term)
    between = f"{p.script(first)} {p.style.sign('to')} {p.script(stop)}"
    return p.style.name(Name.of(named.name), between, p.script(_whole(policy)))


@prints(TOTAL)
def _total(p: Printer, term: App) -> Piece:
    moves, rewards, policy, last, first = term.args
    k = next(candidates("k", INTEGER, p.taken))
    return p.show(sum_range(k, first, last, CHAIN(moves, policy, first, k) @ open_with(rewards, k)))


@prints(FINITE_HORIZON)
def _horizon(p: Printer, term: App) -> Piece:
    length, first, discount, stationary = term.args
    after = " from 0" * (first != ONE) + ", discounted" * (discount != ONE)
    after += ", stationary" * (stationary == ONE)
    words = p.style.word("finite horizon ") + p.show(length).source
    return Piece(words + (p.style.word(after) if after else ""), Level.BINDER)
