"""Exact scalars: rationals, balls that enclose a real, and stand-ins for many reals at once.

Every function here is right or raises `Undecided`. A ball is made afresh for each number that it
encloses, so one object on both sides of a relation is one number.
"""

from __future__ import annotations

from typing import Any

from flint import arb, fmpq, fmpz

Number = Any  # fmpq, arb or Varying
Truth = bool | None  # None: defined, but not known to be true or false

ZERO, ONE = fmpq(0), fmpq(1)
MAX_BITS = 20_000  # a longer rational becomes a ball
_MAX_ROOT = 64


class Undefined(Exception):
    """The term certainly has no value."""


class Undecided(Exception):
    """Nothing is known of the term, not even that it has a value."""


class Varying:
    """A scalar that depends on a quantified variable. Its signs hold for all values at once."""

    def signs(self) -> set[int]:
        raise NotImplementedError

    def enclosure(self) -> arb:
        raise Undecided("no bounds are known")

    def reciprocal(self) -> Number:
        raise NotImplementedError

    def exponent_of(self, base: Number) -> Number:
        return power(base, self.enclosure())

    def to_the(self, exponent: fmpq) -> Number:
        """A power that is not whole, of a number from 0 up."""
        return power(self.enclosure().nonnegative_part(), exponent)

    def log(self) -> Number:
        return log(self.enclosure())

    def larger(self, other: Number) -> Number:
        return self.enclosure().max(ball(other))

    def floor(self) -> Number:
        return floor(self.enclosure())

    def __add__(self, other: Number) -> Number:
        raise NotImplementedError

    def __mul__(self, other: Number) -> Number:
        raise NotImplementedError

    def __radd__(self, other: Number) -> Number:
        return self + other

    def __rmul__(self, other: Number) -> Number:
        return self * other

    def __neg__(self) -> Number:
        return self * -ONE

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other


def ball(x: Number) -> arb:
    return x.enclosure() if isinstance(x, Varying) else arb(x)


def tidy(x: Number) -> Number:
    """The same number in a form of bounded size, as a rational where that is known."""
    if type(x) is fmpq:
        return x if x.height_bits() <= MAX_BITS else arb(x)
    if type(x) is arb:
        if not x.is_finite():
            raise Undecided("a number is out of range")
        if x.is_exact():
            return rational(x) if abs(x.man_exp()[1]) < MAX_BITS // 2 else x
    return x


def rational(point: arb) -> fmpq:
    """The value of a ball of radius 0."""
    mantissa, exponent = point.man_exp()
    if abs(exponent) > MAX_BITS:
        raise Undecided("a number is out of range")
    return mantissa * fmpq(2) ** int(exponent)


def whole(x: Number) -> int:
    if type(x) is not fmpq or x.q != 1:
        raise Undecided("an integer is not known exactly")
    return int(x.p)


def signs(x: Number) -> set[int]:
    """The signs that the number may have."""
    if isinstance(x, Varying):
        return x.signs()
    if type(x) is fmpq:
        return {1 if x > 0 else -1 if x < 0 else 0}
    # A comparison of balls is True only if it is certain.
    return {
        sign for sign, excluded in ((-1, x >= 0), (0, x > 0 or x < 0), (1, x <= 0)) if not excluded
    }


def minus(x: Number, y: Number) -> Number:
    return ZERO if x is y else x - y


def has_sign(x: Number, *wanted: int) -> Truth:
    possible = signs(x)
    return True if possible.issubset(wanted) else False if possible.isdisjoint(wanted) else None


def require(condition: Truth, complaint: str) -> None:
    if not condition:
        raise Undecided(f"perhaps {complaint}") if condition is None else Undefined(complaint)


def reciprocal(x: Number) -> Number:
    require(has_sign(x, -1, 1), "it divides by zero")
    return x.reciprocal() if isinstance(x, Varying) else 1 / x


def larger(x: Number, y: Number) -> Number:
    possible = signs(minus(x, y))
    if -1 not in possible or 1 not in possible:
        return y if -1 in possible else x
    if isinstance(x, Varying):
        return x.larger(y)
    return y.larger(x) if isinstance(y, Varying) else arb(x).max(arb(y))


def smaller(x: Number, y: Number) -> Number:
    possible = signs(minus(x, y))
    if -1 not in possible or 1 not in possible:
        return y if 1 in possible else x
    return -larger(-x, -y)


def absolute(x: Number) -> Number:
    return larger(larger(x, -x), ZERO)


def floor(x: Number) -> Number:
    if isinstance(x, Varying):
        return x.floor()
    if type(x) is fmpq:
        return fmpq(x.floor())
    low, high = rational(x.lower()).floor(), rational(x.upper()).floor()
    if low != high:
        raise Undecided("a number is too close to an integer to round")
    return fmpq(low)


def exp(x: Number) -> Number:
    return x.exponent_of(arb.const_e()) if isinstance(x, Varying) else tidy(arb(x).exp())


def log(x: Number) -> Number:
    require(has_sign(x, 1), "it takes the logarithm of a number that is not positive")
    return x.log() if isinstance(x, Varying) else tidy(arb(x).log())


def sqrt(x: Number) -> Number:
    require(has_sign(x, 0, 1), "it takes the root of a negative number")
    if isinstance(x, Varying):
        return x.to_the(fmpq(1, 2))
    root = _exact_root(x, 2)
    return tidy(ball(x).nonnegative_part().sqrt()) if root is None else root


def _exact_root(x: Number, degree: int) -> fmpq | None:
    if type(x) is not fmpq or degree > _MAX_ROOT:
        return None
    root = fmpq(fmpz(x.p).root(degree), fmpz(x.q).root(degree))
    return root if root**degree == x else None


def power(base: Number, exponent: Number) -> Number:
    """A repeated product for a whole exponent, so 0^0 = 1; otherwise exp(y log x), or 0^y = 0."""
    if isinstance(exponent, Varying):
        return exponent.exponent_of(base)
    if type(exponent) is fmpq and exponent.q == 1:
        count = int(exponent.p)
        return _repeated(base if count >= 0 else reciprocal(base), abs(count))
    if signs(base) == {0}:
        require(has_sign(exponent, 0, 1), "it divides by zero")
        if has_sign(exponent, 1):
            return ZERO
    if type(exponent) is fmpq:
        require(has_sign(base, 0, 1), "it takes the root of a negative number")
        if isinstance(base, Varying):
            return base.to_the(exponent)
        if (root := _exact_root(base, int(exponent.q))) is not None:
            return power(root, fmpq(exponent.p))
    if not has_sign(base, 1):
        raise Undecided("the base of a power may not be positive")
    return exp(exponent * log(base))


def _repeated(base: Number, count: int) -> Number:
    if type(base) is fmpq:
        if base.height_bits() <= 1:  # 0, 1 or -1
            return base ** min(count, 2 + count % 2)
        if base.height_bits() * count <= MAX_BITS:
            return base**count
    if count.bit_length() > 256:
        if not has_sign(base, 1):
            raise Undecided("a power is out of range")
        return exp(count * log(base))
    result = ONE
    for bit in f"{count:b}":
        result = tidy(result * result * base if bit == "1" else result * result)
    return result
