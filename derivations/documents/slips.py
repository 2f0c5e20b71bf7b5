"""The claims from which a false step is one slip of the pen away.

A step that needs a hypothesis is seldom so near to a general truth, and a mistake nearly always is.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Literal

from ..terms import INTEGER, Num, SortError, Term, Var, linear, mdp, ops

# No hypothesis on a vector or policy mimics a slip of "arithmetic", such as a lost factor. One that
# makes an inequality tight mimics a wrong "direction", and many mimic any "other" slip.
Slip = Literal["arithmetic", "direction", "other"]
Edit = Callable[[Term], Iterator[Term]]
_REVERSED = {ops.LE: ops.GE, ops.GE: ops.LE}
_COUNTS: dict[object, tuple[int, ...]] = {  # the arguments that are exponents or ends
    **dict.fromkeys((ops.POW, ops.MATRIX_POWER, ops.ITERATE), (1,)),
    ops.SUM_RANGE: (0, 1),
    ops.SERIES: (0,),
}
_OPPOSITE = {
    ops.ADD: ops.SUB,
    ops.SUB: ops.ADD,
    ops.MAX_OVER: linear.MIN_OVER,
    linear.MIN_OVER: ops.MAX_OVER,
    linear.NORM_INF: linear.NORM_1,
    linear.NORM_1: linear.NORM_INF,
}


def neighbours(claim: Term) -> Iterator[tuple[Slip, Term]]:
    """The most telling come first."""
    if claim.op not in (ops.EQ, *_REVERSED):
        return
    left, right = claim.args
    exact = claim.op is ops.EQ
    # x ≤ γx is how one shows that x = 0.
    vanishing = _unscaled(left) == _unscaled(right) and any(v.sort.is_array for v in claim.free)
    # Enlarging one summand or other mends many an inequality that lacks a hypothesis.
    telling: list[Edit] = [_counts, *([_factors, _signs] if exact else [_discounts])]
    scaled = () if exact else _factors(claim)
    for changed in chain(scaled, *(_edited(claim, edit) for edit in telling)):
        yield "other" if vanishing and not exact else "arithmetic", changed
    for relation in _REVERSED if exact else [_REVERSED[claim.op]]:
        yield "other" if exact else "direction", relation(left, right)
    symbols: Edit = partial(_symbols, sorted(claim.free, key=str))
    for edit in [symbols] if exact else [_factors, _signs, symbols]:
        for changed in _edited(claim, edit):
            if changed.args[0] != changed.args[1]:
                yield "other", changed


def _unscaled(term: Term) -> Term:
    if term.op is ops.MUL and term.args[0].free <= {mdp.gamma}:
        return _unscaled(term.args[1])
    return term


def _edited(term: Term, edit: Edit) -> Iterator[Term]:
    """The term with each change that the edit makes at one place."""
    with suppress(SortError):
        yield from edit(term)
    for at, part in enumerate(term.args):
        for changed in _edited(part, edit):
            with suppress(SortError):
                yield _with(term, at, changed)


def _with(term: Term, at: int, part: Term) -> Term:
    return term.with_args((*term.args[:at], part, *term.args[at + 1 :]))


def _factors(term: Term) -> Iterator[Term]:
    if term.op in (*ops.RELATIONS, ops.ADD, ops.SUB, ops.SQRT, ops.LOG) and term.sort != INTEGER:
        for at, part in enumerate(term.args):
            for factor in (mdp.gamma, 1 - mdp.gamma, Num(2)):
                yield _with(term, at, ops.MUL(factor, part))
                yield _with(term, at, ops.DIV(part, factor))


def _discounts(term: Term) -> Iterator[Term]:
    if term.op is ops.MUL and term.args[0] == mdp.gamma:
        yield term.args[1]


def _counts(term: Term) -> Iterator[Term]:
    """A numeral, an exponent or the end of a sum is off by one."""
    for at in _COUNTS.get(term.op, ()):
        yield from (_with(term, at, term.args[at] + step) for step in (1, -1))
    if term.op is ops.MUL and isinstance(term.args[0], Num):
        yield from (_with(term, 0, term.args[0] + step) for step in (1, -1))


def _signs(term: Term) -> Iterator[Term]:
    if term.op in _OPPOSITE and term.sort != INTEGER:
        yield _OPPOSITE[term.op](*term.args)
    if term.op is ops.SUB:
        yield ops.SUB(*term.args[::-1])
    if term.op is ops.NEG:
        yield term.args[0]
    if term.op is ops.EQ:
        yield _with(term, 1, ops.NEG(term.args[1]))


def _symbols(variables: list[Var], term: Term) -> Iterator[Term]:
    """One symbol stands for another of its kind, or a term of a sequence for the next."""
    if isinstance(term, Var) and not term.sort.is_scalar:
        yield from (other for other in variables if other.sort == term.sort and other != term)
    if term.op is ops.APPLY and term.args[0].sort.is_sequence:
        yield from (_with(term, 1, term.args[1] + step) for step in (1, -1))
