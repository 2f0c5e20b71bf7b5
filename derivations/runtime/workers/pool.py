"""Workers that are started when needed and kept for the next job."""

import atexit
import os
import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, Self

from .messages import START_SECONDS, Done, Failed, Job, T
from .process import Worker

MEMORY = 2 * 2**30  # resident bytes, for each worker
_AHEAD = 256  # jobs for each worker that may be done while an earlier one is awaited
_GRACE_SECONDS = 2.0  # for a job that nobody wants, since its worker takes as long to replace


class AbandonedError(Exception):
    """The outcomes are no longer wanted."""


def cores() -> int:
    """How many cores this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class _Batch:
    """The workers that one call is using, so that leaving the call can end them."""

    def __init__(self) -> None:
        self.busy: set[Worker] = set()
        self.cancelled = False


class Pool:
    def __init__(self, size: int | None = None, memory: int = MEMORY) -> None:
        self._size, self._memory = size or cores(), memory
        self._idle: list[Worker] = []
        self._lock = threading.Lock()

    def start_early(self, prepare: Callable[[], None]) -> None:
        """Have one worker get ready on a spare core, while the caller works out its jobs."""
        with self._lock, suppress(OSError):  # the first job will report it
            if self._size > 1 and not self._idle:
                self._idle.append(Worker(self._memory))
                self._idle[0].prepare(pickle.dumps(Job(tuple, START_SECONDS, prepare)))

    def run(self, job: Job[T]) -> Done[T] | Failed[T]:
        (outcome,) = self.map([job])
        return outcome

    def map(
        self, jobs: Iterable[Job[T]], stale: threading.Event | None = None
    ) -> Iterator[Done[T] | Failed[T]]:
        """The outcome of each job, in order. Jobs that are still running when the caller stops,
        as on Ctrl-C, are ended. Once `stale` is set, it raises `AbandonedError`."""
        batch, threads = _Batch(), ThreadPoolExecutor(self._size)
        waiting: deque[Future[Done[bytes] | Failed[bytes]]] = deque()
        try:
            for job in jobs:
                waiting.append(threads.submit(self._carry_out, job, batch))
                while waiting and (waiting[0].done() or len(waiting) > _AHEAD * self._size):
                    yield _unpacked(_first(waiting, stale))
            while waiting:
                yield _unpacked(_first(waiting, stale))
        finally:
            with self._lock:
                batch.cancelled = True
                for worker in batch.busy:
                    worker.end()
            threads.shutdown(cancel_futures=True)

    def _carry_out(self, job: Job[T], batch: _Batch) -> Done[bytes] | Failed[bytes]:
        try:
            request = pickle.dumps(job)
        except (pickle.PicklingError, AttributeError, RecursionError, TypeError) as error:
            return Failed("crash", f"it could not be sent to a worker process ({error})", 0.0)
        with self._lock:
            if batch.cancelled:
                return Failed("crash", "it was cancelled", 0.0)
            try:
                worker = self._free_worker()
            except OSError as error:
                return Failed("crash", f"no worker process could be started ({error})", 0.0)
            batch.busy.add(worker)
        outcome = worker.run(request)
        with self._lock:
            batch.busy.remove(worker)
            if worker.alive:
                self._idle.append(worker)
        return outcome

    def _free_worker(self) -> Worker:
        while self._idle:
            worker = self._idle.pop()
            if worker.alive:
                return worker
            worker.end()
        return Worker(self._memory)

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().end()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()


def _first(waiting: deque[Future[T]], stale: threading.Event | None) -> T:
    while not (stale and stale.is_set()):
        # On Windows, Ctrl-C cannot break an endless wait.
        if wait([waiting[0]], timeout=0.2).done:
            return waiting.popleft().result()
    wait([future for future in waiting if not future.cancel()], timeout=_GRACE_SECONDS)
    raise AbandonedError


def _unpacked(outcome: Done[bytes] | Failed[bytes]) -> Done[Any] | Failed[Any]:
    """This may import modules, so it is done in the caller's thread and off the job's clock."""
    if isinstance(outcome, Done):
        return Done(pickle.loads(outcome.value), outcome.seconds)
    return replace(outcome, fallback=outcome.fallback and pickle.loads(outcome.fallback))


@cache
def _pool_of(pid: int) -> Pool:
    pool = Pool()
    atexit.register(lambda: pool.close() if os.getpid() == pid else None)
    return pool


def shared_pool() -> Pool:
    """The pool that lasts as long as this process. A forked child gets one of its own."""
    return _pool_of(os.getpid())
