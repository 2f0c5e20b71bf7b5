"""Running jobs in other processes, under hard limits of time and memory.

A worker is a fresh interpreter that takes one job after another. If a job overruns or crashes, its
worker is ended and replaced, and no other job is touched. Arguments and results are pickled, so a
theorem, which refuses that, never crosses.
"""

from .child import fall_back_on, prepare_once, stop_clock
from .messages import Done, Failed, Job
from .pool import AbandonedError, Pool, cores, shared_pool

__all__ = [
    "AbandonedError", "Done", "Failed", "Job", "Pool", "cores", "fall_back_on", "prepare_once",
    "shared_pool", "stop_clock",
]  # fmt: skip
