"""Putting a statement to the judge in a worker process, under hard limits."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from ..api.search_jobs import search_job
from ..runtime.options import check_options
from ..runtime.workers import Done, shared_pool
from ..terms import Statement
from .standing import Reply, Standing


def _answer(statement: Statement, **options: Any) -> Reply:
    from ..judge.decision import judge

    return Reply.of(judge(statement, repair=False, **options))


@dataclass(frozen=True)
class Asker:
    """Each question has the whole time limit."""

    seed: int
    timeout: float

    def __post_init__(self) -> None:
        check_options(self.seed, self.timeout)

    def __call__(self, statement: Statement) -> Reply:
        job = search_job(partial(_answer, statement), self.seed, self.timeout)
        outcome = shared_pool().run(job)
        if isinstance(outcome, Done):
            return outcome.value
        return Reply(Standing.UNKNOWN, f"open: {outcome.message}\n  claim: {statement.claim}")
