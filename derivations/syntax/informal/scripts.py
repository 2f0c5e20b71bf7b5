"""Superscripts: powers, inverses and transposes."""

from __future__ import annotations

from ...terms import INTEGER, REAL, SortError, Term, linear, ops
from ...terms.analysis import EULER
from ...terms.build import exp, larger
from .attempt import Attempt
from .trees import Tree, unwrapped

_MINUS_ONE = Tree("signed", "sub", (Tree("number", "1"),))


def is_transposition(above: Tree | None) -> bool:
    return above is not None and (above.matches("constant", "top") or above == Tree("name", "T"))


def is_power(r: Attempt, above: Tree) -> bool:
    """Whether it may be one of a matrix or an operator."""
    inner = unwrapped(above)
    whole = inner.kind == "number" or r.usage.is_count(inner) or inner.letter in r.usage.counters
    return whole or above == _MINUS_ONE or is_transposition(above)


def raised(r: Attempt, base: Term, above: Tree | None) -> Term:
    if above is None:
        return base
    if is_transposition(above) and not (
        above.value == "T" and above.value in r.usage.counters and not base.sort.is_vector
    ):
        if not base.sort.is_array:
            raise SortError("only a vector or a matrix is transposed")
        return linear.TRANSPOSE(base) if base.sort.is_matrix else base
    if above.matches("constant", "plus", "minus"):
        return larger(base if above.value == "plus" else -base, 0)
    if base.op is EULER:
        return exp(r.exactly(above, REAL))
    if base.sort.is_scalar:
        return ops.POW(base, r.exactly(above, REAL))
    if base.sort.is_matrix and above == _MINUS_ONE:
        return linear.INVERSE(base)
    return (ops.MATRIX_POWER if base.sort.is_matrix else ops.ITERATE)(
        base, r.exactly(above, INTEGER)
    )
