"""The points at which a given about all numbers is likely to be undefined, if it is anywhere.

The given ∀k: x_k ≤ 1/k is undefined at k = 0, so nothing meets it. That must be plain to see, or a
claim about x_0 would be proved from the kernel's value for 1/0.
"""

from collections.abc import Iterator

from . import ops
from .binding import open_with, unbind
from .build import floor, forall, implies
from .nodes import Bound, Num, Term, as_term
from .sorts import INTEGER


def at_edges(condition: Term, claim: Term) -> list[Term]:
    """What the condition says at -1, 0 and 1, at its roots, and beside positions in the claim."""
    if not _is_risky(condition):
        return []
    positions = [
        int(part.args[1].value)
        for part in claim.subterms()
        if part.op is ops.APPLY and isinstance(part.args[1], Num)
    ]
    numbers = [position + step for position in (0, *positions) for step in (-1, 0, 1)]
    points = dict.fromkeys([*map(as_term, numbers), *_roots(_innermost(condition)[0])])
    return [_at(condition, point) for point in points]


def _at(condition: Term, value: Term) -> Term:
    if condition.op is ops.IMPLIES:
        return implies(condition.args[0], _at(condition.args[1], value))
    if condition.op is not ops.FORALL:
        return condition
    (predicate,) = condition.args
    if predicate.sort.domain.is_scalar:
        fitting = value if predicate.sort.domain.accepts(value.sort) else floor(value)
        return _at(open_with(predicate, fitting), value)
    variable, body = unbind(predicate, [value])
    return forall(variable, _at(body, value))


def _innermost(condition: Term) -> tuple[Term, bool]:
    """What is required, under all quantifiers and guards, and whether a guard comes last."""
    guarded = False
    while condition.op in (ops.FORALL, ops.IMPLIES):
        guarded = condition.op is ops.IMPLIES
        condition = condition.args[1] if guarded else condition.args[0].body
    return condition, guarded


def _roots(required: Term) -> Iterator[Term]:
    """Where a difference in it is 0; and either side of there, if its sign matters."""
    for part in required.subterms():
        if part.op is ops.SUB and part.sort.is_scalar and _computes(part):
            moving, level = part.args if part.args[0].loose else part.args[::-1]
            root = None if level.loose else _solved(moving, level)
            if root is not None and root != Num(1):  # k − 1 is everywhere, and 1 is tried already
                yield from [root] if required.op is ops.NE else [root - 1, root, root + 1]


def _solved(term: Term, value: Term) -> Term | None:
    """The quantified number at which a linear term has this value."""
    if isinstance(term, Bound):
        return value
    match term.op, [bool(part.loose) for part in term.args]:
        case ops.ADD | ops.MUL, [first, second] if first != second:
            moving, rest = term.args if first else term.args[::-1]
            return _solved(moving, value - rest if term.op is ops.ADD else value / rest)
        case ops.SUB | ops.DIV, [True, False]:
            moving, rest = term.args
            return _solved(moving, value + rest if term.op is ops.SUB else value * rest)
    return None


def _is_risky(condition: Term) -> bool:
    """Whether it computes with a quantified number, beyond saying that an index k + 1 is ≥ 0."""
    required, guarded = _innermost(condition)
    if guarded and required.op is ops.GE and required.args[0].sort == INTEGER:
        return any(part.op in (ops.SUB, ops.NEG) for part in required.subterms())
    return _computes(required)


def _computes(term: Term) -> bool:
    if isinstance(term, Bound):
        return term.sort.is_scalar
    return term.op is not ops.APPLY and bool(term.loose) and any(map(_computes, term.args))
