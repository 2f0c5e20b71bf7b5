"""A claim together with everything that it may assume."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from .build import all_of, conjuncts
from .definedness import conditions
from .edges import at_edges
from .nodes import Term, Var, as_term, require_closed
from .plain import assumed_of, signs_decided
from .sorts import BOOL, SortError
from .standard import RANGES


@dataclass(frozen=True)
class Statement:
    """True when the claim is defined and holds wherever the hypotheses are defined and hold.

    `given` is what the author said; `ranges` is what the standard symbols bring with them.
    A definition `w := x` is the given `w = x`.
    """

    claim: Term
    given: tuple[Term, ...] = ()
    ranges: tuple[Term, ...] = ()

    def __post_init__(self) -> None:
        for part in (self.claim, *self.hypotheses):
            if require_closed(part).sort != BOOL:
                raise SortError(f"{part} is a {part.sort}, not a statement")

    @property
    def hypotheses(self) -> tuple[Term, ...]:
        return self.ranges + self.given

    @property
    def assumptions(self) -> tuple[Term, ...]:
        """What a proof may use: the hypotheses, taken apart, and that the givens are defined."""
        parts = [part for hypothesis in self.hypotheses for part in conjuncts(hypothesis)]
        return tuple(dict.fromkeys([*parts, *self._defined, *self.edges]))

    @property
    def edges(self) -> tuple[Term, ...]:
        """That the givens are defined at a few likely exceptions, which sampling may step over."""
        return tuple(edge for each in self._defined for edge in at_edges(each, self.claim))

    @property
    def _defined(self) -> list[Term]:
        return [condition for part in self.given for condition in conditions(part)]

    @property
    def goal(self) -> Term:
        """What a proof must show: that the claim is defined, and the claim."""
        return all_of(*conditions(self.claim), self.claim)

    @property
    def free(self) -> frozenset[Var]:
        return self.claim.free.union(*(part.free for part in self.hypotheses))


def state(claim: object, given: Iterable[object] = (), replaced: Iterable[Term] = ()) -> Statement:
    """A statement in which each standard symbol has its default range.

    `replaced` holds the symbols that do not, and single conditions that are left out.
    """
    conclusion, hypotheses = as_term(claim), [as_term(part) for part in given]
    without = {*replaced, *(x for part in (conclusion, *hypotheses) for x in signs_decided(part))}
    hypotheses += [fact for part in (conclusion, *hypotheses) for fact in assumed_of(part)]
    used = set(conclusion.free.union(*(h.free for h in hypotheses)))
    kept = {v: [x for x in within if not {v, x} & without] for v, within in RANGES.items()}
    for variable, within in reversed(kept.items()):  # a range mentions only earlier symbols
        if variable in used:
            used.update(*(part.free for part in within))
    ranges = [part for variable, within in kept.items() if variable in used for part in within]
    extra = [part for part in dict.fromkeys(hypotheses) if part not in ranges]
    return Statement(conclusion, tuple(extra), tuple(ranges))
