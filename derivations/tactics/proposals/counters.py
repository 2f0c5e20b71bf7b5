"""Proposing where to apply a fact on j and j + 1."""

from collections.abc import Iterator

from ...terms import Term
from ..views import offset_of, shifted, value_of

FARTHEST_STEP = 8


def step_towards_name(count: Term) -> Iterator[Term]:
    """The j for which a fact on j and j + 1 takes k + 2, or k - 2, one step nearer to k."""
    offset = offset_of(count)
    if value_of(count) is None and offset and -FARTHEST_STEP <= offset <= FARTHEST_STEP:
        yield shifted(count, -1) if offset > 0 else count
