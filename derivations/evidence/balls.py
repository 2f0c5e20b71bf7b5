"""Scalar operations on balls alone. They never give up, where the exact evaluator would."""

from collections.abc import Callable
from typing import Any

from flint import arb

from ..terms import Op, analysis, ops
from ..terms.plain import ARITHMETIC


def _power(base: arb, exponent: arb) -> arb:
    """A whole exponent allows a negative base. One beyond a double is too long to write out."""
    whole = exponent.unique_fmpz() if exponent.is_exact() and abs(exponent) < 1e300 else None
    return base ** (exponent if whole is None else whole)


ON_BALLS: dict[Op | None, Callable[..., Any]] = ARITHMETIC | {
    ops.POW: _power,
    ops.ABS: abs,
    ops.MAX: arb.max,
    ops.MIN: arb.min,
    ops.SQRT: arb.sqrt,
    ops.EXP: arb.exp,
    ops.LOG: arb.log,
    ops.FLOOR: arb.floor,
    ops.CEIL: arb.ceil,
    analysis.EULER: arb.const_e,
    analysis.LOG_BASE: lambda base, x: x.log() / base.log(),
}
