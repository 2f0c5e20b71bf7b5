"""Sums, products, fractions and what brackets mean."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import reduce

from ...terms import INTEGER, REAL, Num, Sort, SortError, Term, Var, lam, linear, mdp, ops
from ...terms.analysis import EULER, LOG_BASE
from ...terms.build import fill, larger, product_range, size
from ...terms.declaration import SPELLED
from ...terms.nodes import level
from ...terms.sorts import function, index_set, matrix, vector
from ..arrays_by_entry import abstracted, over_pairs
from ..faults import MAX_DIGITS
from ..rereading import indices as free_indices
from ..table import ENCLOSED, LETTERS
from .attempt import Attempt, NoMeaningError, head_of, reads
from .ellipses import completed
from .indexing import BLANK, entry
from .model_symbols import is_matrix_like, role
from .own_symbols import FEATURES, is_order
from .scripts import is_transposition, raised
from .trees import (
    DOTS,
    GROUPING,
    TIMES,
    Tree,
    arguments,
    bracketed,
    factors,
    free_names,
    items,
    key,
    product,
    spelled,
    unwrapped,
)


@reads("number")
def _number(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    if not re.fullmatch(r"[\d.]+(?:[eE][-+]?\d{1,2})?", tree.value) or len(tree.value) > MAX_DIGITS:
        raise NoMeaningError
    return _scripted(r, tree, Num(Fraction(tree.value)))


@reads("constant")
def _constant(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    if tree == BLANK and "·" in r.bound:
        return r.bound["·"]
    if tree == DOTS:
        return r.anew("dots", want)
    if tree.value not in ("ones", "zeros"):
        raise NoMeaningError
    if (
        tree.below is not None
        and tree.below.value not in r.usage.sets
        and tree.below.kind != "product"
    ):
        return r.term(Tree("operator", "indicator", (tree.below,)))
    sort = want if want and want.is_vector else r.choose(tree, [*r.vectors, vector(FEATURES)])
    return raised(r, fill(int(tree.value == "ones"), sort), tree.above)


@reads("signed")
def _signed(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    value = r.term(tree.parts[0], want)
    return -value if tree.value == "sub" else r.anew("sign", REAL) * value


def _fits_anything(summand: Tree) -> bool:
    parts = factors(summand.parts[0] if summand.kind == "signed" else summand)
    return any(x.matches("name", "I") or x.matches("constant", "ones", "zeros") for x in parts)


@reads("sum")
def _sum(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    if DOTS in tree.parts and (whole := completed(r, tree, want)) is not None:
        return whole
    values: dict[int, Term] = {}
    for at, summand in sorted(enumerate(tree.parts), key=lambda pair: _fits_anything(pair[1])):
        subtracted = at and summand.matches("signed", "sub")
        values[at] = r.term(summand.parts[0] if subtracted else summand, want)
        if values[at].sort.is_array or (want is None and values[at].free - {mdp.gamma}):
            want = REAL if values[at].sort == INTEGER else values[at].sort
    total = values[0]
    for at, summand in enumerate(tree.parts[1:], 1):
        total = (ops.SUB if summand.matches("signed", "sub") else ops.ADD)(
            *alike(r, total, values[at])
        )
    return total


def alike(r: Attempt, left: Term, right: Term, *, compared: bool = False) -> tuple[Term, Term]:
    """With one sort, where one of them is a number and the other is not."""
    if left.sort.is_array and right.sort.is_scalar:
        return alike(r, right, left, compared=compared)[::-1]
    if not (left.sort.is_scalar and right.sort.is_array):
        return left, right
    if right.sort.is_matrix and any(v.sort.is_function for v in left.free):
        raise SortError("an entry is no matrix")
    if right.sort.is_matrix and not compared and left != Num(0):
        if left != Num(1):
            raise SortError("a number is added to a matrix")
        return linear.identity(right.sort.domain), right
    states = [v for v in free_indices(left) if v.sort == right.sort.domain]
    if len(states) == 1 and states[0] not in right.free:
        r.guesses.append("a vector stands for one of its entries")
        return left, right(states[0])
    for part in _addends(left):
        doubtful = isinstance(head_of(part), Var) and head_of(part).name.split("_")[
            0
        ] in r.usage.arrays - {r.usage.discount, "gamma"}
        if part.op is EULER or (doubtful and not (part.args and part.args[1].sort.is_index)):
            raise SortError(f"{part} may be a vector")
    return level(left, right)


def _addends(term: Term) -> list[Term]:
    if term.op in (ops.ADD, ops.SUB, ops.NEG, ops.MUL):
        return [part for arg in term.args for part in _addends(arg)]
    return [term]


def _is_row(tree: Tree) -> bool:
    inner = unwrapped(tree)
    return is_transposition(tree.above) or (inner.kind == "product" and _is_row(inner.parts[0]))


def _with_calls(r: Attempt, parts: tuple[Tree, ...]) -> list[Tree]:
    """`f(x + y)` is a call if f is a function, and `T V(s)` is `(T V)(s)`."""
    done: list[Tree] = []
    for part in parts:
        head = done[-1] if done else TIMES
        called = head.kind == "name" and part.matches("group", "round") and key(head) not in r.bound
        if called and (is_order(head) or _is_command(r, head) or _is_function(r, head)):
            done[-1] = part._replace(kind="call", parts=(head, part.parts[0]))
        else:
            done.append(part)
    done = [part for part in done if part != TIMES]
    for at in reversed(range(1, len(done))):
        last = done[at]
        indexed = last.kind == "call" and not last.scripts
        if (
            indexed
            and all(role(r, x) for x in arguments(last.parts[1]))
            and is_matrix_like(r, done[at - 1])
        ):
            whole = bracketed(product([done[at - 1], TIMES, last.parts[0]]))
            done[at - 1 : at + 1] = [last._replace(parts=(whole, last.parts[1]))]
    return done


def _is_command(r: Attempt, tree: Tree) -> bool:
    return (
        tree.kind == "name" and tree.value.startswith("\\") and tree.value not in r.usage.operands
    )


def _is_function(r: Attempt, head: Tree) -> bool:
    declared = (head.value, False) in r.known.declared
    if declared or is_matrix_like(r, head) or head.value == r.usage.discount:
        return False
    named = (
        head.value in r.usage.functions
        or head.value in "fg"
        or (len(head.value) > 1 and head.value.isalpha() and head.value not in LETTERS)
    )
    number = (
        key(head) in r.usage.numbers and head.value not in "fg"
    ) or head.value in r.usage.counters
    return (
        named
        and not number
        and not r.usage.role(head)
        and (head.value in "fgh" or head.value not in r.usage.entries)
    )


@reads("product")
def _product(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    parts = _with_calls(r, tree.parts)
    commands = [
        at
        for at, x in enumerate(parts[:-1])
        if _is_command(r, x) or (at and x.matches("call", "curly"))
    ]
    if commands:  # it may be a function, or a sign between two operands
        if commands[0] or tree.parts[1] == TIMES:
            raise NoMeaningError
        return r.term(Tree("call", "round", (parts[0], product(parts[1:]))), want)
    if want is not None and want.is_index:
        raise NoMeaningError  # such as a word of actions
    if (
        not (want and want.is_function)
        and parts[1:]
        and is_matrix_like(r, parts[-2])
        and not is_matrix_like(r, parts[-1])
    ):
        want = r.vectors[0]
    value, row, doubtful = r.term(parts[-1], want), _is_row(parts[-1]), 0
    doubtful += _may_be_more(r, parts[-1], value)
    scalars: list[Term] = []
    for part in reversed(parts[:-1]):
        hint: Sort | None
        if value.sort.is_vector and not row:
            hint = value.sort if _is_row(part) else function(value.sort, value.sort)
        elif value.sort.is_matrix:
            rows = vector(value.sort.domain)
            hint = rows if _is_row(part) and not is_matrix_like(r, part) else function(rows, rows)
        else:
            hint = value.sort if value.sort.is_operator else want
        factor = r.term(part, hint)
        doubtful += _may_be_more(r, part, factor)
        if factor.sort.is_scalar and (scalars or not value.sort.is_scalar):
            scalars.insert(0, factor)
        else:
            if scalars and factor.sort.is_operator:
                value, scalars = reduce(ops.MUL, [*scalars, value]), []
            value, row = _times(r, factor, value, _is_row(part), row)
    if doubtful > 1 or (doubtful and not value.sort.is_scalar):
        raise SortError("nothing shows that these factors are numbers")
    return ops.MUL(reduce(ops.MUL, scalars), value) if scalars else value


def _may_be_more(r: Attempt, tree: Tree, value: Term) -> bool:
    """Read as a number, a matrix would commute."""
    if tree.kind != "name" or value.sort != REAL or r.usage.is_number(tree) or tree.below:
        return False
    return not tree.value[0].islower() or "bold" in tree.marks


def _times(
    r: Attempt, left: Term, right: Term, left_row: bool, right_row: bool
) -> tuple[Term, bool]:
    """The product, and whether it is a row."""
    if left.sort.is_scalar or (right.sort.is_scalar and not left.sort.is_operator):
        if left.sort.is_scalar and right.op is ops.MUL and right.sort.is_scalar:
            return ops.MUL(_times(r, left, right.args[0], False, False)[0], right.args[1]), False
        return ops.MUL(left, right), left_row and left.sort.is_vector
    if left.sort.is_operator and right.sort == left.sort:
        operand = Var("v_operand", left.sort.domain)
        return lam(operand, left(right(operand))), False
    if left.sort.is_operator:
        constant = right.sort.is_scalar and right.free <= {mdp.gamma}
        return ops.APPLY(left, fill(right, left.sort.domain) if constant else right), False
    if left.sort.is_vector and right.sort.is_vector and right_row and not left_row:
        i, j = Var("i_row", left.sort.domain), Var("j_column", right.sort.domain)
        return lam(i, lam(j, left(i) * right(j))), False
    if not (left.sort.is_array and right.sort.is_array):
        raise SortError("these cannot be multiplied")
    laws = all(v.sort.is_index or v.sort in (mdp.P.sort, mdp.pi.sort) for v in left.free)
    if left.sort.is_vector and right.sort.is_vector and not (left_row or laws):
        raise NoMeaningError  # it may be meant entry by entry
    return left @ right, left.sort.is_vector


@reads("frac")
def _fraction(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    if tree.value == "binom":
        top, bottom = (r.exactly(part, INTEGER) for part in tree.parts)
        r.implied += [bottom >= 0, bottom <= top]
        return _scripted(r, tree, _factorial(top) / (_factorial(bottom) * _factorial(top - bottom)))
    return _scripted(r, tree, ops.DIV(r.term(tree.parts[0], want), r.exactly(tree.parts[1], REAL)))


def _factorial(count: Term) -> Term:
    factor = Var("j_factor", INTEGER)
    return product_range(factor, 1, count, factor)


@reads("root")
def _root(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    *order, inside = (r.exactly(part, REAL) for part in tree.parts)
    return _scripted(r, tree, ops.POW(inside, 1 / order[0]) if order else ops.SQRT(inside))


@reads("operator", "log", "ln", "exp")
def _function(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    inside = r.term(tree.parts[0], REAL)
    index = r.variable("x_entry", inside.sort.domain) if inside.sort.is_vector else None
    value = inside if index is None else inside(index)
    if tree.value == "exp":
        value = ops.EXP(value)
    elif tree.below is not None:
        value = LOG_BASE(r.exactly(tree.below, REAL), value)
    elif tree.value == "log" and "log" in r.known.own:
        r.unknowns.add(scale := Var("c_base"))
        r.ranges[scale] = [scale > 0]
        value = scale * ops.LOG(value)
    else:
        value = ops.LOG(value)
    return raised(r, value, tree.above) if index is None else lam(index, value)


@reads("operator")
def _declared(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    """An operator that has a spelling of its own."""
    if tree.value not in SPELLED or tree.scripts:
        raise NoMeaningError
    return SPELLED[tree.value](*(r.term(x, r.vectors[0]) for x in items(unwrapped(tree.parts[0]))))


@reads("infix")
def _infix(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    left, right = (r.term(part, want) for part in tree.parts)
    if tree.value in ("wedge", "vee"):
        return (ops.MIN if tree.value == "wedge" else ops.MAX)(*alike(r, left, right))
    found = r.function(tree.value + "\\", [left, right], right.sort)
    r.unknowns.add(head_of(found))
    return found


def _scripted(r: Attempt, tree: Tree, value: Term) -> Term:
    if {*tree.marks} - {"factorial"}:
        raise NoMeaningError
    if "factorial" in tree.marks:
        value = _factorial(value)
    if tree.below is not None and tree.below.matches("constant", "plus"):
        value = larger(value, 0)
    elif tree.below is not None:
        value = entry(r, value, [x for item in items(tree.below) for x in factors(item)])
    return raised(r, value, tree.above)


@reads("group", *GROUPING)
def _group(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    inside, below = tree.parts[0], tree.below
    if inside.kind in ("list", "such", "conditional", "chain"):
        raise NoMeaningError
    if below is not None and any(clause.kind == "chain" for clause in items(below)):
        if "at" in tree.marks:
            raise NoMeaningError
        return r.term(Tree("operator", "family", (inside,), below), want)
    if "factorial" in tree.marks:
        return _scripted(r, tree, r.exactly(inside, INTEGER))
    if below is not None and not below.matches("constant", "plus"):
        want = vector(role(r, below) or r.term(below, mdp.S).sort)
    elif is_transposition(tree.above) and not (want and (want.is_array or want.is_operator)):
        want = r.vectors[0]
    return _scripted(r, tree, r.term(inside, want))


@reads("group", "abs", "ceil", "floor")
def _enclosed(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    inside = tree.parts[0]
    if tree.value == "abs" and tree.below is not None:
        return r.term(tree._replace(value="norm"))
    if tree.value == "abs" and (counted := _set(r, inside)) is not None:
        return _scripted(r, tree, counted)
    return _scripted(
        r, tree, ENCLOSED[tree.value](r.term(inside, want if want and want.is_vector else REAL))
    )


def _set(r: Attempt, tree: Tree) -> Term | None:
    """The size of what is written as a set is."""
    sizes = []
    for part in factors(tree):
        if part.kind != "name" or part.scripts or key(part) in r.bound:
            return None
        if part.value in r.usage.sets and key(part) not in r.usage.matrices:
            sizes.append(size(r.usage.sets[part.value]))
        elif "cal" in part.marks and part.value not in r.usage.rewards:
            sizes.append(size(index_set(part.value + "cal")))
        else:
            return None
    return reduce(ops.MUL, sizes)


@reads("group", "angle")
def _inner_product(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    if len(items(tree.parts[0])) != 2 or tree.below is not None:
        raise NoMeaningError
    first, second = items(tree.parts[0])
    left = r.term(first, r.vectors[0])
    return _scripted(r, tree, linear.DOT(left, r.term(second, left.sort)))


@reads("group", "norm")
def _norm(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    order = "" if tree.below is None else spelled(tree.below)
    inside = _measured(r, tree.parts[0], order)
    if inside.sort.is_scalar:
        return raised(r, abs(inside), tree.above)
    usual = "norm" not in r.known.own
    if (
        not order
        and usual
        and (
            tree.above == Tree("number", "2")
            or (not r.usage.over_states and inside.sort.domain == FEATURES)
        )
    ):
        r.guesses.append("the norm is taken to be Euclidean")
        order = "2"
    if order in (r"\infty", r"\max", "max") or (not order and usual):
        value = linear.norm(inside)
    elif order in ("1", "2") and inside.sort.is_vector:
        value = linear.norm(inside, int(order))
    elif inside.sort.is_vector:
        # On a finite space, these come as near as one likes to any seminorm.
        weights = matrix(index_set("W"), inside.sort.domain)
        value = linear.norm(r.unknown(tree._replace(parts=(BLANK,), above=None), weights) @ inside)
    else:
        raise NoMeaningError
    return raised(r, value, tree.above)


def _measured(r: Attempt, tree: Tree, order: str) -> Term:
    """The array in a norm, which may be written by its entries, as in ‖Q(s,a) − Q̂(s,a)‖."""
    shared = any(x.kind == "call" and r.usage.role(x) and x.parts[1] == BLANK for x in tree.walk())
    if any(part == BLANK for part in tree.walk()) and r.choose((tree, BLANK), [shared, not shared]):
        blank = r.variable("s_blank", mdp.S)
        with r.binding({"·": blank}):
            return abstracted(blank, r.exactly(tree, REAL))
    inside = r.term(tree, r.vectors[0])
    if not inside.sort.is_scalar:
        return inside
    outcomes = {key(x) for y in tree.walk() if y.kind == "conditional" for x in items(y.parts[0])}
    names = [
        x
        for x in dict.fromkeys(tree.walk())
        if x.is_plain and role(r, x) and key(x) in free_names(tree)
    ]
    names = [x for x in names if key(x) not in r.bound and (key(x) in outcomes or not outcomes)]
    running = sorted({r.term(x, role(r, x)) for x in names}, key=lambda v: v.sort != mdp.S)
    if [v.sort for v in running] == [mdp.S, mdp.A] and order:
        return over_pairs(running[0], running[1], inside)
    if len(running) == 1 and order:
        return abstracted(running[0], inside)
    if not running and not all(r.usage.is_number(x) for x in tree.walk() if x.kind == "name"):
        raise SortError("a norm is taken of a vector")
    r.guesses.append("a norm is taken of a number")
    return inside
