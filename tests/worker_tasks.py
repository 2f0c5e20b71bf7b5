"""Jobs for the tests of the pool. A worker imports them by name."""

import os
import sys
import time
from pathlib import Path

from derivations.runtime.workers import fall_back_on, prepare_once, stop_clock

preparations = []


def prepare():
    preparations.append(None)


def count_preparations():
    return len(preparations)


def prepare_slowly():
    time.sleep(1)


def prepare_midway():
    prepare_once(prepare_slowly)


def after(seconds, value):
    time.sleep(seconds)
    return value


def compute_for_ever():
    """It never lets another thread run."""
    fall_back_on("so far")
    return 9 ** (9 ** (9 + len(preparations)))


def announce_and_wait(path):
    Path(path + ".new").write_text(str(os.getpid()))
    os.replace(path + ".new", path)
    time.sleep(600)


def hoard():
    kept = []
    for _ in range(100):
        kept.append(b"x" * 10_000_000)
        time.sleep(0.02)


def chatter():
    print("noise", flush=True)
    os.write(1, b"more noise")
    return sys.stdin.read()


def finish_off_the_clock():
    stop_clock(60)
    time.sleep(3)
    return "finished"


def make_theorem():
    from derivations import kernel

    return kernel.axiom("floor")
