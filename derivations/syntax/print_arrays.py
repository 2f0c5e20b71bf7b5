"""Terms to LaTeX and Unicode: entries, constant arrays and the quantities of an MDP."""

from __future__ import annotations

from ..terms import SAMPLE, App, Num, Term, Var, linear, mdp, ops
from ..terms.model import QUANTITIES
from ..terms.standard import omega
from .names import Name
from .printer import Printer, as_function, prints, raised
from .sets import is_dimension, set_of, size_of
from .styles import Level, Piece


@prints(ops.SIZE)
def _size(p: Printer, term: App) -> Piece:
    (index,) = term.over
    if p.exact:
        return Piece(f"|{set_of(index, p.style)}|")
    return Piece(size_of(index, p.style), Level.PRODUCT if index.parts else Level.ATOM)


@prints(linear.IDENTITY)
def _identity(p: Printer, term: App) -> Piece:
    return p.style.name(Name("I"), "" if p.size_shown else set_of(term.over[0], p.style))


@prints(ops.FILL)
def _constant_array(p: Printer, term: App) -> Piece:
    style, (value,) = p.style, term.args
    shown = p.size_shown and term.sort.is_vector
    below = "" if shown else ", ".join(set_of(index, style) for index in term.sort.shape or ())
    array = style.scripted(style.sign("zeros" if value == Num(0) else "ones"), below)
    if value in (Num(0), Num(1)):
        return Piece(array)
    factor = p.show(value, Level.CALL)
    return Piece(f"{factor.source} {array}", Level.PRODUCT, factor.tall)


def indices(p: Printer, index: Term) -> Piece:
    """An index as it stands between an entry's brackets: `s,a` for a pair."""
    parts = index.args if index.op is ops.PAIR else (index,)
    return p.style.listed([p.show(part, Level.IFF) for part in parts], ",")


@prints(ops.PAIR)
def _pair(p: Printer, term: App) -> Piece:
    return p.style.enclose("round", indices(p, term))


@prints(ops.DELTA)
def _indicator(p: Printer, term: App) -> Piece:
    if p.exact:
        return as_function(p, term)
    return p.style.call(p.style.sign("ones"), p.show(ops.EQ(*term.args)), "square")


def _is_conditional(matrix: Term) -> bool:
    return matrix.sort in (mdp.P.sort, mdp.pi.sort) or matrix.op is mdp.TRANSITION


@prints(ops.APPLY)
def _application(p: Printer, term: App) -> Piece:
    style, (function, argument) = p.style, term.args
    if argument == omega:
        return p.show(function)
    if function.sort.is_sequence:
        if isinstance(function, Var) and not Name.of(function.name).label:
            return style.name(Name.of(function.name), p.script(argument))
        whole = function.args[0] if function.op is ops.APPLY else None
        if isinstance(whole, Var) and whole.sort.domain.is_index and style.stacks and not p.exact:
            entry = style.name(Name.of(whole.name), p.script(argument))
            return style.call(entry.source, indices(p, function.args[1]))
        head = style.enclose("round", p.show(function))
        return head._replace(source=style.scripted(head.source, p.script(argument)))
    if argument.sort.is_vector and function.sort.codomain == argument.sort:
        head = p.operand(term, 0, Level.RAISED)
        operand = p.operand(term, 1, Level.RAISED)
        written = style.beside(head.source, operand.source)
        return Piece(written, Level.PRODUCT, head.tall or operand.tall)
    coordinate = function.sort.is_vector and is_dimension(argument.sort) and style.stacks
    if coordinate and not p.exact and isinstance(function, Var) and function.name.isalpha():
        return style.name(Name.of(function.name), p.script(argument))
    inside, mid = indices(p, argument), r" \mid " if style.stacks else " | "
    if function.op is ops.APPLY and function.args[0].sort.is_matrix:
        function, row = function.args
        parts = [indices(p, row), inside]
        conditional = _is_conditional(function)
        inside = style.listed(parts[::-1], mid) if conditional else style.listed(parts, ",")
    elif _is_conditional(function):
        inside = style.listed([Piece(style.sign("cdot")), inside], mid)
    head = p.show(function, Level.RAISED if argument.sort != SAMPLE else Level.CALL)
    piece = style.call(head.source, inside)
    return piece._replace(tall=piece.tall or head.tall)


def _without_sample(term: Term) -> Term:
    """P̂(ω) is written P̂, and so gives its hat to what is computed from it."""
    if term.op is ops.APPLY and term.args[1] == omega and isinstance(term.args[0], Var):
        return Var(term.args[0].name, term.sort)
    return term


@prints("quantity")
def _quantity(p: Printer, term: App) -> Piece:
    quantity = QUANTITIES[term.op]
    model, policy = term.args[: len(quantity.parameters)], term.args[len(quantity.parameters) :]
    hatted = quantity.hatted == (model if p.exact else tuple(map(_without_sample, model)))
    usual = hatted or model == quantity.parameters
    below = [] if usual else [p.script(part) for part in model]
    if term.op is quantity.on_states and not p.size_shown:
        below.append(set_of(mdp.S, p.style))
    elif quantity.on_states and not p.size_shown and p.exact:
        below.append(set_of(mdp.SA, p.style))
    name = Name(quantity.letter, "hat" * hatted, quantity.superscript == "star")
    return p.style.name(name, ",".join(below), "".join(map(p.script, policy)))


@prints(mdp.TRANSITION)
def _transition(p: Printer, term: App) -> Piece:
    return raised(p, p.show(term.args[0]), p.script(term.args[1]))


@prints(mdp.POLICY_MATRIX)
def _policy_matrix(p: Printer, term: App) -> Piece:
    (policy,) = term.args
    return p.style.name(Name("Pi"), above="" if policy == mdp.pi else p.script(policy))
