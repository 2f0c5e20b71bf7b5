"""Indicators, and the total variation distance."""

from __future__ import annotations

from ..terms import BOOL, Term, linear
from ..theories.indicators import counted
from .environment import Reader
from .faults import fault
from .tree import Node, listed, unwrapped
from .written import scripts_of, symbol_of


def _event(node: Node) -> Node | None:
    """The statement in these brackets, if they hold one."""
    while node.matches("group", "round", "square", "curly", "brace"):
        node = node.parts[0]
    return node if listed(node)[-1].kind in ("chain", "and", "or", "not") else None


def is_event(node: Node) -> bool:
    """Whether its subscript is one, as in 1_{s_t = s}."""
    scripts = scripts_of(node)[1]
    return [x.kind for x in scripts] == ["sub"] and _event(scripts[0].parts[0]) is not None


def indicator(r: Reader, node: Node, after: Node) -> Term | None:
    base, scripts = scripts_of(node)
    if not (base.matches("CONSTANT", "ones") or base.matches("NAME", "I")):
        return None
    bracket = scripts[0].parts[0] if is_event(node) else None if scripts else after
    event = _event(bracket) if bracket is not None and bracket.kind == "group" else None
    return None if event is None else counted(r.term(event, BOOL))


def distance(r: Reader, node: Node, after: Node) -> Term | None:
    """D_TV(p, q)."""
    symbol = symbol_of(node)
    named = symbol is not None and symbol.labelled in ("D_TV", "d_TV", "TV") and not symbol.raised
    if not named or not after.matches("group", "round"):
        return None
    laws = [r.term(part) for part in listed(unwrapped(after))]
    if len(laws) != 2 or not laws[0].sort.is_vector or laws[0].sort != laws[1].sort:
        raise fault(after, "total variation is a distance between two distributions on one set")
    return linear.NORM_1(laws[0] - laws[1]) / 2
