"""Relations, chains and connectives."""

from __future__ import annotations

from collections.abc import Callable

from ..terms import BOOL, INTEGER, REAL, Num, Sort, Term, Var, lam, ops
from ..terms.build import all_of, fill, sides_in_order
from ..terms.standard import omega, t
from ..theories.features import DEFINITE, SEMIDEFINITE
from .choices import Fork
from .environment import Binding, Reader, reads
from .faults import ReadError, fault, refusal
from .read_sets import Domain, domain, is_infinity
from .read_symbols import declare_new, known
from .table import RELATIONS
from .tree import Node, joined
from .unsized import Unsized, Value, describe, described
from .written import symbol_of

_CONNECTIVES = {"and": ops.AND, "or": ops.OR, "not": ops.NOT}
_ARROWS = {"IMPLIES": ops.IMPLIES, "IFF": ops.IFF}
_LOEWNER = {"succeq": ops.GE, "succ": ops.GT, "preceq": ops.LE, "prec": ops.LT}
_MISPLACED = {
    "define": "a definition is a given, with one new symbol on its left",
    "sim": r"a law cannot be named: write X_i \in [0, 1] \text{ iid}",
}


@reads(*_CONNECTIVES)
def _connective(r: Reader, node: Node) -> Value:
    parts = spread(r, node.parts) if node.kind == "and" else node.parts
    return _CONNECTIVES[node.kind](*(r.term(part, BOOL) for part in parts))


@reads("arrows")
def _arrows(r: Reader, node: Node) -> Value:
    """A ⟹ B ⟹ C is a chain of two steps."""
    sides, outer = list[Term](), r.premises
    try:
        for side in node.parts[::2]:
            r.premises = [*outer, *sides]
            sides.append(r.term(side, BOOL))
    finally:
        r.premises = outer
    steps = zip(node.parts[1::2], sides, sides[1:], strict=False)
    return all_of(*(_ARROWS[arrow.kind](before, after) for arrow, before, after in steps))


@reads("list")
def _list(r: Reader, node: Node) -> Value:
    return all_of(*(r.term(part, BOOL) for part in spread(r, node.parts)))


def spread(r: Reader, items: tuple[Node, ...]) -> list[Node]:
    """`x, y > 0` as `x > 0, y > 0`."""
    done: list[Node] = []
    shared: tuple[Node, ...] = ()
    for item in reversed(items):
        if item.kind == "chain":
            ends = symbol_of(item.parts[-1]), symbol_of(item.parts[0])
            two_links = ends[0] and not ends[1] and len(item.parts) == 3 and len(shared) == 2
            signs = {shared[0].value, item.parts[1].value} if two_links else {""}
            if signs <= {"le", "lt"}:
                raise refusal(item, "do both bounds hold for both symbols? State each in full")
            if signs <= {"ge", "gt"} and r.choices.other(Fork.BOTH_BOUNDS):
                done[-1] = joined("chain", [*item.parts[:2], *done[-1].parts])
                item = joined("chain", [*item.parts, *shared])
            shared = item.parts[1:] if ends[1] else ()
        elif shared and symbol_of(item):
            item = joined("chain", [item, *shared])
        else:
            shared = ()
        done.append(item)
    return done[::-1]


def is_new(r: Reader, node: Node) -> bool:
    symbol = symbol_of(node)
    return r.may_declare and symbol is not None and not symbol.raised and not known(r, symbol, node)


def _sort_by_equation(r: Reader, new: Node, other: Node) -> None:
    """In `w = Q - Q'` a new symbol has the sort of the other side."""
    symbol = symbol_of(new)
    assert symbol is not None
    r.may_declare = False
    try:
        value = r.value(other)
    except ReadError:
        return
    finally:
        r.may_declare = True
    if isinstance(value, Term) and not value.sort.is_scalar and value.sort != BOOL:
        declare_new(r, symbol, new, value.sort)


