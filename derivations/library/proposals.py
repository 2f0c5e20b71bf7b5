"""Small guesses that triggers share. A wrong guess wastes time and does no other harm."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from ..tactics.lemmas import Proposer, Trigger, when
from ..tactics.shapes import ascending, offset_of, shifted, value_of
from ..terms import Term, ops, substitute
from ..terms.analysis import EULER

FARTHEST_STEP = 8


def step_towards_name(count: Term) -> Iterator[Term]:
    """The j for which a fact on j and j + 1 takes k + 2, or k - 2, one step nearer to k."""
    offset = offset_of(count)
    if value_of(count) is None and offset and -FARTHEST_STEP <= offset <= FARTHEST_STEP:
        yield shifted(count, -1) if offset > 0 else count


@lru_cache(maxsize=64)
def _parts_of(statements: tuple[Term, ...]) -> frozenset[Term]:
    parts = {ascending(part) for statement in statements for part in statement.subterms()}
    powers = [part.args for part in parts if part.op is ops.POW]
    return frozenset(parts).union(ops.EXP(power) for base, power in powers if base.op is EULER)


def stated(goal: Term, given: Sequence[Term]) -> frozenset[Term]:
    """The terms and comparisons that the author wrote, as against those that lemmas brought."""
    return _parts_of((goal, *given))


def if_stated(
    patterns: Sequence[Term], cost: int, propose: Proposer | None = None, quiet: bool = False
) -> Trigger:
    """Like `when`, but the author must have written what the first pattern matches."""

    def checked(
        goal: Term, given: Sequence[Term], **matched: Term
    ) -> Iterable[Mapping[str, object]] | bool:
        first = patterns[0]
        term = substitute(first, {variable: matched[variable.name] for variable in first.free})
        return term in stated(goal, given) and (propose is None or propose(**matched))

    return when(*patterns, cost=cost, propose=checked, quiet=quiet)
