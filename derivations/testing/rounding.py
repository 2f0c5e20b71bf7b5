"""Every value that floating point can make of a formula, as a ball.

Each operation is widened by a generous rounding error. So the ball grows where digits cancel, as in
1 - γ for γ near 1, and holds both integers where a ceiling could go either way.
"""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from flint import arb, ctx

from ..evidence import Unknown, evaluate
from ..evidence.balls import ON_BALLS
from ..evidence.exact.inputs import as_ball
from ..terms import Num, Term, Var

_ERROR = 2.0**-48  # of one operation: 32 times that of a correctly rounded double
_SMALLEST, _LARGEST = 1e-300, 1e300
_STEPS = 20_000  # for a sum


def enclosure(term: Term, point: Mapping[Var, Fraction]) -> arb | None:
    """None where the formula is undefined, too long a sum, or beyond the range of a double."""
    with ctx.workprec(53):
        ball = _enclosure(term, point)
    return ball if ball.is_finite() else None


def _enclosure(term: Term, point: Mapping[Var, Fraction]) -> arb:
    if isinstance(term, Num | Var):
        ball = as_ball(term.value if isinstance(term, Num) else point[term])
    elif term.op in ON_BALLS:
        ball = ON_BALLS[term.op](*(_enclosure(arg, point) for arg in term.args))
    else:
        value: Any = evaluate(term, point, steps=_STEPS)
        ball = arb.nan() if isinstance(value, Unknown) else as_ball(value)
    if not abs(ball) < _LARGEST:
        return arb.nan()
    if ball.is_zero() or (ball.is_exact() and abs(ball) > _SMALLEST):  # a double holds it exactly
        return ball
    return ball + arb(0, abs(ball).upper() * _ERROR + _SMALLEST)
