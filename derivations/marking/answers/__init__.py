"""Judging an answer against a key. Importing this package imports no mathematics."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from ...runtime.options import TIMEOUT, several
from .comparison import Comparison

if TYPE_CHECKING:
    from ...terms import Term

__all__ = ["Comparison", "compare_answer"]


def compare_answer(
    expected: "str | Term",
    answer: "str | Term",
    given: Sequence["str | Term"] = (),
    *,
    seed: int = 0,
    timeout: float = TIMEOUT,
    tolerance: Fraction | None = None,
    on_found: Callable[[], None] | None = None,
) -> Comparison:
    """Judge an answer in this process, giving up soon after `timeout` seconds.

    `tolerance` is relative. `on_found` is called each time that library lemmas may need proving.
    """
    from ...judge.inquiry import Inquiry
    from .marking import mark

    inquiry = Inquiry(seed, timeout, on_found)
    comparison = mark(expected, answer, several(given), inquiry, tolerance)
    return replace(comparison, seconds=timeout - inquiry.left)
