"""The claims from which a false step is one slip of the pen away.

A step that needs a hypothesis is seldom so near to a general truth, and a mistake nearly always is.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Literal, NamedTuple, get_args

from ..judge import edits
from ..terms import Lam, SortError, Term, Var, lam, mdp, ops, unbind
from ..terms.declaration import Trait, has
from .definitions import is_identity

# No hypothesis on a vector or policy mimics a slip of "arithmetic", such as a lost factor. One that
# makes an inequality tight mimics a wrong "direction", and many mimic any "other" slip.
Slip = Literal["arithmetic", "direction", "other"]


class Neighbour(NamedTuple):
    slip: Slip
    words: str  # for the mistake that it mends
    claim: Term


def neighbours(claim: Term) -> Iterator[Neighbour]:
    """The most telling come first."""
    if claim.op not in (ops.EQ, ops.LE, ops.GE) or claim.args[0].sort.shape is None:
        return
    exact = claim.op is ops.EQ
    # x ≤ γx is how one shows that x = 0.
    left, right = map(_unscaled, claim.args)
    vanishing = not exact and left == right and any(v.sort.is_array for v in claim.free)
    sure: Slip = "other" if vanishing else "arithmetic"
    # Enlarging one summand or other mends many an inequality that lacks a hypothesis.
    inner: Slip = "arithmetic" if exact else "other"
    numbers = sorted((v for v in claim.free - {mdp.gamma} if v.sort.kind == "real"), key=str)
    ways: list[tuple[Slip, str, Iterator[Term]]] = [
        (sure, "a stage is off", edits.stages(claim)),
        (
            sure,
            "an exponent or a count is off by one",
            edits.anywhere(edits.counts, claim),
        ),
        (
            sure,
            "there is a factor too many",
            edits.anywhere(edits.without_factor if exact else edits.discounts, claim),
        ),
        (sure, "a factor is wrong", edits.factors(claim)),
        ("other", edits.WEAKENED, edits.weakenings(claim)),
        (inner, "a factor is wrong", edits.anywhere(edits.factors, claim)),
        (inner, "a sign is wrong", edits.anywhere(edits.signs, claim)),
        (inner, "a factor is missing", edits.anywhere(partial(edits.with_factor, numbers), claim)),
        ("direction", "the inequality holds the other way", edits.direction(claim)),
        (inner, "an index is wrong", _reindexed(claim, sorted(claim.free, key=str))),
        (
            "other",
            "a symbol is wrong",
            edits.anywhere(partial(edits.symbols, sorted(claim.free, key=str)), claim),
        ),
    ]
    seen = {claim}
    for slip, words, changed in sorted(ways, key=lambda way: get_args(Slip).index(way[0])):
        for each in changed:
            if each not in seen and not _is_empty(each, claim, slip):
                seen.add(each)
                yield Neighbour(slip, words, each)


def _is_empty(mended: Term, claim: Term, slip: Slip) -> bool:
    """Whether the edit has made it compare something with itself."""
    if slip != "arithmetic":
        gaps = (x for x in mended.subterms() if x.op in (ops.SUB, *ops.RELATIONS))
        level = mended.op is not ops.EQ and is_identity(ops.EQ(*mended.args))
        return level or any(x.args[0] == x.args[1] for x in gaps)
    sizes = {*mended.subterms()} - {*claim.subterms()} if claim.op is not ops.EQ else set()
    gaps = (x.args[0] for x in sizes if (x.op is ops.ABS or has(x, Trait.NORM)) and not x.loose)
    return any(x.op is ops.SUB and is_identity(ops.EQ(*x.args)) for x in gaps)


def _unscaled(term: Term) -> Term:
    if term.op is ops.MUL and term.args[0].free <= {mdp.gamma}:
        return _unscaled(term.args[1])
    return term


def _reindexed(term: Term, outside: Sequence[Var], bound: Sequence[Var] = ()) -> Iterator[Term]:
    """With a bound index in the place of another, in one entry or throughout one factor."""
    if isinstance(term, Lam):
        index, body = unbind(term, [*outside, *bound])
        yield from (lam(index, x) for x in _reindexed(body, outside, [*bound, index]))
        return
    for old in (
        sorted(term.free, key=str)
        if term.sort.is_scalar and term.op in (ops.APPLY, ops.SUM_OVER)
        else ()
    ):
        for new in bound:
            if old.sort.is_index and new.sort == old.sort and new != old:
                yield term.xreplace({old: new})
    for at, part in enumerate(term.args):
        for changed in _reindexed(part, outside, bound):
            with suppress(SortError):
                yield edits.with_part(term, at, changed)
