"""Functions of an integer j for all large j at once: ratios of sums of c·j^d·b^j, with b > 0.

Such a function has one sign from some point on. Each use of a sign moves the shared `Horizon` past
that point, so whatever is computed from signs holds for every j from the horizon on.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from math import comb

from flint import arb, ctx, fmpq

from .numbers import (
    ONE,
    ZERO,
    Number,
    Undecided,
    Varying,
    absolute,
    ball,
    exp,
    larger,
    log,
    minus,
    power,
    rational,
    reciprocal,
    signs,
    smaller,
    tidy,
)

Modes = dict[tuple[fmpq, int], Number]  # (b, d) to c, which is a rational or a ball
_UNIT = (ONE, 0)
_MAX_HORIZON = 1 << 14
_MAX_MODES = 60


class Periodic(Undecided):
    """The function has a closed form only on each residue class of this period."""

    def __init__(self, period: int) -> None:
        super().__init__("a sequence has too long a period")
        self.period = period


@dataclass(eq=False)
class Horizon:
    spend: Callable[[int], None]
    start: int = 0

    def variable(self) -> Tail:
        return Tail(self, {(ONE, 1): ONE}, {_UNIT: ONE})


@dataclass(frozen=True, eq=False)
class Tail(Varying):
    horizon: Horizon
    above: Modes
    below: Modes

    def _parts(self, other: Number) -> tuple[Modes, Modes]:
        if isinstance(other, Tail) and other.horizon is self.horizon:
            return other.above, other.below
        if isinstance(other, Varying):
            raise Undecided("two quantified variables meet")
        return {_UNIT: other}, {_UNIT: ONE}

    def _ratio(self, above: Modes, below: Modes) -> Number:
        self.horizon.spend(6 * (len(above) + len(below)))
        if len(below) == 1 and (key := next(iter(below)))[1] == 0:
            above, below = _product(above, {(1 / key[0], 0): reciprocal(below[key])}), {_UNIT: ONE}
        if not above or set(above) == set(below) == {_UNIT}:
            return above.get(_UNIT, ZERO)
        return Tail(self.horizon, above, below)

    def __add__(self, other: Number) -> Number:
        if isinstance(other, Between):
            return other + self
        above, below = self._parts(other)
        crossed = [*_product(self.above, below).items(), *_product(above, self.below).items()]
        return self._ratio(_collected(crossed), _product(self.below, below))

    def __mul__(self, other: Number) -> Number:
        if isinstance(other, Between):
            return other * self
        above, below = self._parts(other)
        return self._ratio(_product(self.above, above), _product(self.below, below))

    def reciprocal(self) -> Number:
        return self._ratio(self.below, self.above)

    def signs(self) -> set[int]:
        return {self._sign(self.above) * self._sign(self.below)}

    def _sign(self, modes: Modes) -> int:
        """The sign of the largest mode, once it outweighs the opposing ones and gains on each."""
        self.horizon.spend(2 * len(modes))
        base, degree = largest = max(modes)
        leading = signs(modes[largest])
        if leading not in ({1}, {-1}):
            raise Undecided("the sign of a sequence is not known")
        opposing = [
            (b / base, d - degree, absolute(c))
            for (b, d), c in modes.items()
            if signs(c) != leading
        ]
        j = 1
        while not (
            all(b * (1 + fmpq(1, j)) ** max(d, 0) <= 1 for b, d, _ in opposing)
            and sum(c * arb(j) ** d * arb(b) ** j for b, d, c in opposing) < abs(modes[largest])
        ):
            self.horizon.spend(2 * len(modes))
            j += 1 + j // 2
            if j > _MAX_HORIZON:
                raise Undecided("a sequence settles too late")
        self.horizon.start = max(self.horizon.start, j)
        return min(leading)

    def larger(self, other: Number) -> Number:
        return Between(self.horizon, self, self).larger(other)

    def log(self) -> Number:
        return Between(self.horizon, 1 - self.reciprocal(), self - 1)

    def to_the(self, exponent: fmpq) -> Number:
        nearest = [power(self, fmpq(n)) for n in (exponent.floor(), exponent.ceil())]
        return between(self.horizon, nearest)

    def line(self) -> tuple[fmpq, fmpq]:
        """Slope and intercept."""
        slope, intercept = self.above.get((ONE, 1), ZERO), self.above.get(_UNIT, ZERO)
        straight = set(self.above) <= {_UNIT, (ONE, 1)} and set(self.below) == {_UNIT}
        if not (straight and type(slope) is type(intercept) is fmpq):
            raise Undecided("an index or exponent is not linear")
        return slope, intercept

    def floor(self) -> Number:
        slope, intercept = self.line()
        if slope.q != 1:
            raise Periodic(int(slope.q))
        return self + (intercept.floor() - intercept)

    def exponent_of(self, base: Number) -> Number:
        if type(base) is arb and base > 0:
            return _exponential(self * log(base), self.horizon)
        slope, intercept = self.line()
        if type(base) is fmpq and base == 0 and self.signs() == {1}:
            return ZERO
        if type(base) is not fmpq or base == 0 or (base < 0 and slope.q * intercept.q != 1):
            raise Undecided("the base of a power is not a positive rational")
        ratio = power(base, slope)
        if type(ratio) is not fmpq or ratio < 0:
            raise Periodic(max(2, int(slope.q)))
        return self._ratio({(ratio, 0): power(base, intercept)}, {_UNIT: ONE})

    def limit(self) -> Number | None:
        """None if it grows without bound."""
        self.signs()  # the largest modes are certainly there
        top, bottom = max(self.above), max(self.below)
        if top == bottom:
            return self.above[top] * reciprocal(self.below[bottom])
        return ZERO if top < bottom else None

    def growth(self) -> tuple[fmpq, int]:
        """The b and d for which it is of the order of j^d·b^j."""
        self.signs()
        (base, degree), (other_base, other_degree) = max(self.above), max(self.below)
        return base / other_base, degree - other_degree


def _exponential(x: Number, horizon: Horizon) -> Number:
    """e^x for a linear x, between two powers of rationals."""
    modes = modes_of(x, horizon)
    if modes is None or not set(modes) <= {_UNIT, (ONE, 1)}:
        raise Undecided("an exponent is not linear")
    factor, ratio = (ball(exp(modes.get(key, ZERO))) for key in (_UNIT, (ONE, 1)))
    with ctx.workprec(32):
        bases = rational(ratio.lower()), rational(ratio.upper())
    if not bases[0] > 0:
        raise Undecided("a number is out of range")
    return Between(horizon, *(power(base, horizon.variable()) * factor for base in bases))


def modes_of(x: Number, horizon: Horizon) -> Modes | None:
    """The modes of a constant or of a tail without a denominator."""
    above, below = horizon.variable()._parts(x)
    return _collected(list(above.items())) if set(below) == {_UNIT} else None


def antidifference(modes: Modes) -> Modes:
    """F with F(j + 1) − F(j) equal to the given function."""
    rest, found = dict(modes), []
    while rest:
        base, degree = largest = max(rest)
        order = degree + (base == 1)
        c = rest.pop(largest) * reciprocal(fmpq(order) if base == 1 else base - 1)
        found.append(((base, order), c))
        lower = [((base, d), -c * base * comb(order, d)) for d in range(degree)]
        rest = _collected([*rest.items(), *lower])
    return _collected(found)


def value_at(modes: Modes, j: Number) -> Number:
    return sum((c * power(j, fmpq(d)) * power(b, j) for (b, d), c in modes.items()), ZERO)


def _collected(terms: list[tuple[tuple[fmpq, int], Number]]) -> Modes:
    modes: Modes = {}
    for key, c in terms:
        modes[key] = tidy(modes.get(key, ZERO) + c)
    if len(modes) > _MAX_MODES or any(d > _MAX_MODES or b.height_bits() > 4096 for b, d in modes):
        raise Undecided("a closed form is too long")
    return {key: c for key, c in modes.items() if signs(c) != {0}}


def _product(left: Modes, right: Modes) -> Modes:
    return _collected(
        [((a * b, d + e), c * k) for (a, d), c in left.items() for (b, e), k in right.items()]
    )


@dataclass(frozen=True, eq=False)
class Between(Varying):
    """A function with no closed form, which from the horizon on lies between two that have."""

    horizon: Horizon
    low: Number
    high: Number

    def _ends(self, other: Number) -> tuple[Number, Number]:
        if isinstance(other, Varying) and getattr(other, "horizon", None) is not self.horizon:
            raise Undecided("two quantified variables meet")
        return (other.low, other.high) if isinstance(other, Between) else (other, other)

    def __add__(self, other: Number) -> Number:
        low, high = self._ends(other)
        return Between(self.horizon, self.low + low, self.high + high)

    def __mul__(self, other: Number) -> Number:
        ends = self._ends(other)
        return between(self.horizon, [x * y for x in (self.low, self.high) for y in ends])

    def reciprocal(self) -> Number:
        return Between(self.horizon, reciprocal(self.high), reciprocal(self.low))

    def signs(self) -> set[int]:
        return set(range(min(signs(self.low)), max(signs(self.high)) + 1))

    def larger(self, other: Number) -> Number:
        low, high = self._ends(other)
        return Between(self.horizon, larger(self.low, low), larger(self.high, high))

    def increasing(self, function: Callable[[Number], Number]) -> Number:
        low, high = function(self.low), function(self.high)
        return Between(self.horizon, self._ends(low)[0], self._ends(high)[1])

    def log(self) -> Number:
        return self.increasing(log)

    def to_the(self, exponent: fmpq) -> Number:
        rising = self.increasing(lambda x: power(x, abs(exponent)))
        return rising if exponent > 0 else reciprocal(rising)


def between(horizon: Horizon, values: list[Number]) -> Number:
    """Something that lies between the least and the greatest of these."""
    low, high = reduce(smaller, values), reduce(larger, values)
    return low if signs(minus(high, low)) == {0} else Between(horizon, low, high)
