"""The worker's side: take jobs from standard input, and answer on standard output."""

import faulthandler
import gc
import os
import pickle
import queue
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, BinaryIO

from ..errors import internal_error
from .messages import START_SECONDS, Allowance, Done, Failed, Fallback, Job

_ORPHAN_SECONDS = 5.0  # how long past its allowance a worker waits to be ended by its parent
_LONGEST_SECONDS = 1e6  # a timer on Windows holds about four times this
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


@dataclass
class _Clock:
    limit: float = 0.0
    started_at: float = 0.0
    stopped_at: float | None = None

    @property
    def spent(self) -> float:
        return (self.stopped_at or time.perf_counter()) - self.started_at


_answers: BinaryIO | None = None
_clock = _Clock()
_prepared: set[Callable[[], None]] = set()


def _send(message: object) -> None:
    if _answers is not None:
        _answers.write(pickle.dumps(message))
        _answers.flush()


def _allow(seconds: float, preparing: bool = False) -> None:
    if _answers is not None:
        _send(Allowance(seconds, preparing, os.getpid()))
        # This timer needs no lock, so it fires even in a long computation whose parent has died.
        limit = min(seconds + _ORPHAN_SECONDS, _LONGEST_SECONDS)
        faulthandler.dump_traceback_later(limit, exit=True)


def stop_clock(seconds: float) -> None:
    """Within a job: the rest is not charged to it, and may take this long."""
    if _clock.stopped_at is None:
        _clock.stopped_at = time.perf_counter()
        _allow(seconds)


def fall_back_on(value: object) -> None:
    """Within a job: what is known so far, for the parent to have if the job fails."""
    _send(Fallback(pickle.dumps(value)))


def _listen(requests: BinaryIO, jobs: "queue.SimpleQueue[bytes]") -> None:
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:  # the pipe closes when the parent ends, however it ends
        os._exit(0)


def prepare_once(preparation: Callable[[], None]) -> None:
    """Within a job: do this unless the worker has done it, and then start the job's clock anew."""
    if preparation in _prepared:
        return
    _allow(START_SECONDS, preparing=True)
    # What imports build stays for good, and searching it for garbage adds a fifth to a start.
    gc.disable()
    try:
        preparation()
        gc.freeze()
    finally:
        gc.enable()
    _prepared.add(preparation)
    _start_clock()


def _start_clock() -> None:
    _clock.started_at, _clock.stopped_at = time.perf_counter(), None
    _allow(_clock.limit)


def _run(request: bytes) -> None:
    _clock.started_at, _clock.stopped_at = time.perf_counter(), None
    try:
        job: Job[Any] = pickle.loads(request)
        _clock.limit = job.seconds
        if job.prepare is not None:
            prepare_once(job.prepare)
        _start_clock()
        value = job.task()
        _send(Done(pickle.dumps(value), _clock.spent))
    except MemoryError:
        _send(Failed("memory", "it ran out of memory", _clock.spent))
    except Exception as error:
        _send(Failed("crash", internal_error(error), _clock.spent))
    faulthandler.cancel_dump_traceback_later()


def serve() -> None:
    global _answers
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    # The pipes move to new descriptors, out of reach of whatever a job reads or prints.
    requests, _answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nothing, descriptor)
    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    while True:
        _run(jobs.get())
        # What outlives a job is in caches, which need not be searched for garbage ever again.
        gc.collect()
        gc.freeze()
