"""What must hold for a term, as written, to have a value."""

from collections.abc import Callable

from . import ops
from .analysis import HAS_MAXIMUM, HAS_SUPREMUM, VARIANCE
from .binding import fresh, lam, open_with, unbind
from .build import all_of, conjuncts, eq, exists, floor, forall, implies, ne, sum_range, tends
from .definition import Definition, at_arguments
from .nodes import App, Lam, Num, Op, Term, Var
from .sorts import INTEGER


def conditions(term: Term) -> list[Term]:
    """Statements that together say the term is defined; the inner ones come first."""
    if isinstance(term, Lam):
        return _wherever(term)
    if not isinstance(term, App):
        return []
    if term.op in _GUARDED:
        found = _GUARDED[term.op](term)
    else:
        of = as_argument if _reads_from_zero(term.op) else conditions
        found = [condition for arg in term.args for condition in of(arg)] + _domain(term)
    return list(dict.fromkeys(found))


def _reads_from_zero(op: Op) -> bool:
    of_draws = op in (ops.IID, ops.INDEPENDENT, ops.MARTINGALE, ops.DETERMINED)
    return of_draws or (isinstance(op, Definition) and not op.binds)


def as_argument(term: Term) -> list[Term]:
    """A sequence that is handed over whole, as the choices are to a count of them, starts at 0."""
    if isinstance(term, Lam) and term.sort.is_sequence:
        return _wherever(term, lambda index: index >= 0)
    return conditions(term)


def partial_sums(series: Term) -> Term:
    """The sequence whose limit a series is: its n-th value sums the terms before the n-th."""
    first, summand = series.args
    index, body = unbind(summand, [first])
    stop = fresh("n", INTEGER, [series, index])
    return lam(stop, sum_range(index, first, stop - 1, body))


def _domain(term: App) -> list[Term]:
    if isinstance(term.op, Definition) and term.op.domain is not None:
        return conjuncts(at_arguments(term, term.op.domain))
    match term.op, term.args:
        case ops.DIV, (_, divisor):
            return [] if isinstance(divisor, Num) and divisor.value else [ne(divisor, 0)]
        case ops.LOG, (x,):
            return [x > 0]
        case ops.SQRT, (x,):
            return [x >= 0]
        case ops.POW, (base, exponent):
            return _power(base, exponent)
        case ((ops.MATRIX_POWER | ops.ITERATE), (_, count)):
            return _natural(count)
        case ops.APPLY, (function, index) if function.sort.is_sequence:
            return _natural(index)
        case ops.CHOOSE, (predicate,):
            return [ops.EXISTS(predicate)]
        case ops.EXPECTATION, (variable,):
            return [ops.INTEGRABLE(variable)]
    if term.op is VARIANCE:
        sample, value = unbind(term.args[0])
        return [ops.INTEGRABLE(lam(sample, value**2))]
    return []


def _natural(count: Term) -> list[Term]:
    return [] if isinstance(count, Num) else [count >= 0]


def _power(base: Term, exponent: Term) -> list[Term]:
    whole = (exponent >= 0) | ne(base, 0)
    if exponent.sort == INTEGER:
        return [] if isinstance(exponent, Num) else [whole]
    return [(base > 0) | (eq(base, 0) & (exponent > 0)) | (eq(floor(exponent), exponent) & whole)]


def _wherever(
    function: Term, guard: Callable[[Var], Term] | None = None, *outside: Term
) -> list[Term]:
    """The function's body is defined at every argument that passes the guard."""
    variable, body = unbind(function, outside)
    return [
        forall(variable, condition if guard is None else implies(guard(variable), condition))
        for condition in conditions(body)
    ]


def _in_order(term: App) -> list[Term]:
    """In "A and B", "A implies B" and "A or B", B need only be defined where it matters."""
    found = conditions(term.args[0])
    for position, arg in enumerate(term.args[1:], 1):
        earlier = all_of(*(~a if term.op is ops.OR else a for a in term.args[:position]))
        found += [implies(earlier, c) for c in conditions(arg) if c not in found]
    return found


def _over_range(term: App) -> list[Term]:
    first, last, function = term.args
    inside = _wherever(function, lambda index: (first <= index) & (index <= last), term)
    return conditions(first) + conditions(last) + inside


def _series(term: App) -> list[Term]:
    first, function = term.args
    inside = _wherever(function, lambda index: first <= index, term)
    return [*conditions(first), *inside, ops.TENDS(partial_sums(term), term)]


def _eventually(function: Term) -> list[Term]:
    start = fresh("m", INTEGER, [function])
    inside = _wherever(function, lambda index: start <= index, start)
    return [exists(start, all_of(*inside))] if inside else []


def _limit(term: App) -> list[Term]:
    index, body = unbind(term.args[0])
    return [*_eventually(term.args[0]), tends(index, body, term)]


def _limsup(term: App) -> list[Term]:
    """The suprema of the tails exist from some point on, and converge."""
    index, body = unbind(term.args[0])
    start = fresh("j", INTEGER, [body, index])
    tail = ops.SUPREMUM(lam(index, start <= index), lam(index, body))
    return conditions(ops.LIMIT(lam(start, tail)))


def _where_it_holds(term: App) -> list[Term]:
    """A function that comes with a condition need be defined only where that holds."""
    where, function = term.args
    return conditions(where) + _wherever(function, lambda x: open_with(where, x), where)


def _extremum(term: App) -> list[Term]:
    where, function = term.args
    variable, entry = unbind(function, [where])
    indices: list[Var] = []
    for index_sort in term.sort.shape or ():
        indices.append(fresh("x", index_sort, [entry, where, variable]))
        entry = entry(indices[-1])
    upwards = term.op in (ops.SUPREMUM, ops.MAXIMUM)
    needed = HAS_MAXIMUM if term.op in (ops.MAXIMUM, ops.MINIMUM) else HAS_SUPREMUM
    reached: Term = needed(where, lam(variable, entry if upwards else -entry))
    for index in reversed(indices):
        reached = forall(index, reached)
    return [*_where_it_holds(term), reached]


_GUARDED: dict[Op, Callable[[App], list[Term]]] = {
    **dict.fromkeys((ops.AND, ops.OR, ops.IMPLIES), _in_order),
    **dict.fromkeys((ops.SUM_RANGE, ops.PRODUCT_RANGE), _over_range),
    **dict.fromkeys((ops.SUPREMUM, ops.INFIMUM, ops.MAXIMUM, ops.MINIMUM), _extremum),
    **dict.fromkeys((HAS_MAXIMUM, HAS_SUPREMUM), _where_it_holds),
    ops.SERIES: _series,
    ops.LIMIT: _limit,
    ops.LIMSUP: _limsup,
    ops.TENDS: lambda term: _eventually(term.args[0]) + conditions(term.args[1]),
}
