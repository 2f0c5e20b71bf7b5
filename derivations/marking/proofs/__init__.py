"""Judging a written proof. Importing this package imports no mathematics."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ...runtime.options import several
from .report import Review, StepFinding

if TYPE_CHECKING:
    from ...syntax import Notation
    from ...terms import Term

__all__ = ["PROOF_TIMEOUT", "Review", "StepFinding", "review_proof"]

PROOF_TIMEOUT = 60.0


def review_proof(
    claim: "str | Term",
    proof: str,
    given: Sequence["str | Term"] = (),
    *,
    allowed: Sequence[str] | None = None,
    earlier: Sequence[tuple[str, Sequence[str]]] = (),
    milestones: Sequence[str] = (),
    notation: "Notation | None" = None,
    seed: int = 0,
    timeout: float = PROOF_TIMEOUT,
    on_found: Callable[[], None] | None = None,
) -> Review:
    """Judge a proof in this process, giving up soon after `timeout` seconds.

    `allowed` holds the ids of the library results that it may use; by default, all but the claim.
    `earlier` has the claims, each with its givens, of other problems that it may use.
    `milestones` are statements of which the review says whether the proof establishes them.
    `on_found` is called each time that library lemmas may need proving.
    """
    from ...judge.inquiry import Inquiry
    from ...syntax.names import STANDARD_NOTATION
    from .reviewer import review

    inquiry = Inquiry(seed, timeout, on_found)
    letters = notation or STANDARD_NOTATION
    found = review(claim, proof, several(given), allowed, earlier, milestones, letters, inquiry)
    return replace(found, seconds=timeout - inquiry.left)
