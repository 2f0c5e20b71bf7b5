"""Small changes that often turn a false step into a true one."""

from collections.abc import Iterator
from dataclasses import replace

from ..terms import Statement, Term, ops
from ..terms.build import eq
from ..terms.mdp import r
from ..terms.standard import R_max, r_hat
from .edits import GROWING, SHRINKING, WEAKENED, Scaling, direction, stages, weakenings


def variants(statement: Statement) -> Iterator[tuple[str, Statement]]:
    """Each with what was changed, the gentlest first."""
    for needed, given in (({R_max}, eq(R_max, 1)), ({r, r_hat}, eq(r_hat, r))):
        if needed <= statement.free and given not in statement.given:
            yield f"it holds if {given}", replace(statement, given=(*statement.given, given))
    for change, claim in _claims(statement.claim):
        if claim.free <= statement.free:
            yield change, replace(statement, claim=claim)


def _claims(claim: Term) -> Iterator[tuple[str, Term]]:
    if claim.op not in (ops.EQ, *ops.ORDERS) or claim.args[0].sort.shape is None:
        return
    left, right = claim.args
    yield from (("a stage is off", each) for each in stages(claim))
    if claim.op is ops.EQ:
        scalings: list[Scaling] = [*SHRINKING, *GROWING, ("the sign is wrong", ops.NEG)]
    else:
        yield from (("the two sides can be equal", each) for each in weakenings(claim))
        yield from (("the inequality holds the other way", each) for each in direction(claim))
        scalings = GROWING if claim.op in (ops.LE, ops.LT) else SHRINKING
    for change, scale in scalings:
        if right.op is ops.ADD:
            first, second = right.args
            yield change, claim.func(left, first + scale(second))
            yield change, claim.func(left, scale(first) + second)
        yield change, claim.func(left, scale(right))
    if claim.op is ops.EQ:
        yield from ((WEAKENED, each) for each in weakenings(claim))
