"""Factors side by side: which multiplies which is settled by their sorts."""

from __future__ import annotations

import operator
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

from ..terms import Term, linear, ops
from ..theories.features import OUTER
from .environment import Reader
from .faults import fault
from .tree import Node, joined
from .unsized import Value, described


@dataclass
class Factor:
    value: Value
    place: Node
    row: bool = False  # a vector that makes an inner product with the next
    transposed: bool = False  # it is written as a row, so a column before it makes a matrix


def multiplied(r: Reader, factors: list[Factor]) -> Value:
    """Scalars first, then the arrays grouped from the right: γ(P(Πv))."""
    place = joined("", [factor.place for factor in factors])
    if len(factors) == 1:
        return factors[0].value
    factors = _with_outer_product(_inner_products(r, factors))
    at = [i for i, factor in enumerate(factors) if not factor.value.sort.is_scalar]
    values = [factor.value for factor in factors]
    if at:
        for before, factor in pairwise(factors):
            if before.value.sort.is_operator and factor.value.sort.is_scalar:
                raise fault(
                    factor.place, "an operator needs a vector: put its argument in brackets"
                )
        if any(values[i].sort.is_operator for i in at) and at[-1] - at[0] >= len(at):
            raise fault(place, "put each operator's argument in brackets")
        arrays = [values[i] for i in at]
        whole = reduce(lambda right, left: _applied(r, place, left, right), reversed(arrays))
        scalars = [value for value in values[: at[-1]] if value.sort.is_scalar]
        values = [*scalars, whole, *values[at[-1] + 1 :]]
    return reduce(lambda left, right: r.build(place, "multiply", ops.MUL, left, right), values)


def _with_outer_product(factors: list[Factor]) -> list[Factor]:
    """The last two arrays as one matrix, if they are a column and a row."""
    arrays = [factor for factor in factors if not factor.value.sort.is_scalar]
    if len(arrays) < 2 or not arrays[-1].transposed or arrays[-2].transposed:
        return factors
    column, row = (factor.value for factor in arrays[-2:])
    if not (isinstance(column, Term) and isinstance(row, Term) and column.sort.is_vector):
        return factors
    whole = Factor(OUTER(column, row), joined("", [arrays[-2].place, arrays[-1].place]))
    return [whole if x is arrays[-1] else x for x in factors if x is not arrays[-2]]


def _applied(r: Reader, place: Node, left: Value, right: Value) -> Value:
    if left.sort.is_operator:
        return r.build(place, "apply", ops.APPLY, left, right)
    if left.sort.is_vector and right.sort.is_vector:
        raise fault(place, r"for the inner product of two vectors, write u^\top v")
    if not (left.sort.is_array and right.sort.is_array):
        raise fault(place, f"cannot multiply {described(left)} and {described(right)}")
    return r.build(place, "multiply", operator.matmul, left, right)


def _inner_products(r: Reader, factors: list[Factor]) -> list[Factor]:
    """Multiply out each vector with the matrices after it, and with the vector after those."""
    done: list[Factor] = []
    rest = list(factors)
    while rest:
        first = rest.pop(0)
        arrays = [i for i, factor in enumerate(rest) if not factor.value.sort.is_scalar]
        leads = arrays and (first.row or rest[arrays[0]].value.sort.is_matrix)
        if not (first.value.sort.is_vector and leads):
            done.append(first)
            continue
        if not first.row and any(not factor.value.sort.is_scalar for factor in done):
            raise fault(first.place, "put in brackets what this vector multiplies")
        stop = next((i for i in arrays if rest[i].value.sort.is_vector), None)
        transposed = first.transposed and stop is None
        if stop is None:
            value = first.value
            for i in arrays:
                value = _applied(r, joined("", [first.place, rest[i].place]), value, rest[i].value)
            rest = [factor for i, factor in enumerate(rest) if i not in arrays]
        else:
            place = joined("", [first.place, rest[stop].place])
            column, rest = multiplied(r, rest[: stop + 1]), rest[stop + 1 :]
            value = r.build(place, "take the inner product of", linear.DOT, first.value, column)
        done.append(Factor(value, first.place, transposed=transposed))
    return done
