"""Sorts, printed as the sets over which they range."""

from ..terms import Sort, mdp
from .names import Name
from .styles import Style

_NUMBERS = {"real": "reals", "integer": "integers"}


def is_dimension(index: Sort) -> bool:
    """Whether the set is that of the coordinates of ℝ^d, and so is named by its size."""
    return index.kind == "index" and len(index.name) == 1 and index.name.islower()


def _dimension(index: Sort, style: Style) -> str:
    return set_of(index, style) if style.stacks and is_dimension(index) else size_of(index, style)


def set_of(sort: Sort, style: Style) -> str:
    times = f" {style.sign('times')} "
    if sort.kind in _NUMBERS:
        return style.sign(_NUMBERS[sort.kind])
    if sort.kind == "sample":
        return style.letter("Omega")
    if sort.kind == "statement":
        left, right = (r"\{", r"\}") if style.stacks else "{}"
        return f"{left}{style.sign('true')}, {style.sign('false')}{right}"
    # |S| × |A| is read as the size of a vector, so a policy's set is written as a function's.
    if sort.is_vector or (sort.is_matrix and sort != mdp.pi.sort):
        sizes = times.join(_dimension(index, style) for index in sort.shape or ())
        return style.scripted(style.sign("reals"), above=sizes)
    if not sort.parts:
        return style.name(Name.of(sort.name), is_set=True).source
    if sort.kind == "product":
        return times.join(
            f"({set_of(p, style)})" if p.parts else set_of(p, style) for p in sort.parts
        )
    return f"({set_of(sort.domain, style)} {style.sign('to')} {set_of(sort.codomain, style)})"


def size_of(index: Sort, style: Style) -> str:
    if index.parts and not any(part.parts for part in index.parts):
        return "".join(size_of(part, style) for part in index.parts)
    return f"|{set_of(index, style)}|"
