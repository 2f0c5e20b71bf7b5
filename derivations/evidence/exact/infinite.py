"""Plain data for the values of variables that are infinite objects."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ...terms import Term

Plain = Any  # an int, a Fraction, nested lists of them, a Term, a callable, or a class from here


@dataclass(frozen=True)
class Sequence:
    """The values in `prefix`, then those in `cycle` over and over.

    After the prefix, each mode (c, d, b) adds c·k^d·b^k to the value at k; c may be an array.
    """

    prefix: tuple[Plain, ...]
    cycle: tuple[Plain, ...]
    modes: tuple[tuple[Plain, int, Fraction], ...] = ()


@dataclass(frozen=True)
class Recurrence:
    """The values in `prefix`, then those that `rule` gives: a function k ↦ (x_{k+c} = …)."""

    prefix: tuple[Plain, ...]
    rule: Term


@dataclass(frozen=True)
class Law:
    """A random variable, or a sequence of independent ones, with finitely many values.

    Different variables are independent, even if they are given the same law.
    """

    values: tuple[int | Fraction, ...]
    weights: tuple[int | Fraction, ...]

    def __post_init__(self) -> None:
        if len(self.values) != len(self.weights) or sum(self.weights) != 1 or min(self.weights) < 0:
            raise ValueError("a law needs a weight for each value, from 0 up and summing to 1")
