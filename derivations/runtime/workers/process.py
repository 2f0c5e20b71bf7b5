"""The parent's side of one worker."""

import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from .messages import START_SECONDS, Allowance, Done, Failed, Fallback

_POLL_SECONDS = 0.05
_SILENCE = object()
_BOOT = f"import sys; sys.path[:] = sys.argv[1:]; from {__package__}.child import serve; serve()"
# Each worker has one core, and the same order of sets in every run.
_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
}


def _resident_bytes(pid: int) -> int:
    import psutil

    try:
        return psutil.Process(pid).memory_info().rss
    except psutil.Error:
        return 0


class Worker:
    def __init__(self, memory: int) -> None:
        self._memory = memory
        self._process = subprocess.Popen(
            # The current folder is left out, lest a stray random.py in it be imported.
            [sys.executable, "-P", "-c", _BOOT, *filter(None, map(str, sys.path))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ENVIRONMENT,
        )
        self._answers: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._is_preparing = False
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as pipe, suppress(Exception):  # it may end in mid-message
            while True:
                self._answers.put(pickle.load(pipe))
        self._answers.put(None)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        assert self._process.stdin is not None
        with suppress(OSError):
            self._process.stdin.close()

    def prepare(self, request: bytes) -> None:
        """Begin a pickled job whose value nobody wants, and do not wait for it."""
        self._send(request)
        self._is_preparing = True

    def run(self, request: bytes) -> Done[bytes] | Failed[bytes]:
        """Carry out a pickled job. Its value stays pickled, and a failure ends the worker."""
        outcome = self._wait() if self._is_preparing else None
        self._is_preparing = False
        if not isinstance(outcome, Failed):
            self._send(request)
            outcome = self._wait()
        if isinstance(outcome, Failed):
            self.end()
        return outcome

    def _send(self, request: bytes) -> None:
        assert self._process.stdin is not None
        with suppress(OSError, ValueError):  # a worker that has died is noticed in the waiting
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()

    def _wait(self) -> Done[bytes] | Failed[bytes]:
        allowance, since = Allowance(START_SECONDS, True, self._process.pid), time.monotonic()
        started, fallback = None, None
        while True:
            try:
                message = self._answers.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                message = _SILENCE
            now = time.monotonic()
            spent = now - (started or now)
            match message:
                case Done():
                    return message
                case Failed():
                    return replace(message, fallback=fallback)
                case None:
                    return Failed("crash", "its worker process ended abruptly", spent, fallback)
                case Allowance():
                    allowance, since = message, now
                    started = None if message.preparing else started or now
                    continue
                case Fallback():
                    fallback = message.value
            if now - since > allowance.seconds:
                late = f"it ran out of time after {allowance.seconds:g} s"
                return Failed("time", late, spent, fallback)
            if _resident_bytes(allowance.pid) > self._memory:
                large = f"it needed more than {self._memory // 2**20:,} MiB of memory"
                return Failed("memory", large, spent, fallback)
