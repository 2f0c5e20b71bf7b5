"""Views of a statement or term that the kernel's normal form cannot tell from the original."""

from functools import lru_cache, reduce

from ..kernel import normal_form
from ..kernel.forms import UNIT, Form, Number, constant_of
from ..terms import (
    BOOL,
    App,
    Bound,
    Definition,
    Lam,
    Term,
    as_term,
    fresh,
    lam,
    open_with,
    ops,
    unbind,
    unfold,
)
from ..terms.binding import shift
from ..terms.build import forall

_FLIPPED = {ops.GE: ops.LE, ops.GT: ops.LT}
_INDEX_NAMES = {"S": "s", "A": "a"}


def ascending(statement: Term) -> Term:
    """a ≥ b as b ≤ a."""
    if statement.op is None or statement.op not in _FLIPPED:
        return statement
    return _FLIPPED[statement.op](*reversed(statement.args))


def is_scalar_relation(statement: Term) -> bool:
    return statement.op in ops.RELATIONS and statement.args[0].sort.is_scalar


def is_array_relation(statement: Term) -> bool:
    return (
        statement.op in ops.RELATIONS
        and statement.op is not ops.NE
        and statement.args[0].sort.is_array
    )


def is_predicate(statement: Term) -> bool:
    return statement.sort == BOOL and isinstance(statement.op, Definition)


def as_universal(statement: Term) -> Term | None:
    """The statement with "for all" in front, if it speaks of every entry or argument."""
    if statement.op is ops.FORALL:
        return statement
    if statement.op is ops.NOT and statement.args[0].op is ops.EXISTS:
        variable, body = unbind(statement.args[0].args[0])
        return forall(variable, ~body)
    entrywise = statement.op in (*ops.RELATIONS, ops.TENDS) and statement.op is not ops.NE
    if not entrywise or not statement.args[1].sort.is_function:
        return None
    left, right = statement.args
    domain = right.sort.domain
    index = fresh(_INDEX_NAMES.get(domain.name, "x"), domain, [statement])
    if statement.op is ops.TENDS:
        step, value = unbind(left, [index, right])
        return forall(index, ops.TENDS(lam(step, open_with(value, index)), open_with(right, index)))
    if right.sort.codomain == BOOL:
        return None
    return forall(index, statement.func(open_with(left, index), open_with(right, index)))


def unfolded_application(term: Term) -> Term | None:
    """For a defined function at an argument, such as TQ or (max_a Q)(s), its body there."""
    if term.op is ops.APPLY and isinstance(term.args[0].op, Definition):
        return open_with(unfold(term.args[0]), term.args[1])
    return None


@lru_cache(maxsize=20_000)
def value_of(term: Term) -> Number | None:
    """The number that a scalar is by algebra alone, if it is one."""
    return constant_of(dict(normal_form(term).parts))


def typical(term: Term) -> float:
    """A scalar's value with its atoms set to arbitrary numbers below 1: a guess at its sign."""
    try:
        return _typical(normal_form(term))
    except OverflowError:
        return 1.0


def _typical(polynomial: Form) -> float:
    total = 0.0
    for monomial, coefficient in polynomial.parts:
        product = float(coefficient)
        for atom, power in monomial:
            divisor = _typical(atom.parts[0]) if atom.head == "reciprocal" else 0
            product *= (1 / divisor if divisor else 0.55 + atom.digest % 1009 / 2600) ** power
        total += product
    return total


def contracted(function: Lam) -> Term:
    """f, if the function is x ↦ f(x)."""
    match function.body:
        case App(op=ops.APPLY, args=(inner, Bound(index=0))):
            if all(index for index, _ in inner.loose) and inner.sort == function.sort:
                return shift(inner, -1)
    return function


def shifted(index: Term, by: int) -> Term:
    """index + by, written as a person would."""
    if index.op in (ops.ADD, ops.SUB) and (offset := value_of(index.args[1])) is not None:
        return shifted(index.args[0], by + int(offset if index.op is ops.ADD else -offset))
    if (value := value_of(index)) is not None:
        return as_term(int(value) + by)
    return index + by if by > 0 else index - -by if by else index


def offset_of(index: Term) -> Number:
    """The constant term of a scalar: 1 for k + 1."""
    return dict(normal_form(index).parts).get(UNIT, 0)


def clauses(statement: Term) -> list[Form]:
    """The normal forms of everything that a conjunction says."""
    form = normal_form(statement)
    return sorted(form.parts, key=lambda part: part.digest) if form.head == "and" else [form]


def is_plain(matrix: Term) -> bool:
    """Whether a matrix is a name, or a sum of names, so that its rows are objects of interest."""
    if matrix.op in (ops.ADD, ops.SUB):
        return all(map(is_plain, matrix.args))
    return matrix.op in (None, ops.APPLY)


def _summands(term: Term) -> list[Term]:
    return [part for arg in term.args for part in _summands(arg)] if term.op is ops.ADD else [term]


def without_common_terms(statement: Term) -> Term:
    """a + c ≤ b + c as a ≤ b."""
    if not is_scalar_relation(statement):
        return statement
    left, right = map(_summands, statement.args)
    count = len(left)
    for part in list(left):
        if twins := [other for other in right if normal_form(other) is normal_form(part)]:
            left.remove(part)
            right.remove(twins[0])
    if len(left) == count:
        return statement
    return statement.func(*(reduce(ops.ADD, side or [as_term(0)]) for side in (left, right)))
