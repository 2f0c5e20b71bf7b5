"""Small guesses that triggers share. A wrong guess wastes time and does no other harm."""

from collections.abc import Iterator, Sequence

from ..tactics.lemmas import Proposer, Trigger, when
from ..tactics.views import offset_of, shifted, value_of
from ..terms import Term

FARTHEST_STEP = 8


def step_towards_name(count: Term) -> Iterator[Term]:
    """The j for which a fact on j and j + 1 takes k + 2, or k - 2, one step nearer to k."""
    offset = offset_of(count)
    if value_of(count) is None and offset and -FARTHEST_STEP <= offset <= FARTHEST_STEP:
        yield shifted(count, -1) if offset > 0 else count


def if_stated(
    patterns: Sequence[Term], cost: int, propose: Proposer | None = None, quiet: bool = False
) -> Trigger:
    """Like `when`, but the author must have written what the first pattern matches."""
    return when(*patterns, cost=cost, propose=propose, quiet=quiet, stated=True)
