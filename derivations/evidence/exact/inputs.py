"""From the plain values that a caller supplies to exact ones, and back."""

from fractions import Fraction
from functools import partial
from numbers import Integral, Rational

import numpy as np
from flint import arb, fmpq

from ...terms import BOOL, INTEGER, Sort, Term, ops
from ...terms.sorts import sequence
from .arrays import Value, entrywise, stack
from .infinite import Law, Plain, Recurrence, Sequence
from .numbers import ZERO, Number, Undecided, Varying, has_sign, power, tidy, whole
from .probability import DrawSource
from .recurrences import lead_of
from .tails import Periodic, Tail
from .valuation import Valuation, unbind


def load(scope: Valuation, value: Plain, sort: Sort) -> Value:
    """Raises ValueError if the value is not of the sort."""
    if isinstance(value, Term):
        if not sort.accepts(value.sort):
            raise ValueError(f"{value} is not a {sort}")
        return scope.unchecked(value)
    if sort == BOOL and isinstance(value, bool | np.bool_):
        return bool(value)
    if (
        sort.is_scalar
        and isinstance(value, Rational)
        and (sort != INTEGER or value.denominator == 1)
    ):
        return tidy(fmpq(int(value.numerator), int(value.denominator)))
    if sort.is_index:
        return _index(scope, value, sort)
    if sort.is_function and sort.domain.is_index:
        return _table(scope, value, sort)
    if isinstance(value, Law) and sort in (ops.RANDOM_VARIABLE, sequence(ops.RANDOM_VARIABLE)):
        atoms = zip(map(Fraction, value.values), map(Fraction, value.weights), strict=True)
        source = DrawSource(tuple((_rational(x), _rational(p)) for x, p in atoms if p))
        return source if sort.is_sequence else source(ZERO)
    if sort.is_sequence and isinstance(value, Sequence) and value.cycle:
        return _sequence(scope, value, sort.codomain)
    if sort.is_sequence and isinstance(value, Recurrence):
        return _recurrence(scope, value, sort.codomain)
    if sort.is_function and callable(value):
        return lambda x: load(scope, value(_exactly(x, sort.domain)), sort.codomain)
    raise ValueError(f"{value!r} is not an exact value for a {sort}")


def plain(value: Value, sort: Sort) -> Plain:
    """Ints and Fractions in nested lists. An irrational number stays a ball."""
    if isinstance(value, np.ndarray):
        return [plain(row, sort.codomain) for row in value]
    if type(value) is fmpq:
        return int(value.p) if sort == INTEGER else Fraction(int(value.p), int(value.q))
    return value


def as_ball(x: int | Fraction | arb) -> arb:
    return x if isinstance(x, arb) else arb(_rational(Fraction(x)))


def _rational(x: Fraction) -> fmpq:
    return fmpq(x.numerator, x.denominator)


def _exactly(value: Value, sort: Sort) -> Plain:
    if any(isinstance(x, arb | Varying) for x in np.ravel(stack([value]))):
        raise Undecided("a Python function can be called only on rationals")
    return plain(value, sort)


def _index(scope: Valuation, value: Plain, sort: Sort) -> int:
    if sort.parts and isinstance(value, tuple) and len(value) == 2:
        first, second = map(partial(_index, scope), value, sort.parts)
        return first * scope.size(sort.parts[1]) + second
    if not isinstance(value, Integral) or not 0 <= int(value) < scope.size(sort):
        raise ValueError(f"{value!r} is not an index into {sort}")
    return int(value)


def _table(scope: Valuation, value: Plain, sort: Sort) -> Value:
    count = scope.size(sort.domain)
    scope.spend(count)
    rows = [value(index) for index in range(count)] if callable(value) else value
    if not isinstance(rows, list | tuple | np.ndarray) or len(rows) != count:
        raise ValueError(f"a {sort} needs a list of {count}, not {value!r}")
    table = [load(scope, row, sort.codomain) for row in rows]
    return stack(table) if sort.is_array else table.__getitem__


def _sequence(scope: Valuation, value: Sequence, sort: Sort) -> Value:
    prefix, cycle = ([load(scope, x, sort) for x in part] for part in (value.prefix, value.cycle))
    modes = [(load(scope, c, sort), fmpq(d), _rational(Fraction(b))) for c, d, b in value.modes]

    def at(k: Number) -> Value:
        if has_sign(k - len(prefix), -1):
            return prefix[whole(k)]
        slope, position = k.line() if isinstance(k, Tail) else (ZERO, k)
        if whole(slope) % len(cycle):
            raise Periodic(len(cycle))
        result = cycle[(whole(position) - len(prefix)) % len(cycle)]
        for coefficient, degree, base in modes:
            weight = power(k, degree) * power(base, k)
            result = entrywise(lambda x, c, w: x + c * w, result, coefficient, weight)
        return result

    return at


def _recurrence(scope: Valuation, value: Recurrence, sort: Sort) -> Value:
    known, busy = [load(scope, x, sort) for x in value.prefix], [False]
    (index, equation), lead = unbind(value.rule), lead_of(value.rule)
    is_formula = equation.args[0].args[0] not in equation.args[1].free

    def at(k: Number) -> Value:
        if isinstance(k, Tail) and is_formula and has_sign(k - len(value.prefix), 0, 1):
            return scope.bind(index, k - lead).unchecked(equation.args[1])
        while whole(k) >= len(known):
            if busy[0]:
                raise Undecided("a recurrence refers to its own future")
            busy[0] = True
            try:
                known.append(scope.bind(index, fmpq(len(known) - lead)).unchecked(equation.args[1]))
            finally:
                busy[0] = False
        return known[whole(k)]

    return at
