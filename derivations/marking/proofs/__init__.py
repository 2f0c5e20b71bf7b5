"""Judging a written proof. Importing this package imports no mathematics."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ...runtime.options import several
from .report import Review, StepFinding

if TYPE_CHECKING:
    from ...terms import Term

__all__ = ["PROOF_TIMEOUT", "Review", "StepFinding", "review_proof"]

PROOF_TIMEOUT = 60.0


def review_proof(
    claim: "str | Term",
    proof: str,
    given: Sequence["str | Term"] = (),
    *,
    allowed: Sequence[str] | None = None,
    seed: int = 0,
    timeout: float = PROOF_TIMEOUT,
    on_found: Callable[[], None] | None = None,
) -> Review:
    """Judge a proof in this process, giving up soon after `timeout` seconds.

    `allowed` holds the ids of the library results that it may use; by default, all but the claim.
    `on_found` is called each time that library lemmas may need proving.
    """
    from ...judge.inquiry import Inquiry
    from .reviewer import review

    inquiry = Inquiry(seed, timeout, on_found)
    found = review(claim, proof, several(given), allowed, inquiry)
    return replace(found, seconds=timeout - inquiry.left)
