"""Small changes that often turn a false step into a true one."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from ..terms import Statement, Term, ops
from ..terms.build import eq
from ..terms.mdp import gamma, r
from ..terms.standard import R_max, r_hat

Change = tuple[str, Callable[[Term], Term]]
_REVERSED = {ops.LE: ops.GE, ops.GE: ops.LE, ops.LT: ops.GT, ops.GT: ops.LT}
_WEAKENED = {ops.LT: [ops.LE], ops.GT: [ops.GE], ops.EQ: [ops.LE, ops.GE]}

_GROW: list[Change] = [
    ("a factor of 1/(1 − γ) is missing", lambda x: x / (1 - gamma)),
    ("there is a factor of γ too many", lambda x: x / gamma),
    ("a factor of 2 is missing", lambda x: ops.MUL(2, x)),
]
_SHRINK: list[Change] = [
    ("a factor of γ is missing", lambda x: gamma * x),
    ("a factor of 1 − γ is missing", lambda x: ops.MUL(1 - gamma, x)),
    ("a factor of 1/2 is missing", lambda x: x / 2),
]


def variants(statement: Statement) -> Iterator[tuple[str, Statement]]:
    """Each with what was changed, the gentlest first."""
    for needed, given in (({R_max}, eq(R_max, 1)), ({r, r_hat}, eq(r_hat, r))):
        if needed <= statement.free and given not in statement.given:
            yield f"it holds if {given}", replace(statement, given=(*statement.given, given))
    for change, claim in _claims(statement.claim):
        if claim.free <= statement.free:
            yield change, replace(statement, claim=claim)


def _claims(claim: Term) -> Iterator[tuple[str, Term]]:
    relation = claim.op
    if relation not in (ops.EQ, *_REVERSED) or claim.args[0].sort.shape is None:
        return
    left, right = claim.args
    if relation in _REVERSED:
        for weaker in _WEAKENED.get(relation, []):
            yield "the two sides can be equal", weaker(left, right)
        yield "the inequality holds the other way", _REVERSED[relation](left, right)
    sign: Change = ("the sign is wrong", lambda x: -x)
    changes = {ops.EQ: [*_SHRINK, *_GROW, sign], ops.LE: _GROW, ops.LT: _GROW}.get(
        relation, _SHRINK
    )
    for change, scale in changes:
        if right.op is ops.ADD:
            first, second = right.args
            yield change, claim.func(left, first + scale(second))
            yield change, claim.func(left, scale(first) + second)
        yield change, claim.func(left, scale(right))
    if relation is ops.EQ:
        for weaker in _WEAKENED[relation]:
            yield "it holds as an inequality", weaker(left, right)
