"""A statement with simple functions put for its unknown ones, so that it can be tried on numbers.

If that special case is false, no proof of the statement exists, and none need be sought. It is no
counterexample to show: the author had particular functions in mind.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import count

from ..terms import (
    BOOL,
    INTEGER,
    REAL,
    SAMPLE,
    Sort,
    Statement,
    Term,
    Var,
    conditions,
    lam,
    ops,
    substitute,
)
from ..terms.build import sum_over
from ..terms.sorts import vector

NewVariable = Callable[[Sort], Var]


def special_case(statement: Statement) -> Statement | None:
    """None if it has no unknown function."""
    taken = {variable.name for variable in statement.free}
    names = (name for number in count() if (name := f"(any {number})") not in taken)
    unknown = sorted((v for v in statement.free if _is_unknown(v.sort)), key=lambda v: v.name)
    if not unknown:
        return None
    simple = {v: _affine(v.sort, [], lambda sort: Var(next(names), sort)) for v in unknown}
    # That the index of an unknown sequence is not negative would be lost with the sequence.
    defined = (x for part in statement.given if part.free & {*unknown} for x in conditions(part))
    indices = [x for x in defined if {variable.sort for variable in x.free} == {INTEGER}]
    given, ranges = (
        tuple(substitute(part, simple) for part in parts)
        for parts in ([*statement.given, *indices], statement.ranges)
    )
    return Statement(substitute(statement.claim, simple), given, ranges)


def _is_unknown(sort: Sort) -> bool:
    values = sort.codomain if sort.is_sequence else sort
    if values.is_function and values.domain == SAMPLE:
        return False
    return sort.is_function and values.shape is None


def _affine(sort: Sort, inputs: list[Term], new: NewVariable) -> Term:
    """A value of this sort that is affine in these numbers, or a constant if it is an index."""
    if sort.shape is not None:
        return reduce(ops.ADD, [number * new(sort) for number in inputs], new(sort))
    if sort == BOOL:
        return _affine(REAL, inputs, new) >= 0
    if not sort.is_function:
        return new(sort)
    argument = new(sort.domain)
    return lam(argument, _affine(sort.codomain, [*inputs, *_as_number(argument, new)], new))


def _as_number(value: Term, new: NewVariable) -> Iterator[Term]:
    """A number that varies with the value, if there is a simple one."""
    sort = value.sort
    if sort.is_scalar:
        yield value
    elif sort.is_index:
        yield new(vector(sort))(value)
    elif sort.is_array:
        index = new(sort.domain)
        for entry in _as_number(value(index), new):
            yield sum_over(index, new(vector(sort.domain))(index) * entry)
    elif sort.is_sequence:
        yield from _as_number(value(0), new)
    elif sort.is_function and (sort.domain.shape is not None or sort.domain.is_index):
        yield from _as_number(value(new(sort.domain)), new)
