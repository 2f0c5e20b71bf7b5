"""Limits on the size of a normal form, and on the work of reaching it."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

MAX_STEPS = 150_000  # a step makes one monomial or node
MAX_PRODUCTS = 20_000
MAX_BITS = 14_000  # Python refuses to print a much longer integer
MAX_DEGREE = 1_000
MAX_SCRIPT = 500_000  # characters of one formula for z3

_steps_left: ContextVar[list[int] | None] = ContextVar("steps_left", default=None)


class TooLarge(ArithmeticError):
    """Expanding a term would take unreasonable time or memory."""


def within_limits(work: Callable[[], T]) -> T:
    token = _steps_left.set([MAX_STEPS])
    try:
        return work()
    except RecursionError:
        raise TooLarge("it is nested too deeply to expand") from None
    finally:
        _steps_left.reset(token)


def spend(steps: int) -> None:
    if left := _steps_left.get():
        left[0] -= steps
        if left[0] < 0:
            raise TooLarge("it takes too many steps to expand")
