"""Running the tasks of a document on all cores, unless their results are known."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from functools import partial
from typing import Any

from ..api.search_jobs import SEARCH_SHARE, prepare
from ..runtime.options import Progress
from ..runtime.workers import Done, Job, shared_pool
from ..verdicts.verdict import Verdict
from .cache import Cache, key_of
from .lines import Line


class Workers:
    def __init__(
        self,
        seed: int,
        timeout: float,
        cache: Cache,
        progress: Progress | None = None,
        stale: threading.Event | None = None,
    ) -> None:
        """Once `stale` is set, `run` raises `AbandonedError`."""
        self.seed, self.timeout, self.cache, self.stale = seed, timeout, cache, stale
        self.progress, self.done, self.asked = progress, 0, 0
        self.crashed: dict[Line, str] = {}
        self.cut_short: set[Line] = set()

    def run(self, tasks: dict[Line, partial[Any]]) -> Iterator[tuple[Line, Any]]:
        """Each task's result, or an open verdict if it overran or crashed."""
        keys = {line: key_of(task, self.seed) for line, task in tasks.items()}
        known = self.cache.get(list(keys.values()))
        waiting = {key: tasks[line] for line, key in keys.items() if key not in known}
        jobs = [
            Job(partial(x, self.seed, self.timeout), self.timeout, prepare)
            for x in waiting.values()
        ]
        outcomes = iter(shared_pool().map(jobs, self.stale) if jobs else ())
        fresh: dict[bytes, Any] = {}
        self.asked += len(tasks)
        try:
            for line, key in keys.items():
                outcome = (
                    Done(known[key], 0.0) if key in known else fresh.get(key) or next(outcomes)
                )
                fresh[key] = outcome
                yield line, self._result(line, outcome)
                self.done += 1
                if self.progress:
                    self.progress(self.done, self.asked)
        finally:
            whole = {k: x.value for k, x in fresh.items() if k not in known and self._is_whole(x)}
            self.cache.put(whole)

    def _is_whole(self, outcome: Any) -> bool:
        """A search that runs out of its share of the time ends with what it has."""
        if not isinstance(outcome, Done) or outcome.seconds >= SEARCH_SHARE * self.timeout:
            return False
        result = outcome.value
        return not (result if isinstance(result, Verdict) else result.verdict).timed_out

    def _result(self, line: Line, outcome: Any) -> Any:
        if not isinstance(outcome, Done) and outcome.cause != "time":
            self.crashed[line] = f"this step was not checked: {outcome.message}"
        elif not self._is_whole(outcome):
            self.cut_short.add(line)
        if isinstance(outcome, Done):
            return outcome.value
        return Verdict("open", message=outcome.message, timed_out=outcome.cause == "time")
