"""Many small questions to the judge and the refuter, against one clock."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from ..evidence import Search, refute
from ..tactics import Lemma
from ..tactics.prover import Effort
from ..terms import Statement
from ..verdicts.verdict import Verdict
from .decision import Grounds, confirmed, grounds, judge


class Inquiry:
    """The clock stands still while lemmas that the record lacks are proved."""

    def __init__(self, seed: int, timeout: float, on_found: Callable[[], None] | None) -> None:
        self.seed, self._deadline, self._on_found = seed, time.monotonic() + timeout, on_found
        self.patience = math.inf  # seconds for any one search for a proof
        self.cut_short = False  # whether the clock, and not its budget, has ended a search

    @property
    def left(self) -> float:
        return self._deadline - time.monotonic()

    def search(
        self,
        statement: Statement,
        effort: Literal["quick", "thorough"],
        share: float = 0.6,
        *,
        shown: bool = True,
    ) -> Search:
        """A counterexample that is not `shown` to anybody is not simplified."""
        found = refute(statement, self.seed, effort, time.monotonic() + share * self.left, shown)
        self.cut_short |= found.timed_out
        return confirmed(found, statement)

    @contextmanager
    def _until_found(self) -> Iterator[Callable[[], None]]:
        """An `on_found`, from whose last call on nothing is charged."""
        found_at: list[float] = []

        def on_found() -> None:
            found_at.append(time.monotonic())
            if self._on_found is not None:
                self._on_found()

        yield on_found
        if found_at:
            self._deadline += time.monotonic() - found_at[-1]

    def verdict(self, statement: Statement, share: float) -> Verdict:
        with self._until_found() as found:
            limit = share * self.left
            return judge(statement, seed=self.seed, timeout=limit, on_found=found, repair=False)

    def proof(
        self, statement: Statement, *efforts: Effort, lemmas: Sequence[Lemma] | None = None
    ) -> Grounds | None:
        started, limit, found = time.monotonic(), min(0.4 * self.left, self.patience), None
        if limit > 0:
            with self._until_found() as on_found:
                found = grounds(statement, efforts, timeout=limit, on_found=on_found, lemmas=lemmas)
        self.cut_short |= found is None and time.monotonic() - started >= limit
        return found
