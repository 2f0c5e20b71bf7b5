"""Holding a Python function against a formula, on points from all over its domain."""

import math
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from flint import arb

from ..evidence import Unknown, evaluate
from ..evidence.exact.inputs import as_ball
from ..runtime.errors import UsageError
from ..runtime.options import check_seed
from ..syntax import latex
from ..terms import INTEGER, Term, ops
from ..verdicts.prose import counted
from .domain import Point, points
from .labelled import origins
from .rounding import enclosure
from .stated_bounds import read_together
from .targets import Subject, as_written, called, target
from .vectorised import Arguments, mixing

__tracebackhide__ = True
_DIGITS = 60  # of the arguments on a second try


@dataclass(frozen=True)
class _Call:
    function: Callable[..., object]
    arguments: dict[str, Any]  # exact
    point: Point
    extreme: bool

    def outcome(self, real: Callable[[Any], object] = float) -> float | str:
        """The number that the function returns, or what it does instead."""
        passed = {k: v if isinstance(v, int) else real(v) for k, v in self.arguments.items()}
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            try:
                returned = self._returned(passed)
            except Exception as error:
                return f"raises {type(error).__name__}: {error}"
        if not isinstance(returned, str | bytes | bool | np.bool_):
            with suppress(TypeError, ValueError, OverflowError):
                return float(np.asarray(returned).item())
        return f"returns {returned!r}"

    def _returned(self, passed: dict[str, object]) -> object:
        """A function that is written for arrays gets arrays of one entry."""
        try:
            return called(self.function, passed)
        except (AttributeError, IndexError, TypeError):
            with suppress(Exception):
                return called(self.function, {k: np.array([v]) for k, v in passed.items()})
            raise

    def is_within(self, allowed: arb, rtol: float) -> bool:
        """Only at an extreme point may it lose digits that the formula as written keeps."""
        return self.gives(allowed, rtol) or (self.extreme and self.gives(allowed, rtol, _long))

    def gives(self, allowed: arb, rtol: float, real: Callable[[Any], object] = float) -> bool:
        value = self.outcome(real)
        finite = isinstance(value, float) and math.isfinite(value)
        return finite and allowed.overlaps(arb(value, abs(float(value)) * rtol))

    @property
    def passed(self) -> dict[str, float]:
        return {k: v if isinstance(v, int) else float(v) for k, v in self.arguments.items()}

    @property
    def name(self) -> str:
        return getattr(self.function, "__name__", "function")

    def __str__(self) -> str:
        return f"{self.name}({', '.join(f'{key}={x!r}' for key, x in self.passed.items())})"


def _long(value: Any) -> object:
    return sympy.Rational(value if isinstance(value, Fraction) else float(value)).evalf(_DIGITS)


def assert_computes(
    function: Callable[..., object],
    formula: object,
    given: Iterable[object] = (),
    *,
    names: Mapping[str, str] | None = None,
    bound_on: str | None = None,
    rtol: float = 1e-9,
    seed: int = 0,
) -> None:
    """The function returns the formula's value, but for rounding, wherever the givens hold.

    Of a relation or a library result, the right side is meant; `bound_on` picks instead the given
    with that symbol on its left. `names` says which symbol a parameter is, if its name does not.
    This is a test on some hundreds of points, and no proof.
    """
    check_seed(seed)
    if not 0 <= rtol < 1:
        raise UsageError(f"rtol must be from 0 up and below 1, not {rtol}")
    (bound,) = read_together([formula], given)
    wanted = target(function, bound, names or {}, bound_on)
    calls = _calls(function, wanted, seed)
    failures = []
    for value in filter(None, [wanted.value, wanted.whole]):
        failure = _first_failure(calls, value, rtol)
        if failure is None:
            _check_arrays(calls, rtol)
            return
        failures.append((failure, value))
    # The reading that lasted longest is the one that was meant.
    whole = all(_is_whole(call.outcome()) for call in calls[: failures[0][0] + 3])
    at, value = max(failures[:: -1 if whole else 1], key=lambda failure: failure[0])
    raise AssertionError(_report(calls, at, value, wanted, rtol) + origins(formula))


def _check_arrays(calls: list[_Call], rtol: float) -> None:
    first = calls[0]

    def single(arguments: Arguments) -> float | str:
        return replace(first, arguments=dict(arguments)).outcome()

    ordinary = [call.passed for call in calls if call.extreme == first.extreme]
    if found := mixing(first.function, single, ordinary, rtol):
        raise AssertionError(
            f"given arrays, {first.name}{found}\n"
            "  note: if it is meant for single numbers, annotate its parameters as float or int"
        )


def _calls(function: Callable[..., object], wanted: Subject, seed: int) -> list[_Call]:
    calls = []
    for point, extreme in points(wanted.variables, wanted.hypotheses, seed):
        arguments = {name: _exactly(term, point) for name, term in wanted.arguments.items()}
        known = not any(isinstance(value, Unknown) for value in arguments.values())
        if known and enclosure(wanted.value, point) is not None:
            calls.append(_Call(function, arguments, point, extreme))
    if not calls:
        raise AssertionError(
            f"no point was found where the givens hold and {wanted.written} is defined"
        )
    return calls


def _exactly(argument: Term, point: Point) -> Any:
    value: Any = evaluate(argument, point)
    return Fraction(value) if isinstance(value, int) and argument.sort != INTEGER else value


def _first_failure(calls: list[_Call], value: Term, rtol: float) -> int | None:
    for position, call in enumerate(calls):
        allowed = enclosure(value, call.point)
        if allowed is not None and not call.is_within(allowed, rtol):
            return position
    return None


def _is_whole(outcome: float | str) -> bool:
    return isinstance(outcome, float) and outcome.is_integer()


def _report(calls: list[_Call], at: int, value: Term, wanted: Subject, rtol: float) -> str:
    call, outcome = calls[at], calls[at].outcome()
    exact: Any = evaluate(value, call.point)
    expected = enclosure(value, call.point) if isinstance(exact, Unknown) else as_ball(exact)
    rounded = ", in whole numbers," * (value is not wanted.value)
    lines = [
        f"{call} {outcome if isinstance(outcome, str) else f'returns {outcome:.15g}'}, "
        f"but the formula{rounded} gives {float(expected or 0):.15g}",
        f"  formula:  {wanted.written}",
    ]
    if printed := _printed(call.function):
        lines += [f"  in LaTeX: {latex(wanted.written)}", f"  function: {printed}"]
    if call.extreme and not calls[0].extreme:
        lines.append(
            f"  note: it agrees at {counted(at, 'point')}, and this one is extreme; "
            "if it is never called there, exclude that with a given"
        )
    elif (allowed := enclosure(value, call.point)) is not None and call.gives(allowed, rtol, _long):
        lines.append("  note: it is right in exact arithmetic, and loses digits in floating point")
    elif wanted.whole is None:
        for op, way in ((ops.CEIL, "up"), (ops.FLOOR, "down")):
            if _first_failure(calls, op(value), rtol) is None:
                lines.append(
                    f"  note: it rounds {way}, so write the formula as {op(wanted.written)}"
                )
    return "\n".join(lines)


def _printed(function: Callable[..., object]) -> str | None:
    """latexify-py is not there on Python 3.14, and cannot print every function."""
    try:
        import latexify

        return str(latexify.get_latex(as_written(function), use_math_symbols=True))
    except Exception:
        return None
