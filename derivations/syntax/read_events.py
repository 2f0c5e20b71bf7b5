"""Indicators of events."""

from __future__ import annotations

from ..terms import BOOL, Term
from ..theories.indicators import counted
from .environment import Reader
from .tree import GROUPING, Node, listed
from .written import scripts_of


def _event(node: Node) -> Node | None:
    """The statement in these brackets, if they hold one."""
    while node.matches("group", *GROUPING):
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
