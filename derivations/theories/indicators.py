"""The indicator of an inequality."""

from functools import reduce

from ..terms import ops
from ..terms.build import ceil, larger, smaller
from ..terms.declaration import Trait
from ..terms.definition import define
from ..terms.nodes import Num, Term, Var
from ..terms.sorts import SortError

_x = Var("x")

# 1 where x > 0, and 0 elsewhere.
HEAVISIDE = define(
    "heaviside",
    (_x,),
    ceil(smaller(larger(_x, 0), 1)),
    spellings="heaviside",
    words="indicator",
    traits=Trait.NON_NEGATIVE,
)


def _not(indicator: Term) -> Term:
    return ops.SUB(1, indicator)


def counted(fact: Term) -> Term:
    """1 if it holds, and 0 if not. It is made of relations between numbers or indices."""
    if fact.op is ops.AND:
        return reduce(ops.MUL, map(counted, fact.args))
    if fact.op is ops.OR:
        return _not(reduce(ops.MUL, (_not(counted(part)) for part in fact.args)))
    if fact.op is ops.NOT:
        return _not(counted(fact.args[0]))
    if fact.op not in ops.RELATIONS or fact.args[0].sort.is_function:
        raise SortError("an event compares numbers, states or actions")
    left, right = fact.args
    if fact.op is ops.NE:
        return _not(counted(ops.EQ(left, right)))
    if fact.op is ops.EQ:
        return ops.DELTA(left, right) if left.sort.is_index else _not(HEAVISIDE(abs(left - right)))
    if fact.op in (ops.LE, ops.GE):
        return _not(counted(ops.NEGATED[fact.op](left, right)))
    high, low = (left, right) if fact.op is ops.GT else (right, left)
    return HEAVISIDE(high if low == Num(0) else high - low)
