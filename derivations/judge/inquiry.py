"""Many small questions to the judge and the refuter, against one clock."""

import math
import time
from collections.abc import Callable, Sequence
from typing import Literal

from ..evidence import Search, refute
from ..tactics import Lemma
from ..tactics.prover import Effort
from ..terms import Statement
from .decision import Grounds, confirmed, grounds


class Inquiry:
    """The clock stands still while library lemmas are proved, which happens once a process."""

    def __init__(self, seed: int, timeout: float, on_found: Callable[[], None] | None) -> None:
        self.seed, self._deadline, self._on_found = seed, time.monotonic() + timeout, on_found
        self.patience = math.inf  # seconds for any one search for a proof
        self.cut_short = False  # whether the clock, and not its budget, has ended a search

    @property
    def left(self) -> float:
        return self._deadline - time.monotonic()

    def search(
        self, statement: Statement, effort: Literal["quick", "thorough"], share: float = 0.6
    ) -> Search:
        found = refute(statement, self.seed, effort, time.monotonic() + share * self.left)
        self.cut_short |= found.timed_out
        return confirmed(found, statement)

    def proof(
        self, statement: Statement, *efforts: Effort, lemmas: Sequence[Lemma] | None = None
    ) -> Grounds | None:
        found_at: list[float] = []

        def on_found() -> None:
            found_at.append(time.monotonic())
            if self._on_found is not None:
                self._on_found()

        started, seconds, found = time.monotonic(), min(0.4 * self.left, self.patience), None
        if seconds > 0:
            found = grounds(statement, efforts, timeout=seconds, on_found=on_found, lemmas=lemmas)
        if found_at:
            self._deadline += time.monotonic() - found_at[-1]
        self.cut_short |= found is None and time.monotonic() - started >= seconds
        return found
