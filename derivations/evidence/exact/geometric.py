"""Closed forms for series whose summand is built from powers of t, c^t and one matrix power."""

from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from math import comb
from operator import add

from ...terms import Num, Term, Var, fresh, lam, linear, open_with, ops, substitute, unbind, unfold
from ...terms.declaration import Trait, has

_BILINEAR = (ops.MUL, linear.MAT_VEC, linear.VEC_MAT, linear.MAT_MAT, linear.DOT)
_MAX_PARTS = 32
_ONE, _ZERO = Num(1), Num(0)


class _NotGeometric(Exception):
    pass


@dataclass(frozen=True)
class _Part:
    """t^degree · base^t · rest, where `rest` is linear in `hole`, which stands for matrix^t."""

    rest: Term
    degree: int = 0
    base: Term = _ONE
    matrix: Term | None = None
    hole: Var | None = None


@lru_cache(maxsize=256)
def closed_form(first: Term, summand: Term) -> tuple[Term, tuple[Term, ...]] | None:
    """The sum from `first` upwards, and the ratios: it is right if the powers of each tend to 0."""
    t = fresh("t", summand.sort.domain, [first, summand])
    try:
        parts = _parts(open_with(summand, t if first == _ZERO else first + t), t)
    except _NotGeometric:
        return None
    sums, ratios = [], []
    for part in parts:
        if part.matrix is None or part.hole is None:
            ratios.append(part.base)
            sums.append(_moment(part.base, part.degree) * part.rest)
        else:
            ratios.append(part.base * part.matrix)
            sums.append(substitute(part.rest, {part.hole: _moment(ratios[-1], part.degree)}))
    return reduce(add, sums), tuple(ratios)


def _moment(x: Term, degree: int) -> Term:
    """Σ t^degree·x^t from t = 0. Shifting t by one gives it in terms of the lower degrees."""
    is_matrix = x.sort.is_matrix
    moments = [(linear.identity(x.sort.domain) - x) ** -1 if is_matrix else _ONE / (1 - x)]
    for d in range(1, degree + 1):
        lower = reduce(add, [comb(d, j) * moments[j] for j in range(d)])
        moments.append(moments[0] @ x @ lower if is_matrix else moments[0] * x * lower)
    return moments[degree]


def _parts(term: Term, t: Var) -> list[_Part]:
    if t not in term.free:
        return [_Part(term)]
    if term == t:
        return [_Part(_ONE, degree=1)]
    if has(term, Trait.PATH_MEAN):
        return _parts(unfold(term), t)
    op, args = term.op, term.args
    if op in (ops.ADD, ops.SUB):
        return _parts(args[0], t) + _parts(args[1] if op is ops.ADD else -args[1], t)
    if op in _BILINEAR:
        left, right = _parts(args[0], t), _parts(args[1], t)
        if len(left) * len(right) <= _MAX_PARTS:
            return [_joined(term, p, q) for p in left for q in right]
    elif op in (ops.NEG, ops.FILL) or (
        op is ops.APPLY and args[0].sort.is_array and t not in args[1].free
    ):
        return [replace(p, rest=term.with_args((p.rest, *args[1:]))) for p in _parts(args[0], t)]
    elif op is ops.DIV:
        below = [_Part(args[1])] if t not in args[1].free else _parts(args[1], t)
        if len(below) == 1 and not below[0].degree and below[0].matrix is None:
            flipped = replace(below[0], base=_ONE / below[0].base)
            return [_joined(term, p, flipped) for p in _parts(args[0], t)]
    elif op is ops.SUM_OVER:
        index, body = unbind(args[0], [t])
        parts = _parts(body, t)
        if not any(index in x.free for p in parts for x in (p.base, p.matrix or _ONE)):
            return [replace(p, rest=op(lam(index, p.rest))) for p in parts]
    elif op is ops.POW and isinstance(args[1], Num) and args[1].value in range(1, 6):
        return _parts(reduce(ops.MUL, [args[0]] * int(args[1].value)), t)
    elif op is ops.EXP or (op in (ops.POW, ops.MATRIX_POWER) and t not in args[0].free):
        at_zero, step = (term.with_args((*args[:-1], x)) for x in _line(args[-1], t))
        if op is not ops.MATRIX_POWER:
            return [_Part(at_zero, base=step)]
        hole = Var("(power)", term.sort)  # no reader makes this name, and no other hole is open
        return [_Part(at_zero @ hole, matrix=step, hole=hole)]
    raise _NotGeometric


def _joined(term: Term, left: _Part, right: _Part) -> _Part:
    if left.matrix is not None and right.matrix is not None:
        raise _NotGeometric
    return replace(
        right if left.matrix is None else left,
        rest=term.with_args((left.rest, right.rest)),
        degree=left.degree + right.degree,
        base=left.base * right.base,
    )


def _line(exponent: Term, t: Var) -> tuple[Term, Term]:
    """Intercept and slope."""
    parts = _parts(exponent, t)
    if any(_varies(p) or p.degree > 1 for p in parts):
        raise _NotGeometric
    intercept, slope = (
        reduce(add, [p.rest for p in parts if p.degree == d] or [_ZERO]) for d in (0, 1)
    )
    return intercept, slope


def _varies(part: _Part) -> bool:
    plain = all(x == _ONE or x.op in (ops.MUL, ops.DIV) for x in part.base.subterms())
    return part.matrix is not None or not plain
