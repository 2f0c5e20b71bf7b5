"""Defaults and ranges of the options that several commands share."""

import os
from collections.abc import Callable, Iterable
from typing import Any

from .errors import UsageError

File = str | os.PathLike[str] | None
Progress = Callable[[int, int], None]  # is told how many items are done, and of how many

INSTANCES = 2000
TIMEOUT = 10.0
_LONGEST_TIMEOUT = 86_400 * 7


def check_seed(seed: int) -> None:
    if not isinstance(seed, int) or seed < 0:
        raise UsageError(f"the seed must be a whole number from 0 up, not {seed}")


def check_options(seed: int, seconds: float) -> None:
    check_seed(seed)
    if not 0 < seconds <= _LONGEST_TIMEOUT:
        raise UsageError(f"the timeout must be above 0 seconds and at most a week, not {seconds}")


def several(given: object) -> tuple[Any, ...]:
    """Where a list is expected, a single formula or id may stand alone."""
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
