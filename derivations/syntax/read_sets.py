"""What may stand after ∈."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..terms import BOOL, INTEGER, REAL, SAMPLE, Num, Sort, Term, Var, linear, mdp, ops
from ..terms.build import eq
from ..terms.nodes import level
from ..terms.sorts import function, product, vector
from .environment import Reader
from .faults import fault, refusal
from .read_entries import as_index_set, index_set, name_sets
from .table import RELATIONS
from .tree import Node, joined, listed, unwrapped
from .written import scripts_of


class Domain(NamedTuple):
    """The members of a sort that meet some conditions."""

    sort: Sort
    conditions: Callable[[Term], list[Term]] = lambda member: []
    limits: tuple[Term, Term] | None = None  # of an interval with both ends, or a run of integers


_ANY_SET = Sort("any", "D")  # not finite, and D also names the part of it that is meant
_NUMBERS = {"reals": "R", "naturals": "N", "integers": "Z"}


def is_infinity(node: Node, sign: str = "add") -> bool:
    node = unwrapped(node)
    if node.kind == "sum" and len(node.parts) == 2 and node.parts[0].value == sign:
        return node.parts[1].matches("CONSTANT", "infinity")
    return sign == "add" and node.matches("CONSTANT", "infinity")


def domain(r: Reader, node: Node) -> Domain:
    while node.matches("group", "brace") and node.parts[0].kind != "list":
        node = node.parts[0]
    if node.matches("NAME", "X", "Y"):
        name_sets(r, node)
    counted = node.matches("group", "square") and as_index_set(r, node.parts[0])  # [d]
    index = counted or as_index_set(r, node)
    if index is not None:
        return Domain(index)
    inside = unwrapped(node)
    if inside.kind == "chain" and len(inside.parts) == 3 and inside.parts[1].value == "to":
        return Domain(function(*(_whole(r, side) for side in inside.parts[::2])))
    subset = r.symbols.variables.get(node.value) if node.kind == "NAME" else None
    if subset is not None and subset.sort == function(_ANY_SET, BOOL):
        return Domain(_ANY_SET, lambda member: [subset(member)])
    if node.matches("NAME", "Omega"):
        return Domain(SAMPLE)
    head, *rest = node.parts if node.kind == "product" else (node,)
    base, scripts = scripts_of(head)
    if base.matches("operator", "greedy") and len(rest) == 1 and not scripts:
        values = r.term(rest[0])
        if values.sort != mdp.Q.sort:
            raise fault(rest[0], "a policy is greedy for a vector over S×A")
        return Domain(mdp.pi.sort, lambda policy: [mdp.GREEDY(policy, values)])
    if base.matches("NAME", "Delta") and len(rest) + len(scripts) == 1:
        over = index_set(r, rest[0] if rest else scripts[0].parts[-1])
        return Domain(vector(over), lambda weights: [linear.DISTRIBUTION(weights)])
    if node.matches("NAME", "Pi"):
        return Domain(mdp.pi.sort, lambda policy: [linear.STOCHASTIC(policy)])
    found = None if rest else _scalars(r, base, [s for s in scripts if s.kind == "sub"])
    powers = [script.parts[-1] for script in scripts if script.kind != "sub" and script.parts]
    if found is None or len(powers) > 1 or any(script.kind == "MARK" for script in scripts):
        raise fault(
            node,
            rf"{r.quote(node)} is not a set here: use \mathbb{{R}}, \mathbb{{N}}, \mathbb{{Z}}, an "
            r"interval, \mathbb{R}^{|S|}, \Delta(S), S or \operatorname{greedy}(Q)",
        )
    if not powers:
        return found
    if unwrapped(powers[0]).matches("CONSTANT", "plus") or unwrapped(powers[0]).kind == "section":
        return _signed(r, found.sort, unwrapped(powers[0]))
    if found.sort != REAL:
        raise fault(node, "the entries of a vector are real")
    return Domain(_array(r, unwrapped(powers[0])), found.conditions)


def _whole(r: Reader, node: Node) -> Sort:
    if node.matches("NAME", _ANY_SET.name):
        return _ANY_SET
    found = domain(r, node)
    if found.conditions(Var("#", found.sort)):
        raise fault(node, r"a function is between whole sets, such as S and \mathbb{R}")
    return found.sort


def _array(r: Reader, node: Node) -> Sort:
    """|S||A| and |S| × |A| are sizes of a vector; |S||A| × |S| and |S| × |S| of a matrix."""
    parts = node.parts if node.kind == "product" else ()
    crosses = [at for at, part in enumerate(parts) if part.matches("TIMES", "times")]
    if len(crosses) != 1:
        return vector(index_set(r, node))
    sides = parts[: crosses[0]], parts[crosses[0] + 1 :]
    rows, columns = (index_set(r, joined("product", s) if s[1:] else s[0]) for s in sides)
    if (rows, columns) == (mdp.S, mdp.A):
        return vector(product(rows, columns))
    return function(rows, vector(columns))


def _scalars(r: Reader, base: Node, below: list[Node]) -> Domain | None:
    letter = base.value if base.kind == "NAME" else _NUMBERS.get(base.value)
    if letter in _NUMBERS.values() and len(below) <= 1:
        sort = REAL if letter == "R" else INTEGER
        if not below:
            return Domain(sort, lambda x: [x >= 1]) if letter == "N" else Domain(sort)
        sign = unwrapped(below[0].parts[0])
        if letter == "N" and sign.matches("NUMBER", "0"):
            return Domain(sort, lambda x: [x >= 0])
        return _signed(r, sort, sign)
    if base.kind != "group" or below:
        return None
    items = listed(base.parts[0])
    if base.value in ("curly", "brace"):
        return _enumerated(r, items)
    if base.value == "square" and len(items) == 1:
        last = r.term(items[0], INTEGER)
        return _run(Num(1), last)
    brackets = (base.value.split("-") * 2)[:2]
    if len(items) != 2 or not {*brackets} <= {"round", "square"}:
        return None
    low = None if is_infinity(items[0], "sub") else r.term(items[0], REAL)
    high = None if is_infinity(items[1]) else r.term(items[1], REAL)

    def conditions(x: Term) -> list[Term]:
        above = [] if low is None else [x > low if brackets[0] == "round" else x >= low]
        return above + ([] if high is None else [x < high if brackets[1] == "round" else x <= high])

    if low is None or high is None or base.value != "square":
        return Domain(REAL, conditions)
    return Domain(REAL, conditions, (low, high))


def _run(first: Term, last: Term) -> Domain:
    return Domain(INTEGER, lambda x: [x >= first, x <= last], (first, last))


def _enumerated(r: Reader, items: tuple[Node, ...]) -> Domain | None:
    """{0, 1}, {1, …, n} and {0, 1, 2, …}."""
    dots = [at for at, item in enumerate(items) if item.matches("CONSTANT", "dots")]
    if [item.value for item in items] == ["true", "false"]:
        return Domain(BOOL)
    if not dots:
        members = [r.term(item, REAL) for item in items]
        whole = all(member.sort == INTEGER for member in members)

        def among(x: Term) -> list[Term]:
            cases = [eq(x, member) for member in members]
            return [ops.OR(*cases)] if cases[1:] else cases

        return Domain(INTEGER if whole else REAL, among)
    written, after = items[: dots[0]], items[dots[0] + 1 :]
    if not written or len(after) > 1:
        return None
    first = r.term(written[0], INTEGER)
    for step, item in enumerate(written[1:], 1):
        if not isinstance(first, Num) or r.term(item) != Num(first.value + step):
            raise fault(item, "an ellipsis stands only for consecutive integers")
    return (
        _run(first, r.term(after[0], INTEGER)) if after else Domain(INTEGER, lambda x: [x >= first])
    )


def _signed(r: Reader, sort: Sort, sign: Node) -> Domain:
    if sign.kind != "section" or sign.parts[0].value not in RELATIONS:
        raise refusal(sign, r"does this set hold 0? Write _{>0} or _{\ge 0}")
    op, bound = RELATIONS[sign.parts[0].value], r.term(sign.parts[1], REAL)
    return Domain(sort, lambda x: [op(*level(x, bound))])
