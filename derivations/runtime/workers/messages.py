"""What passes between a worker and its parent."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

T = TypeVar("T")

START_SECONDS = 300.0  # for imports and preparations, on a slow machine with cold caches


@dataclass(frozen=True)
class Job(Generic[T]):
    """`task` is a function of an importable module, or a `functools.partial` of one.

    `prepare` runs once in each worker, before the clock starts: the place for heavy imports.
    """

    task: Callable[[], T]
    seconds: float
    prepare: Callable[[], None] | None = None


@dataclass(frozen=True)
class Done(Generic[T]):
    value: T
    seconds: float


@dataclass(frozen=True)
class Failed(Generic[T]):
    cause: Literal["time", "memory", "crash"]
    message: str  # a clause, such as "it ran out of time after 10 seconds"
    seconds: float
    fallback: T | None = None  # the last value that the job gave to `fall_back_on`


@dataclass(frozen=True)
class Allowance:
    """The worker must be heard from again within this time."""

    seconds: float
    preparing: bool  # the job's clock starts when this is over
    pid: int  # on Windows, the process that the parent started may be only a launcher


@dataclass(frozen=True)
class Fallback:
    value: bytes
