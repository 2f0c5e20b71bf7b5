"""Decimal bounds on exp and log of constants.

Interval arithmetic proposes them. What certifies them is a lower bound on e^z: the Taylor
polynomial at z/j³, raised three times to the power j and rounded down after each.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from ....symbols import eq, exp, log
from ....tactics import Proof, Trigger, Weight, have, when
from ....tactics.proposals.factoring import is_constant, is_written_out, numeral
from ....tactics.views import value_of
from ....terms import Definition, Op, Term, Var, ops, unfold
from ...topic import ProverTopic
from ..variables import b, c, j, x, y, z
from .elementary import exp_against_log, exp_monotone, exp_sum, exp_taylor
from .power_order import whole_power_monotone
from .powers import power_of_exp

topic = ProverTopic("Numerical values", counts_as=Weight.SCALAR_RULE)
TITLE = "a numerical value"
ROUGH, FINE = 5, 15  # significant digits
POWERS = {ROUGH: 16, FINE: 64}
GUARD_DIGITS = 11
LARGEST_EXPONENT = 1000

_a, _w = Var("a"), Var("w")
Values = dict[str, object]


def taylor(x: Any) -> Any:
    return 1 + x + x**2 / 2 + x**3 / 6


def _certificate(z: Term) -> list[Term]:
    """These give w ≤ e^z."""
    signs = [j >= 1, _a >= 0, b >= 0, c >= 0]
    return [*signs, _a <= taylor(z / j**3), b <= _a**j, c <= b**j, _w <= c**j]


exp_raised = topic.fact(
    "exp-raised",
    "laws of exponentials",
    y**j <= exp(z),
    [j >= 1, y >= 0, y <= exp(x), eq(x * j, z)],
    by=[whole_power_monotone(x=y, z=exp(x)), power_of_exp(y=j), exp_monotone(x=x * j, y=z)],
)


@topic.supporting("exp-certified", TITLE, _w <= exp(z), _certificate(z))
def exp_certified() -> Proof:
    step = have(_a <= exp(z / j**3), by=exp_taylor(x=z / j**3))
    yield step
    points = [z / j**3, z / j**2, z / j, z]
    for place, (low, raised) in enumerate([(_a, b), (b, c), (c, _w)]):
        point, further = points[place : place + 2]
        yield (
            step := have(raised <= exp(further), by=[step, exp_raised(x=point, y=low, z=further)])
        )


def _rounded(value: Fraction, digits: int, way: Callable[[Fraction], int]) -> Fraction:
    if not value:
        return value
    size = math.floor(math.log10(abs(value.numerator)) - math.log10(value.denominator))
    unit = Fraction(10) ** (size + 1 - digits)
    return way(value / unit) * unit


def _certify(exponent: Fraction, digits: int) -> tuple[Fraction, Values]:
    """A number a little below e^exponent, and the values that show it."""
    power, kept = POWERS[digits], digits + GUARD_DIGITS
    stages = [_rounded(taylor(exponent / power**3), kept, math.floor)]
    for _ in range(3):
        stages.append(_rounded(stages[-1] ** power, kept, math.floor))
    return stages[-1], {"j": power, **dict(zip("abcw", map(numeral, stages), strict=True))}


@lru_cache(maxsize=1024)
def enclosure(term: Term, digits: int) -> tuple[Fraction, Fraction] | None:
    """Bounds on a constant that follow from the bounds proposed here for its parts."""
    if (value := value_of(term)) is not None:
        return Fraction(value), Fraction(value)
    if not is_constant(term):
        return None
    if isinstance(term.op, Definition):
        return enclosure(unfold(term), digits)
    if term.op is ops.POW and not is_written_out(term.args[1]):
        return enclosure(exp(term.args[1] * log(term.args[0])), digits)
    if term.op in (ops.EXP, ops.LOG):
        low, high = (_bound(term, digits, upper) for upper in (False, True))
        return None if low is None or high is None else (low[0], high[0])
    if term.op not in _INTERVAL_RULES:
        return None
    parts = [enclosure(arg, digits) for arg in term.args]
    return None if None in parts else _on_intervals(_INTERVAL_RULES[term.op], *filter(None, parts))


_INTERVAL_RULES: dict[object, Callable[..., Any]] = {
    ops.ADD: lambda p, q: p + q,
    ops.SUB: lambda p, q: p - q,
    ops.MUL: lambda p, q: p * q,
    ops.DIV: lambda p, q: p / q,
    ops.NEG: lambda p: -p,
    ops.POW: lambda p, q: p ** q.unique_fmpz(),
    ops.ABS: abs,
    ops.SQRT: lambda p: p.sqrt(),
    ops.MAX: lambda p, q: p.max(q),
    ops.MIN: lambda p, q: p.min(q),
    ops.FLOOR: lambda p: p.floor(),
    ops.CEIL: lambda p: p.ceil(),
}


def _on_intervals(
    rule: Callable[..., Any], *intervals: tuple[Fraction, Fraction]
) -> tuple[Fraction, Fraction] | None:
    import flint

    def ball(value: Fraction) -> Any:
        return flint.arb(flint.fmpq(value.numerator, value.denominator))

    def exact(point: Any) -> Fraction:
        mantissa, exponent = point.man_exp()
        return int(mantissa) * Fraction(2) ** int(exponent)

    with flint.ctx.workdps(FINE + 2 * GUARD_DIGITS):
        result = rule(*(ball(low).union(ball(high)) for low, high in intervals))
        return (exact(result.lower()), exact(result.upper())) if result.is_finite() else None


def _bound(term: Term, digits: int, upper: bool) -> tuple[Fraction, Values] | None:
    """A bound on exp x or log x, and the values for the lemma that gives it."""
    inside = enclosure(term.args[0], digits)
    if inside is None:
        return None
    way = math.ceil if upper else math.floor
    point = _rounded(inside[upper], digits + GUARD_DIGITS, way)
    if term.op is ops.EXP:
        if abs(point) > LARGEST_EXPONENT:
            return None
        reached, values = _certify(-point if upper else point, digits)
        bound = _rounded(1 / reached if upper else reached, digits, way)
        return bound, {**values, "z": numeral(point), "y": numeral(bound)}
    logged = _on_intervals(lambda p: p.log(), (point, point))
    if logged is None or point == 1 or abs(logged[0]) > LARGEST_EXPONENT:
        return None
    # The certificate loses this much, to the remainder of the series and to rounding.
    slack = logged[0] ** 4 / (10 * POWERS[digits] ** 9) + Fraction(1, 10 ** (digits + 4))
    bound = _rounded(logged[1] + slack if upper else logged[0] - slack, digits, way)
    return bound, {**_certify(bound if upper else -bound, digits)[1], "y": numeral(bound)}


def _proposals(function: Op, digits: int, upper: bool, x: Term) -> list[Values]:
    found = _bound(function(x), digits, upper) if is_constant(x) and value_of(x) != 0 else None
    return [found[1]] if found else []


def _at_constants(function: Op, upper: bool) -> list[Trigger]:
    return [
        when(
            function(x), cost=cost, quiet=True, propose=partial(_proposals, function, digits, upper)
        )
        for cost, digits in ((1, ROUGH), (3, FINE))
    ]


exp_at_least = topic.corollary(
    "exp-at-least",
    exp(x) >= y,
    [*_certificate(z), z <= x, y <= _w],
    by=[exp_certified(z=z), exp_monotone(x=z, y=x)],
    use=_at_constants(exp, upper=False),
)
exp_at_most = topic.corollary(
    "exp-at-most",
    exp(x) <= y,
    [*_certificate(-z), x <= z, y > 0, y * _w >= 1],
    by=[exp_certified(z=-z), exp_sum(x=z, y=-z), exp_monotone(y=z)],
    use=_at_constants(exp, upper=True),
)
log_at_least = topic.corollary(
    "log-at-least",
    log(x) >= y,
    [*_certificate(-y), x > 0, x * _w >= 1],
    by=[exp_certified(z=-y), exp_sum(x=y, y=-y), exp_against_log(x=y, y=x)],
    use=_at_constants(log, upper=False),
)
log_at_most = topic.corollary(
    "log-at-most",
    log(x) <= y,
    [*_certificate(y), x > 0, x <= _w],
    by=[exp_certified(z=y), exp_against_log(x=y, y=x)],
    use=_at_constants(log, upper=True),
)
