"""Rational functions of a stochastic matrix, bounded over all such matrices at once.

An entry is w/(sum of its row's w), with weights w ≥ 0, so every function is a ratio of polynomials
of one degree in each row's weights. If the denominator has all its monomials, with positive
coefficients, the ratio is a weighted mean of the ratios of coefficients: Bernstein's bounds.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import comb, prod
from typing import Any

from flint import arb, fmpq, fmpq_mpoly_ctx

from .numbers import ZERO, Number, Undecided, Varying

_MAX_WEIGHTS = 12
_MAX_MONOMIALS = 3000
_ELEVATIONS = 3  # multiplying both polynomials by the row sums tightens the bounds


class Simplices:
    """All matrices whose rows are distributions on the given supports."""

    def __init__(
        self, supports: list[list[int]], columns: int, spend: Callable[[int], None]
    ) -> None:
        self.spend = spend
        places = [(row, column) for row, support in enumerate(supports) for column in support]
        if len(places) > _MAX_WEIGHTS:
            raise Undecided("there are too many policies")
        ring = fmpq_mpoly_ctx.get(("w", len(places)))
        weights = dict(zip(places, ring.gens(), strict=True))
        self.one = ring.constant(1)
        self.rows = [
            [places.index((row, c)) for c in support] for row, support in enumerate(supports)
        ]
        self.totals = [
            sum(weights[row, c] for c in support) for row, support in enumerate(supports)
        ]
        self.matrix = [
            [
                self.ratio(weights[row, c], total) if (row, c) in weights else ZERO
                for c in range(columns)
            ]
            for row, total in enumerate(self.totals)
        ]

    def ratio(self, above: Any, below: Any) -> Number:
        if above.is_zero():
            return ZERO
        if len(above) + len(below) > _MAX_MONOMIALS:
            raise Undecided("a function of the policy is too long")
        length = len(above) + len(below)
        self.spend(4 + length * (1 + below.leading_coefficient().height_bits() // 64))
        common = above.gcd(below) * below.leading_coefficient()
        above, below = above / common, below / common
        if below.is_constant():
            return above.leading_coefficient() / below.leading_coefficient()
        return Ratio(self, above, below)


@dataclass(frozen=True, eq=False)
class Ratio(Varying):
    domain: Simplices
    above: Any
    below: Any

    def _parts(self, other: Number) -> tuple[Any, Any]:
        if isinstance(other, Ratio) and other.domain is self.domain:
            return other.above, other.below
        if isinstance(other, Varying):
            raise Undecided("two quantified variables meet")
        return self.domain.one * other, self.domain.one

    def __add__(self, other: Number) -> Number:
        if type(other) is arb:
            return self.enclosure() + other
        above, below = self._parts(other)
        if below == self.below:
            return self.domain.ratio(self.above + above, below)
        return self.domain.ratio(self.above * below + above * self.below, self.below * below)

    def __mul__(self, other: Number) -> Number:
        if type(other) is arb:
            return self.enclosure() * other
        above, below = self._parts(other)
        return self.domain.ratio(self.above * above, self.below * below)

    def reciprocal(self) -> Number:
        return self.domain.ratio(self.below, self.above)

    @cached_property
    def bounds(self) -> tuple[fmpq, fmpq]:
        above, below, rows = self.above, self.below, self.domain.rows
        degrees = [sum(map(int, (below.monomial(0)[i] for i in row))) for row in rows]
        varying = [total for total, d in zip(self.domain.totals, degrees, strict=True) if d]
        found = None
        for extra in range(_ELEVATIONS + 1):
            count = prod(
                comb(d + extra + len(row) - 1, d + extra)
                for d, row in zip(degrees, rows, strict=True)
                if d
            )
            if count > _MAX_MONOMIALS:
                break
            self.domain.spend(4 * count)
            top, bottom = above.to_dict(), below.to_dict()
            if len(bottom) == count and all(c > 0 for c in bottom.values()):
                ratios = {monomial: top.get(monomial, ZERO) / c for monomial, c in bottom.items()}
                found = min(ratios.values()), max(ratios.values())
                corners = {x for m, x in ratios.items() if sum(map(bool, m)) == len(varying)}
                if corners.issuperset(found):  # the bounds are attained
                    break
            above, below = above * prod(varying), below * prod(varying)
        if found is None:
            raise Undecided("a function of the policy could not be bounded")
        return found

    def signs(self) -> set[int]:
        low, high = self.bounds
        return {sign for sign, may in ((-1, low < 0), (0, low <= 0 <= high), (1, high > 0)) if may}

    def enclosure(self) -> arb:
        low, high = self.bounds
        return arb(low).union(arb(high))
