"""How a worker gets ready for a search, and how much of a job's time the search has."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from ..runtime.workers import Job, stop_clock

T = TypeVar("T")

SEARCH_SHARE = 0.85  # of the time limit: the judge stops itself before its worker is ended
LEMMA_SECONDS = 120.0  # for the proofs of library lemmas, each of which a worker does once


def prepare_for_numbers() -> None:
    from ..judge import ambiguity  # noqa: F401
    from ..syntax import read

    read("0 < 1")  # the first reading builds the parser


def prepare() -> None:
    from ..judge.decision import warm_up

    prepare_for_numbers()
    warm_up()


def within_job(task: Callable[..., T], seed: int, timeout: float) -> T:
    """The search stops before its worker would be ended, and proving lemmas is not charged."""
    on_found = partial(stop_clock, timeout + LEMMA_SECONDS)
    return task(seed=seed, timeout=SEARCH_SHARE * timeout, on_found=on_found)


def search_job(task: Callable[..., T], seed: int, timeout: float) -> Job[T]:
    """For a task that takes `seed`, `timeout` and `on_found`, as the judge does."""
    return Job(partial(within_job, task, seed, timeout), timeout, prepare)
