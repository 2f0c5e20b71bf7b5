"""The questions that a review puts to the prover and the refuter.

A class repeats its steps, so a process keeps the answers. Budgets count steps, so an answer that
the clock did not cut short is the same whenever it is asked for.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, TypeVar

from ...evidence import Search
from ...judge.decision import Grounds
from ...judge.inquiry import Inquiry
from ...tactics import Lemma
from ...tactics.automatic import QUICK
from ...tactics.prover import Effort
from ...terms import Statement, Term, Var, conditions, ops, state
from . import weights

T = TypeVar("T")
_MOST_KEPT = 20_000
_kept: dict[Hashable, Any] = {}


def defined(term: Term) -> list[Term]:
    """That it has a value. That a limit exists is left to its proof, which this would hinder."""
    limits = any(part.op is ops.LIMIT for part in term.subterms())
    return [] if limits else list(conditions(term))


class Solver:
    def __init__(self, inquiry: Inquiry, replaced: Iterable[Term]) -> None:
        self.inquiry, self.replaced = inquiry, tuple(replaced)
        self.ranges: dict[Var, tuple[Term, ...]] = {}  # other than the standard ones
        self.was_late = False  # whether the clock has ended any search at all
        self._late: dict[Hashable, Any] = {}

    @contextmanager
    def sparing(self) -> Iterator[None]:
        """The clock may end these searches, as their failure makes no proof complete."""
        earlier = self.inquiry.cut_short
        yield
        self.inquiry.cut_short = earlier

    def state(self, claim: Term, given: Iterable[Term]) -> Statement:
        facts = tuple(dict.fromkeys(given))
        free = claim.free.union(*(fact.free for fact in facts))
        own = [fact for v in sorted(free & self.ranges.keys(), key=str) for fact in self.ranges[v]]
        whole = state(claim, [*own, *facts], self.replaced)
        rest = tuple(fact for fact in whole.given if fact not in own)
        return Statement(claim, rest, tuple(dict.fromkeys([*whole.ranges, *own])))

    def _once(self, key: Hashable, work: Callable[[], T]) -> T:
        if key in _kept:
            return _kept[key]
        earlier, self.inquiry.cut_short = self.inquiry.cut_short, key in self._late
        found = self._late[key] if key in self._late else work()
        if self.inquiry.cut_short:
            self._late[key], self.was_late = found, True
        else:
            if len(_kept) >= _MOST_KEPT:
                del _kept[next(iter(_kept))]
            _kept[key] = found
        self.inquiry.cut_short |= earlier
        return found

    def proof_of(
        self, statement: Statement, lemmas: Sequence[Lemma], *efforts: Effort
    ) -> Grounds | None:
        key = statement, hash(tuple(lemmas)), efforts
        return self._once(key, lambda: self.inquiry.proof(statement, *efforts, lemmas=lemmas))

    def proof(
        self, claim: Term, given: Iterable[Term], lemmas: Sequence[Lemma], *efforts: Effort
    ) -> Grounds | None:
        return self.proof_of(self.state(claim, given), lemmas, *(efforts or [QUICK]))

    def by_algebra(self, claim: Term, given: Iterable[Term]) -> Grounds | None:
        return self.proof(claim, given, weights.algebra())

    def by_definitions(self, claim: Term, given: Iterable[Term]) -> Grounds | None:
        return self.proof(claim, given, weights.definitions())

    def search(
        self, claim: Term, given: Iterable[Term], effort: Literal["quick", "thorough"] = "quick"
    ) -> Search:
        statement = self.state(claim, given)
        key = statement, self.inquiry.seed, effort
        return self._once(key, lambda: self.inquiry.search(statement, effort, 0.3))

    def can_hold(self, facts: Iterable[Term]) -> bool:
        """Whether an instance was found that meets them all."""
        return self.search(ops.FALSE(), facts).counterexample is not None
