"""Divergences, variances and the norms that have weights or a matrix below them."""

from __future__ import annotations

from ..terms import Term
from ..theories.features import NORM_UNDER
from ..theories.information import WEIGHTED
from .environment import Reader
from .faults import fault
from .tree import Node, listed
from .unsized import Value
from .written import symbol_of

_DIVERGENCES = {"KL": "KL", "TV": "totalvariation"}


def as_measure(r: Reader, node: Node, following: Node) -> Node | None:
    r"""`D_{KL}`, `\mathrm{TV}` and `\mathcal{H}`, before their brackets, as operators."""
    symbol = symbol_of(node) if following.matches("group", "round", "square") else None
    if symbol is None or symbol.raised or symbol.labelled is None:
        return None
    base, _, label = symbol.labelled.partition("_")
    name = _DIVERGENCES.get(label if base in ("D", "d") else symbol.labelled)
    bare = not any(part.kind in ("NUMBER", "sum") for part in following.walk())  # not H(1 − γ)
    if symbol.labelled == "H" and (node.command or (bare and r.variable("H", node) is None)):
        name = "entropy"
    if name is None or symbol.labelled in r.symbols.variables.keys() - {"H"}:
        return None
    return node.retyped("operator", name)


def weighted_norm(r: Reader, place: Node, value: Value, order: Node) -> Value:
    *power, below = listed(order)
    if below.kind in ("NUMBER", "CONSTANT"):
        raise fault(order, "the norms are those with 1, 2 and ∞")
    weights = r.value(below)
    if weights.sort.is_matrix and not power:
        return r.build(place, "take the norm of", NORM_UNDER, value, weights)
    op = WEIGHTED.get(power[0].value if power else "2")
    if op is None or power[1:] or not weights.sort.is_vector or not isinstance(weights, Term):
        raise fault(order, "the norms are those with 1, 2 and ∞, with weights, or under a matrix")
    return r.build(place, "take the norm of", op, value, weights)
