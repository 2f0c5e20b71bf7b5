"""Which way a term has to be bounded. This is a guess that steers the search, and no more."""

from collections.abc import Iterator

from ..terms import Lam, Term, linear, ops, unbind
from .views import ascending, typical

# A statement is UP where it is asserted. A scalar is UP where an upper bound on it would help.
UP, DOWN, BOTH = 1, 2, 3
_INCREASING = (
    *(ops.AND, ops.OR, ops.ADD, ops.MAX, ops.MIN, ops.FILL),
    *(ops.SQRT, ops.EXP, ops.LOG, ops.FLOOR, ops.CEIL),
)


def opposite(direction: int) -> int:
    return direction if direction == BOTH else BOTH - direction


def _scaled(direction: int, factor: Term) -> int:
    return opposite(direction) if factor.sort.is_scalar and typical(factor) < 0 else direction


def parts(term: Term, direction: int) -> list[tuple[Term, int]]:
    """The arguments of a closed term, each with its own direction."""
    if term.op in _INCREASING:
        return [(arg, direction) for arg in term.args]
    match term.op, ascending(term).args:
        case ((ops.NOT | ops.NEG), (x,)):
            return [(x, opposite(direction))]
        case ((ops.IMPLIES | ops.LE | ops.LT | ops.GE | ops.GT), (x, y)):
            return [(x, opposite(direction)), (y, direction)]
        case ops.SUB, (x, y):
            return [(x, direction), (y, opposite(direction))]
        case ops.MUL, (x, y) if x.sort.is_scalar and (y.sort.is_scalar or y.op is ops.FILL):
            return [(x, _scaled(direction, y)), (y, _scaled(direction, x))]
        case ops.DIV, (x, y) if term.sort.is_scalar:
            return [(x, _scaled(direction, y)), (y, opposite(_scaled(direction, x)))]
        case ops.APPLY, (function, argument):
            return [(function, direction), (argument, BOTH)]
        case ((linear.MAT_VEC | linear.DOT), (weights, values)):
            return [(weights, BOTH), (values, direction)]
    return [(arg, BOTH) for arg in term.args]


def occurrences(term: Term, direction: int) -> Iterator[tuple[Term, int]]:
    """Every subterm, with its direction; of the binders, only quantifiers are entered."""
    yield term, direction
    if term.op in (ops.FORALL, ops.EXISTS):
        yield from occurrences(unbind(term.args[0])[1], direction)
    elif not isinstance(term, Lam):
        for part, inner in parts(term, direction):
            yield from occurrences(part, inner)
