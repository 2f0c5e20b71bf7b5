"""Index sets, and entries such as Q(s,a), P(s' | s,a) and P(· | s,a)."""

from __future__ import annotations

from ..terms import Lam, Sort, Term, Var, lam, open_with, ops, sampling, sorts
from ..terms.sorts import product
from .environment import Reader
from .faults import fault, refusal
from .tree import Node, joined, listed, unwrapped
from .unsized import Unsized, Value, describe, described


def as_index_set(r: Reader, node: Node, *, sizes: bool = False) -> Sort | None:
    """S or S×A; with `sizes`, also |S||A|."""
    node = unwrapped(node)
    if node.kind == "NAME":
        return r.symbols.sets.get(node.value)
    if sizes and node.matches("group", "abs"):
        return as_index_set(r, node.parts[0])
    if node.kind == "product":
        factors = [part for part in node.parts if part.kind != "TIMES"]
        parts = [as_index_set(r, part, sizes=sizes) for part in factors]
        if len(parts) == 2 and parts[0] is not None and parts[1] is not None:
            return product(parts[0], parts[1])
    return None


def name_sets(r: Reader, node: Node) -> None:
    """Where a set is needed, X, Y and Z are any finite sets, unless they mean something else."""
    for part in node.walk():
        unused = part.value not in r.symbols.variables and r.bound(part.value) is None
        if part.matches("NAME", "X", "Y", "Z") and unused and part.value not in r.symbols.sequences:
            r.symbols.sets.setdefault(part.value, sorts.index_set(part.value))


def _name_sizes(r: Reader, node: Node) -> None:
    """The d of ℝ^d, which counts, also names a set of that size."""
    for part in node.walk():
        if part.kind == "NAME" and part.value not in r.symbols.sets:
            count = r.variable(part.value, part)
            if count is None and part.value.islower() and len(part.value) == 1:
                r.symbols.declare(count := Var(part.value, sorts.INTEGER))
            if isinstance(count, Var) and count.sort == sorts.INTEGER and not r.bound(part.value):
                r.symbols.declare(count)
                r.symbols.sets[part.value] = sorts.index_set(part.value)


def index_set(r: Reader, node: Node) -> Sort:
    name_sets(r, node)
    _name_sizes(r, node)
    found = as_index_set(r, node, sizes=True)
    if found is None:
        raise fault(node, rf"expected a set such as S or S \times A, not {r.quote(node)}")
    return found


def pair(first: Term, second: Term) -> Term:
    if (first.op, second.op) == (ops.FIRST, ops.SECOND) and first.args == second.args:
        return first.args[0]
    return ops.PAIR(first, second)


def is_blank(node: Node) -> bool:
    return node.matches("CONSTANT", "blank")


def entry(r: Reader, array: Value, indices: Node, known: Value | None = None) -> Value:
    """The entry or row at these indices. `known` is their value, if they have just one."""
    written = listed(indices)
    if indices.kind == "conditional":
        written = (*listed(indices.parts[1]), *listed(indices.parts[0]))
        if not array.sort.is_matrix:
            raise fault(indices, f"a bar parts a matrix's indices, but this is {described(array)}")
    if known is not None:
        given: list[Term | None] = [r.sized(indices, known)]
    else:
        given = [None if is_blank(node) else r.term(node) for node in written]
    if isinstance(array, Unsized):
        kinds = [index.sort for index in given if index is not None]
        whole = len(kinds) == 2 * len(array.sort.shape or ())
        array = array.over(
            product(*kinds[:2]) if whole else kinds[0] if kinds else array.sort.domain
        )
    result, place = array, joined("", written)
    blanks: list[Var] = []

    def take(sort: Sort) -> Term:
        if not given:
            raise refusal(place, f"too few indices for {described(array)}")
        index = given[0]
        if sort.kind == "product" and (len(given) > 1 if index is None else index.sort != sort):
            return pair(take(sort.parts[0]), take(sort.parts[1]))
        given.pop(0)
        if index is None:
            blanks.append(Var(f"#{len(r.bindings)}.{len(blanks)}", sort))
            return blanks[-1]
        if not sort.accepts(index.sort):
            wrong = written[len(written) - len(given) - 1]
            raise fault(wrong, f"{r.quote(wrong)} is {described(index)}, not {describe(sort)}")
        return index

    while given:
        if not result.sort.is_function:
            many = f"too many indices for {described(array)}"
            raise refusal(
                place, many if array.sort.is_array else f"{described(array)} has no entries"
            )
        counts = isinstance(result, Lam) and result.body.op is sampling.PULLS  # n_t(a) is whole
        result = (open_with if counts else ops.APPLY)(result, take(result.sort.domain))
    for blank in reversed(blanks):
        if result.op is ops.APPLY and result.args[1] == blank:
            result = result.args[0]
        else:
            result = Lam("x", blank.sort, lam(blank, result).body)
    return result
