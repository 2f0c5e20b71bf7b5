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
from typing import Any, BinaryIO

from .messages import Allowance, Done, Failed, Fallback, Job

_ORPHAN_SECONDS = 5.0  # how long past its allowance a worker waits to be ended by its parent
_LONGEST_SECONDS = 1e6  # a timer on Windows holds about four times this

_answers: BinaryIO | None = None
_stopped_at: float | None = None


def _send(message: object) -> None:
    if _answers is not None:
        _answers.write(pickle.dumps(message))
        _answers.flush()


def _allow(seconds: float) -> None:
    if _answers is not None:
        _send(Allowance(seconds, os.getpid()))
        # This timer needs no lock, so it fires even in a long computation whose parent has died.
        limit = min(seconds + _ORPHAN_SECONDS, _LONGEST_SECONDS)
        faulthandler.dump_traceback_later(limit, exit=True)


def stop_clock(seconds: float) -> None:
    """Within a job: the rest is not charged to it, and may take this long."""
    global _stopped_at
    if _stopped_at is None:
        _stopped_at = time.perf_counter()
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


def _prepare(preparation: Callable[[], None]) -> None:
    """What imports build stays for good, and searching it for garbage adds a fifth to a start."""
    gc.disable()
    try:
        preparation()
        gc.freeze()
    finally:
        gc.enable()


def _run(request: bytes, prepared: set[Callable[[], None]]) -> None:
    global _stopped_at
    start, _stopped_at = time.perf_counter(), None
    try:
        job: Job[Any] = pickle.loads(request)
        if job.prepare is not None and job.prepare not in prepared:
            _prepare(job.prepare)
            prepared.add(job.prepare)
        _allow(job.seconds)
        start = time.perf_counter()
        value = job.task()
        _send(Done(pickle.dumps(value), (_stopped_at or time.perf_counter()) - start))
    except MemoryError:
        _send(Failed("memory", "it ran out of memory", time.perf_counter() - start))
    except Exception as error:
        message = f"it met an internal error ({type(error).__name__}: {str(error)[:500]})"
        _send(Failed("crash", message, time.perf_counter() - start))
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
    prepared: set[Callable[[], None]] = set()
    while True:
        _run(jobs.get(), prepared)
