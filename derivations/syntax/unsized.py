"""What a piece of a formula stands for: a term, or something like I that awaits its size."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cache

from ..terms import Sort, SortError, Term, mdp


class Unsized:
    """I, 1, T or an expression in them: one term for each index set."""

    def __init__(self, make: Callable[[Sort], Term]) -> None:
        self.over = cache(make)
        self.sort = self.over(mdp.SA).sort
        self.depth = self.over(mdp.SA).depth


Value = Term | Unsized


def described(value: Value) -> str:
    sort = value.sort
    if sort.is_operator:
        return "an operator"
    if isinstance(value, Unsized):
        return "a square matrix" if sort.is_matrix else "a vector"
    return describe(sort)


def describe(sort: Sort) -> str:
    known = {mdp.S: "a state", mdp.A: "an action", mdp.pi.sort: "a policy"}
    if sort.is_scalar:
        return "a real number" if sort.kind == "real" else "an integer"
    if sort.is_index and sort not in known:
        return f"an element of {sort}"
    return known.get(sort) or f"{'an' if str(sort)[0] in 'SAX' else 'a'} {sort}"


def combine(build: Callable[..., Term], *values: Value) -> Value:
    """`build(*values)`, each unsized one taking the size that fits the others."""
    if not any(isinstance(value, Unsized) for value in values):
        return build(*values)

    def over(index: Sort) -> Term:
        return build(*(v.over(index) if isinstance(v, Unsized) else v for v in values))

    sorts = [value.sort for value in values if isinstance(value, Term)]
    sorts = [sort.domain if sort.is_operator else sort for sort in sorts]
    sizes = [index for sort in sorts for index in ((sort,) if sort.is_index else sort.shape or ())]
    for index in sizes[:-1]:
        with suppress(SortError):
            return over(index)
    if sizes:
        return over(sizes[-1])
    result = Unsized(over)
    if not result.sort.is_function:
        raise NoSizeError
    return result


class NoSizeError(SortError):
    def __init__(self) -> None:
        super().__init__(
            r"nothing shows whether this is over S or S×A: write I_S or \mathbf{1}_{S \times A}"
        )