@reads("chain")
def _chain(r: Reader, node: Node) -> Value:
    sides, signs = node.parts[::2], node.parts[1::2]
    if [sign.value for sign in signs] in (["to"], ["to", "as", "to"]):
        return _convergence(r, sides)
    for sign in signs:
        if sign.value in _MISPLACED:
            raise fault(sign, _MISPLACED[sign.value])
        if sign.value not in (*RELATIONS, *_LOEWNER) and (
            sign.value != "in" or sign is not signs[-1]
        ):
            raise fault(sign, f"{r.quote(sign)} cannot stand inside a chain")
    if signs[-1].value == "in":
        member = membership(r, sides[-2], domain(r, sides[-1]))
        return all_of(*([r.term(joined("chain", node.parts[:-2]))] if signs[1:] else []), *member)
    if len(signs) > 1 and all(sign.value == "ne" for sign in signs):
        raise refusal(signs[1], "is the first also unequal to the last? State each in full")
    if signs[0].value == "eq" and is_new(r, sides[0]):
        _sort_by_equation(r, sides[0], sides[1])
    values = [r.value(side) for side in sides]
    sorts = [v.sort for v in values if isinstance(v, Term) and v.sort.is_array]
    if len({*sorts}) == 1:
        values = [v.over(sorts[0].domain) if isinstance(v, Unsized) else v for v in values]
    for sign, left, right in zip(signs, values, values[1:], strict=False):
        if sign.value == "eq":
            _check_equation(r, sign, left, right)
    links = [
        r.sized(sign, r.levelled(sign, "compare", _comparison(r, sign, left, right), left, right))
        for sign, left, right in zip(signs, values, values[1:], strict=False)
    ]
    return all_of(*links)


def _comparison(r: Reader, sign: Node, left: Value, right: Value) -> Callable[..., Term]:
    """Between square matrices ⪰ is the semi-definite order, and elsewhere it is ≥."""
    if sign.value not in _LOEWNER:
        return RELATIONS[sign.value]
    entrywise = _LOEWNER[sign.value]
    if not (left.sort.is_matrix or right.sort.is_matrix):
        return entrywise
    if any(side.sort.is_scalar and side != Num(0) for side in (left, right)):
        raise fault(sign, "a matrix is compared with 0, or with a matrix such as c I")

    def ordered(*sides: Term) -> Term:
        low, high = sides_in_order(entrywise(*sides))
        gap = high if low == fill(0, low.sort) else high - low
        return (DEFINITE if entrywise in (ops.LT, ops.GT) else SEMIDEFINITE)(gap)

    return ordered


def _check_equation(r: Reader, sign: Node, left: Value, right: Value) -> None:
    for array, number in ((left, right), (right, left)):
        square = array.sort.is_matrix and array.sort.domain == array.sort.codomain.domain
        if square and number == Num(1):
            raise refusal(sign, "is 1 the identity? Write I")
    named = isinstance(left, Term) and left.free & {*r.symbols.sequences.values()}
    if r.may_declare and named and left.sort.is_scalar and right.sort.is_array:
        raise fault(sign, r"the left is a number and the right is not: declare vectors with \in")


def _fits(within: Domain, sort: Sort) -> bool:
    entrywise = within.sort == REAL and sort.is_array
    return within.sort.accepts(sort) or entrywise or (within.sort, sort) == (INTEGER, REAL)


def membership(r: Reader, node: Node, within: Domain) -> list[Term]:
    if is_new(r, node):
        declare_new(r, symbol_of(node), node, within.sort)  # type: ignore[arg-type]
    member = r.term(node)
    if member.op is ops.APPLY and member.args[1] == omega and member.args[0].sort == within.sort:
        member = member.args[0]  # the random quantity itself, not its value at the sample
    if not _fits(within, member.sort):
        raise fault(node, f"{r.quote(node)} is {described(member)}, not {describe(within.sort)}")
    # The standard t may yet turn out to be real.
    loose = member.sort == REAL or (t in member.free and r.bound("t") is None)
    whole = [ops.EQ(ops.FLOOR(member), member)] if within.sort == INTEGER and loose else []
    return whole + within.conditions(member)


def _convergence(r: Reader, sides: tuple[Node, ...]) -> Value:
    """`x_k → 0 as k → ∞`, where the end may be left out if k is the only integer on the left."""
    left, right, *rest = sides
    limit = r.value(right)
    if rest:
        symbol = symbol_of(rest[0])
        named = symbol and not symbol.raised and not symbol.sub and is_infinity(rest[1])
        counters = [Var(str(symbol.name), INTEGER)] if symbol and named else []
    else:
        counters = [v for v in r.term(left).free if v.sort == INTEGER and r.bound(v.name) is None]
    if len(counters) != 1 or (isinstance(limit, Term) and counters[0] in limit.free):
        raise refusal(left, r"which index tends to ∞? Write \lim_{k \to \infty}")
    (index,) = counters
    if rest and (index.name in ("x", "y", "z") or not _counts(r.variable(index.name, rest[0]))):
        raise fault(rest[0], "a limit is of a sequence: name its index k, n or t")
    with r.binding(Binding(index, {index.name: index})):
        terms = r.term(left)
    return r.levelled(right, "compare", lambda x, to: ops.TENDS(lam(index, x), to), terms, limit)


def _counts(variable: Term | None) -> bool:
    return variable is None or variable.sort == INTEGER
