"""Sums of terms, fractions, roots, brackets, norms and named functions."""

from __future__ import annotations

from functools import reduce

from ..terms import Lam, Num, Op, Term, Var, lam, linear, mdp, ops
from ..terms.build import size
from ..terms.declaration import SPELLED, Trait, about, has, operations
from ..terms.standard import omega
from .choices import Fork
from .environment import Reader, reads
from .faults import fault
from .read_entries import as_index_set, pair
from .read_measures import weighted_norm
from .table import ENCLOSED
from .tree import Node, joined, listed, unwrapped
from .unsized import Unsized, Value, described

_OF_LAWS = ("empirical", "empiricalwith", "samplemean", "bounded")
_SCALAR = {"log": ops.LOG, "exp": ops.EXP}


@reads("frac")
def _fraction(r: Reader, node: Node) -> Value:
    return r.build(node, "divide", ops.DIV, *map(r.value, node.parts))


@reads("root")
def _root(r: Reader, node: Node) -> Value:
    *degree, radicand = map(r.term, node.parts)
    if degree in ([], [Num(2)]):
        return r.build(node, "take the root of", ops.SQRT, radicand)
    even = isinstance(degree[0], Num) and degree[0].value % 2 == 0
    if not even and not r.is_non_negative(radicand):
        raise fault(node, "an odd root of a negative number is no power: write x^{1/3}")
    return r.build(node, "take a root with", lambda x, n: x ** (1 / n), radicand, degree[0])


@reads("group")
def _group(r: Reader, node: Node) -> Value:
    (inside,) = node.parts
    if node.value in ("abs", "norm"):
        return _bars(r, joined("bars", [node]))
    if node.value in ENCLOSED:
        return r.build(node, "round", ENCLOSED[node.value], r.value(inside))
    if node.value == "angle":
        if len(listed(inside)) != 2:
            raise fault(node, "an inner product is of two vectors")
        return r.build(node, "take the inner product of", linear.DOT, *map(r.value, inside.parts))
    if "-" in node.value:
        raise fault(node, r"these brackets do not match, and an interval stands only after \in")
    paired = node.value == "round" and inside.kind == "list" and len(inside.parts) == 2
    if paired and all(part.kind != "chain" for part in inside.parts):
        return r.build(node, "make a pair of", pair, *map(r.value, inside.parts))
    return r.value(inside)


@reads("bars")
def _bars(r: Reader, node: Node) -> Value:
    group, *order = node.parts
    inside, double = group.parts[0], group.value == "norm"
    doubled = not double and inside.matches("group", "abs")
    if not double and not doubled and not order:
        index = as_index_set(r, inside)
        names = [part for part in inside.walk() if part.kind == "NAME" and part.note != "set"]
        if index is not None and all(r.variable(name.value, name) is None for name in names):
            return size(index)
        return r.build(group, "take the absolute value of", ops.ABS, r.value(inside))
    value = r.value(inside.parts[0] if doubled else inside)
    if doubled and value.sort.is_scalar and not order:
        r.require_declared(group, value)
        return ops.ABS(value)
    return _norm(r, node, value, unwrapped(order[0].parts[0]) if order else None)


def _is_euclidean(r: Reader, value: Value) -> bool:
    """Beside an inner product, and away from any MDP, a bare norm may be the 2-norm."""
    parts = list(r.tree.walk())
    inner = any(x.matches("group", "angle") or x.matches("CONSTANT", "top") for x in parts)
    other = any(x.matches("NAME", "P", "T", "pi", "mu") or x.value == "infinity" for x in parts)
    return value.sort.is_vector and inner and not other and r.choices.other(Fork.NORM)


def _norm(r: Reader, place: Node, value: Value, order: Node | None) -> Value:
    name = order.value if order is not None else "2" if _is_euclidean(r, value) else "infinity"
    norms = [op for op in operations(Trait.NORM) if about(op).order == name]
    if order is not None and (order.parts or not norms):
        return weighted_norm(r, place, value, order)
    if value.sort.is_scalar:
        r.require_declared(place, value)
        raise fault(place, "this is the norm of a number: its absolute value is |x|")
    if value.sort.is_matrix and name != "infinity":
        raise fault(place, "a matrix has only the ∞-norm here, its largest absolute row sum")
    if isinstance(value, Unsized) and name == "infinity":
        sized = value.over(mdp.SA)  # the norm of I or 1 is the same at any size
        value = value if any(has(part, Trait.BACKUP) for part in sized.subterms()) else sized
    op = next((op for op in norms if op.sort_rule((value.sort,), ())), norms[0])
    return r.build(place, "take the norm of", op, value)


def call(r: Reader, node: Node, arguments: tuple[Node, ...]) -> Value:
    """`name(arguments)`."""
    name, place = node.value, joined("", [node, *arguments])
    if name == "norm" and len(arguments) <= 2:
        order = arguments[1] if arguments[1:] else None
        return _norm(r, place, r.value(arguments[0]), order)
    if name == "sum" and len(arguments) > 1:
        return _sympy_sum(r, node, arguments)
    values = [r.value(argument) for argument in arguments]
    if name in ("max", "min") and len(values) > 1:
        op = ops.MAX if name == "max" else ops.MIN
        return reduce(lambda x, y: r.levelled(place, f"take the {name} of", op, x, y), values)
    over: dict[str, Op] = {"sum": ops.SUM_OVER, "max": ops.MAX_OVER, "min": linear.MIN_OVER}
    if name in over:
        entries = r.sized(place, values[0])
        if not entries.sort.is_vector:
            message = f"{r.quote(node)} of {described(entries)} needs a subscript with its variable"
            raise fault(node, message)
        index = Var("#", entries.sort.domain)
        return over[name](renamed(lam(index, entries(index))))
    function = SPELLED.get(name) or _SCALAR.get(name)
    if function is None:
        raise fault(node, f"{r.quote(node)} needs a subscript with its variable")
    if name in _OF_LAWS:  # these speak of a random quantity itself, not of its value at the sample
        values = [
            v.args[0] if isinstance(v, Term) and v.op is ops.APPLY and v.args[1] == omega else v
            for v in values
        ]
    noun = about(function).words
    verb = f"take the {noun} of" if noun and not noun.startswith("is ") else f"apply {name} to"
    return r.build(place, verb, function, *values)


def renamed(function: Term) -> Term:
    """The function, with a letter in place of a name that no text can spell."""
    hidden = function.name.startswith("#")
    return Lam("x", function.sort.domain, function.body) if hidden else function


def _sympy_sum(r: Reader, node: Node, arguments: tuple[Node, ...]) -> Value:
    """`sum(body, t, 0, n)` and `Sum(body, (t, 0, n))`."""
    body, *limits = arguments
    limits = list(listed(unwrapped(limits[0]))) if len(limits) == 1 else limits
    if len(limits) != 3:
        raise fault(node, "write a sum as sum_{t=0}^{n} body, or as sum(body, t, 0, n)")
    index, first, last = limits
    below = joined("sub", [joined("chain", [index, index.retyped("RELATION", "eq"), first])])
    operator = Node("operator", "sum", node.start, node.end, (below, joined("sup", [last])))
    return r.value(joined("product", [operator, joined("group", [body], "round")]))
