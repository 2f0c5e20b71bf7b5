"""Putting a statement to the judge in a worker process, under hard limits."""

from dataclasses import dataclass
from functools import partial

from ..api.proving import LEMMA_SECONDS, SEARCH_SHARE, prepare
from ..runtime.options import check_seed, check_timeout
from ..runtime.workers import Done, Job, shared_pool, stop_clock
from ..terms import Statement
from .standing import Reply, Standing


def _answer(statement: Statement, seed: int, timeout: float) -> Reply:
    from ..judge.decision import judge

    on_found, share = partial(stop_clock, timeout + LEMMA_SECONDS), SEARCH_SHARE * timeout
    return Reply.of(judge(statement, seed=seed, timeout=share, on_found=on_found, repair=False))


@dataclass(frozen=True)
class Asker:
    """Each question has the whole time limit."""

    seed: int
    timeout: float

    def __post_init__(self) -> None:
        check_seed(self.seed)
        check_timeout(self.timeout)

    def __call__(self, statement: Statement) -> Reply:
        task = partial(_answer, statement, self.seed, self.timeout)
        outcome = shared_pool().run(Job(task, self.timeout, prepare))
        if isinstance(outcome, Done):
            return outcome.value
        return Reply(Standing.UNKNOWN, f"open: {outcome.message}\n  claim: {statement.claim}")
