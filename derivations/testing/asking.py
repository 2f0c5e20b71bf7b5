"""Putting a statement to the judge in a worker process, under hard limits."""

from dataclasses import dataclass
from functools import partial

from ..options import check_seed, check_timeout
from ..proving import LEMMA_SECONDS, SEARCH_SHARE, prepare
from ..terms import Statement
from ..workers import Done, Job, shared_pool, stop_clock
from .standing import Answer, Standing


def _answer(statement: Statement, seed: int, timeout: float) -> Answer:
    from ..judge import judge

    on_found, share = partial(stop_clock, timeout + LEMMA_SECONDS), SEARCH_SHARE * timeout
    return Answer.of(judge(statement, seed=seed, timeout=share, on_found=on_found, repair=False))


@dataclass(frozen=True)
class Asker:
    """Each question has the whole time limit."""

    seed: int
    timeout: float

    def __post_init__(self) -> None:
        check_seed(self.seed)
        check_timeout(self.timeout)

    def __call__(self, statement: Statement) -> Answer:
        task = partial(_answer, statement, self.seed, self.timeout)
        outcome = shared_pool().run(Job(task, self.timeout, prepare))
        if isinstance(outcome, Done):
            return outcome.value
        return Answer(Standing.UNKNOWN, f"open: {outcome.message}\n  claim: {statement.claim}")
