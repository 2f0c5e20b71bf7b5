"""The claims from which a false step is one slip of the pen away.

A step that needs a hypothesis is seldom so near to a general truth, and a mistake nearly always is.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Literal

from ..judge import edits
from ..terms import Term, mdp, ops

# No hypothesis on a vector or policy mimics a slip of "arithmetic", such as a lost factor. One that
# makes an inequality tight mimics a wrong "direction", and many mimic any "other" slip.
Slip = Literal["arithmetic", "direction", "other"]


def neighbours(claim: Term) -> Iterator[tuple[Slip, Term]]:
    """The most telling come first."""
    if claim.op not in (ops.EQ, ops.LE, ops.GE):
        return
    left, right = claim.args
    exact = claim.op is ops.EQ
    # x ≤ γx is how one shows that x = 0.
    vanishing = _unscaled(left) == _unscaled(right) and any(v.sort.is_array for v in claim.free)
    # Enlarging one summand or other mends many an inequality that lacks a hypothesis.
    telling: list[edits.Edit] = [
        edits.counts,
        *([edits.factors, edits.signs] if exact else [edits.discounts]),
    ]
    scaled = () if exact else edits.factors(claim)
    for changed in chain(scaled, *(edits.anywhere(edit, claim) for edit in telling)):
        yield "other" if vanishing and not exact else "arithmetic", changed
    for changed in edits.weakenings(claim) if exact else edits.direction(claim):
        yield "other" if exact else "direction", changed
    swaps: edits.Edit = partial(edits.symbols, sorted(claim.free, key=str))
    for edit in [swaps] if exact else [edits.factors, edits.signs, swaps]:
        for changed in edits.anywhere(edit, claim):
            if changed.args[0] != changed.args[1]:
                yield "other", changed


def _unscaled(term: Term) -> Term:
    if term.op is ops.MUL and term.args[0].free <= {mdp.gamma}:
        return _unscaled(term.args[1])
    return term
