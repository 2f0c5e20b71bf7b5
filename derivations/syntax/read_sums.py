"""Terms that are added and subtracted."""

from __future__ import annotations

from ..terms import Term, ops
from .choices import Fork
from .environment import Reader, reads
from .faults import MAX_DEPTH, fault, refusal
from .reach import with_later_terms
from .tree import Node, joined
from .unsized import Value


@reads("sum")
def _sum(r: Reader, node: Node) -> Value:
    total: Value | None = None
    sign: Node | None = None
    limited: set[str] = set()
    parts = _with_denominators(r, node.parts)
    for part in parts if len(parts) > 2 * MAX_DEPTH + 1 else with_later_terms(r, parts):
        if part.kind == "SIGN":
            sign = part
            continue
        value, minus = r.value(part), sign is not None and sign.value == "sub"
        if isinstance(value, Term) and limited & {variable.name for variable in value.free}:
            raise refusal(part, "is this inside the limit before it? Use brackets")
        limited |= _limit_indices(part)
        if total is None or sign is None:
            total = r.build(part, "negate", ops.NEG, value) if minus else value
        elif (total.sort.is_scalar and value.sort.is_matrix) or (
            total.sort.is_matrix and value.sort.is_scalar
        ):
            raise fault(sign, "cannot add a number and a matrix: write I for the identity")
        else:
            verb, op = ("subtract", ops.SUB) if minus else ("add", ops.ADD)
            total = r.levelled(sign, verb, op, total, value)
    assert total is not None
    return total


def _with_denominators(r: Reader, parts: tuple[Node, ...]) -> list[Node]:
    """Nobody divides by 1, so the second reading of `x/1-γ` is x/(1-γ)."""
    done = list(parts)
    for at in reversed(range(len(parts) - 2)):
        *above, slash, one = done[at].parts if done[at].kind == "product" else (parts[0], parts[0])
        by_one = slash.kind == "SLASH" and one.matches("NUMBER", "1")
        if by_one and r.choices.other(Fork.BY_ONE, r.quote(done[at + 2])):
            below = joined("group", [joined("sum", [one, *done[at + 1 : at + 3]])], "round")
            done[at : at + 3] = [joined("product", [*above, slash, below])]
    return done


def _limit_indices(node: Node) -> set[str]:
    factors = node.parts if node.kind == "product" else ()
    limits = [part for part in factors if part.matches("operator", "lim", "limsup", "liminf")]
    return {part.value for limit in limits for part in limit.walk() if part.kind == "NAME"}
