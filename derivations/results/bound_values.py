"""The value of a library bound at given numbers."""

import difflib
import re
from collections.abc import Mapping
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

import sympy

from ..library import Result
from ..runtime.errors import UsageError
from ..syntax.names import known_as
from ..terms import SortError
from ..verdicts.prose import listed
from .catalogue import result
from .domains import check_bound, check_values, entries_as_symbols, numbers_of

_DECIMAL = r"(?:[0-9]{1,200}\.?[0-9]{0,200}|\.[0-9]{1,200})(?:[eE][-+]?[0-9]{1,3})?"
_NUMBER = re.compile(rf"([-+]?{_DECIMAL})(?:/({_DECIMAL}))?")
_MOST_TERMS = 1000  # in a sum that is written out
_LARGEST_EXACT_POWER = 10_000  # in bits
_DIGITS = 40


def exact_number(name: str, value: object) -> Any:
    """Decimals are exact: 0.1 is 1/10, as text and as a float."""
    if isinstance(value, Rational) and not isinstance(value, bool):
        return sympy.Rational(int(value.numerator), int(value.denominator))
    written = str(value).strip().replace("−", "-") if isinstance(value, str | Real) else ""
    found = _NUMBER.fullmatch(written)
    if found is None or not Fraction(found[2] or 1):
        raise UsageError(f"{name} must be a number such as 0.9, 1/3 or 1e-6, not {value!r}")
    return exact_number(name, Fraction(found[1]) / Fraction(found[2] or 1))


def _written_out(bound: Any, values: Mapping[Any, Any]) -> Any:
    """Sums term by term, so that each entry of a sequence is a symbol of its own."""
    for total in bound.atoms(sympy.Sum):
        index, first, last = total.limits[0]
        if missing := sorted(map(str, (last - first).free_symbols - values.keys())):
            raise UsageError(f"give {listed(missing)}, which fixes how many terms the sum has")
        counts = {symbol: values[symbol] for symbol in (last - first).free_symbols}
        first, last = first.xreplace(counts), last.xreplace(counts)
        if not last - first < _MOST_TERMS:
            raise UsageError(f"a sum can have at most {_MOST_TERMS:,} terms")
        terms = (
            total.function.xreplace(counts | {index: sympy.Integer(at)})
            for at in range(first, last + 1)
        )
        bound = bound.xreplace({total: sympy.Add(*terms)})
    return entries_as_symbols(bound)


def _at(expression: Any, values: Mapping[Any, Any]) -> Any:
    """Exact, except for a power with too many digits to write down."""
    if expression in values or not expression.args:
        return values.get(expression, expression)
    parts = [_at(part, values) for part in expression.args]
    if expression.is_Pow and parts[0].is_Rational:
        base, exponent = parts
        if abs(exponent) * (base.p * base.q).bit_length() > _LARGEST_EXACT_POWER:
            return base.evalf(_DIGITS + len(str(base.q))) ** exponent
    return expression.func(*parts)


def _named(given: Mapping[str, object], known: list[str], id: str) -> dict[Any, Any]:
    values = {}
    for name, value in given.items():
        meant = known_as(name, known)
        if meant is None:
            close = difflib.get_close_matches(name, known, n=1)
            hint = f"did you mean {close[0]}?" if close else f"it has {listed(known) or 'none'}"
            raise UsageError(f"{id} has no number called {name}: {hint}")
        if sympy.Symbol(meant) in values:
            raise UsageError(f"{meant} is given twice")
        values[sympy.Symbol(meant)] = exact_number(name, value)
    return values


def bound_at(id: str | Result, /, **given: object) -> Any:
    """The bound of a result at these values, as a SymPy number: exact, unless it is huge to write.

    A value is a number, or text such as "0.9", "1/3" or "1e-6". It must meet the hypotheses.
    """
    found = result(id) if isinstance(id, str) else id
    try:
        bound = found.bound
    except SortError:
        raise UsageError(f"{found.name} gives no number: it says {found.statement.claim}") from None
    scalars = numbers_of(found)
    first = {name: value for name, value in given.items() if known_as(name, scalars)}
    check_values(found, counts := _named(first, scalars, found.name))
    bound = _written_out(bound, counts)
    needed = sorted(symbol.name for symbol in bound.free_symbols)
    values = _named(given, sorted({*needed, *scalars}), found.name)
    if missing := [name for name in needed if sympy.Symbol(name) not in values]:
        raise UsageError(f"{found.name} needs a value for {listed(missing)}")
    check_values(found, values, idle=values.keys() - bound.free_symbols)
    value = _at(bound, values)
    check_bound(found, value)
    return value


def exact_form(value: Any) -> str | None:
    """The value as SymPy writes it, unless it is inexact or too long to read."""
    long = any((x.p * x.q).bit_length() > 150 for x in value.atoms(sympy.Rational))
    return None if long or value.atoms(sympy.Float) else str(value)


def in_figures(value: Any) -> str:
    """The value as a decimal, and then its exact form if that says more."""
    exact = exact_form(value)
    if exact and value.is_Integer:
        return exact
    digits, e, exponent = str(sympy.N(value, 12)).partition("e")
    decimal = (digits.rstrip("0").rstrip(".") if "." in digits else digits) + e + exponent
    if not exact or (value.is_Rational and value == sympy.Rational(decimal)):
        return decimal
    return f"{decimal} (exactly {exact})"
