"""Every value that floating point can make of a formula, as a ball.

Each operation is widened by a generous rounding error. So the ball grows where digits cancel, as in
1 - γ for γ near 1, and holds both integers where a ceiling could go either way.
"""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from flint import arb, ctx

from ..evidence import Unknown, evaluate
from ..evidence.exact.inputs import as_ball
from ..terms import Num, Op, Term, Var, analysis, ops

_ERROR = 2.0**-48  # of one operation: 32 times that of a correctly rounded double
_SMALLEST, _LARGEST = 1e-300, 1e300
_STEPS = 20_000  # for a sum


def _power(base: arb, exponent: arb) -> arb:
    whole = exponent.unique_fmpz() if exponent.is_exact() else None
    return base ** (exponent if whole is None else whole)


_OPERATIONS: dict[Op | None, Callable[..., Any]] = {
    ops.ADD: operator.add,
    ops.SUB: operator.sub,
    ops.MUL: operator.mul,
    ops.DIV: operator.truediv,
    ops.NEG: operator.neg,
    ops.POW: _power,
    ops.ABS: abs,
    ops.MAX: arb.max,
    ops.MIN: arb.min,
    ops.SQRT: arb.sqrt,
    ops.EXP: arb.exp,
    ops.LOG: arb.log,
    ops.FLOOR: arb.floor,
    ops.CEIL: arb.ceil,
    analysis.LOG_BASE: lambda base, x: x.log() / base.log(),
}


def enclosure(term: Term, point: Mapping[Var, Fraction]) -> arb | None:
    """None where the formula is undefined, too long a sum, or beyond the range of a double."""
    with ctx.workprec(53):
        ball = _enclosure(term, point)
    return ball if ball.is_finite() else None


def _enclosure(term: Term, point: Mapping[Var, Fraction]) -> arb:
    if isinstance(term, Num | Var):
        ball = as_ball(term.value if isinstance(term, Num) else point[term])
    elif term.op in _OPERATIONS:
        ball = _OPERATIONS[term.op](*(_enclosure(arg, point) for arg in term.args))
    else:
        value: Any = evaluate(term, point, steps=_STEPS)
        ball = arb.nan() if isinstance(value, Unknown) else as_ball(value)
    if not abs(ball) < _LARGEST:
        return arb.nan()
    if ball.is_zero() or (ball.is_exact() and abs(ball) > _SMALLEST):  # a double holds it exactly
        return ball
    return ball + arb(0, abs(ball).upper() * _ERROR + _SMALLEST)
