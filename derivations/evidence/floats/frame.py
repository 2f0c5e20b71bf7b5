"""The core of batched evaluation. Every value is an array with one row for each instance.

A binder makes a larger batch, with a row for each value of its variable in each instance. A
statement's value is its gap: positive where it is false, larger the more so, and ±TIE where
rounding decides. NaN stands for undefined.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from ...terms import App, Definition, Lam, Num, Op, Sort, Term, Var
from ...terms.registry import Registry
from ..exact.valuation import unbind, unfold

Rows = Any  # an array whose first axis is the batch
# A sequence: given the outermost frame, its values at these instances and positions.
Table = Callable[["Frame", Rows, Rows], Rows]
Meaning = Callable[["Frame", App], Rows]

TIE = 1e-30
MEANINGS = Registry[Op | None, Meaning]()
meaning = MEANINGS.rule_for
_FEW_ROWS = 500
_MAX_ROWS = 1_000_000
_MAX_FLOATS = 4_000_000
_MAX_WORK = 60_000_000
_OVERHEAD = 1000  # of one operation, in floats


class Unsupported(Exception):
    """The statement has a part that cannot be sampled, or is too large to."""


@dataclass(eq=False)
class BatchSetting:
    """What all frames over one batch share. Its arrays have a row for each instance."""

    sizes: Mapping[str, int]
    lookup: Callable[[Frame, Var], Any]  # rows, a Table, or a Term for a function
    reach: int  # how far sequences and iterations are followed
    room: int  # how many terms a sum may have, over all rows together
    precision: Rows  # the relative rounding error to expect
    beyond: Rows  # set where an instance needs more than the reach
    furthest: Rows  # the last position of a sequence that was asked for by name
    work: int = 0  # floats computed
    integers: Rows = field(default_factory=lambda: np.arange(-1.0, 9))  # where a ∀k is tried


class Frame:
    def __init__(self, setting: BatchSetting, count: int) -> None:
        self.setting, self.count = setting, count
        self.parent: Frame | None = None
        self.rows: Rows = None  # of the parent
        self.variable: Var | None = None
        self.sampling = False  # whether some variable runs through a sample of an infinite range
        self.known: dict[Term, Rows] = {}

    @cached_property
    def instances(self) -> Rows:
        return np.arange(self.count) if self.parent is None else self.parent.instances[self.rows]

    @property
    def root(self) -> Frame:
        return self if self.parent is None else self.parent.root

    def size(self, index: Sort) -> int:
        return prod(map(self.size, index.parts)) if index.parts else self.setting.sizes[index.name]

    def shape(self, sort: Sort) -> tuple[int, ...]:
        return (self.count, *map(self.size, sort.shape or ()))

    def spend(self, floats: int) -> None:
        self.setting.work += _OVERHEAD + floats
        if self.setting.work > _MAX_WORK:
            raise Unsupported("a batch is too much work")

    def give_up(self, where: Rows) -> None:
        self.setting.beyond[self.instances[where]] = True

    def bind(self, variable: Var, values: Rows, rows: Rows, sampling: bool = False) -> Frame:
        if len(rows) > _MAX_ROWS:
            raise Unsupported("too many nested sums")
        inner = type(self)(self.setting, len(rows))
        inner.parent, inner.rows, inner.variable = self, rows, variable
        inner.sampling = sampling or self.sampling
        inner.known[variable] = values
        return inner

    def spread(self, variable: Var, points: Rows, sampling: bool = False) -> Frame:
        """With the variable at each of these points, in every row."""
        rows, which = np.divmod(np.arange(self.count * len(points)), len(points))
        return self.bind(variable, points[which], rows, sampling)

    def across(self, function: Term, points: Rows, sampling: bool = False) -> Rows:
        """A function at the same points in every row, along a new second axis."""
        variable, body = unbind(function)
        values = self.spread(variable, points, sampling).value(body)
        return values.reshape(self.count, len(points), *values.shape[1:])

    def owner(self, term: Term) -> Frame:
        """The outermost frame that has all of the term's variables."""
        if self.parent is None or self.variable in term.free:
            return self
        return self.parent.owner(term)

    def rows_in(self, outer: Frame) -> Rows:
        if outer is self or self.parent is None:
            return np.arange(self.count)
        return self.rows if outer is self.parent else self.parent.rows_in(outer)[self.rows]

    def value(self, term: Term) -> Rows:
        found = self.known.get(term)
        if found is None:
            if self.count > _FEW_ROWS and prod(self.shape(term.sort)) > _MAX_FLOATS:
                raise Unsupported("an array is too large")
            found = self.known[term] = self._compute(term)
            self.spend(getattr(found, "size", 0))
        return found

    def _compute(self, term: Term) -> Rows:
        if isinstance(term, Num):
            return np.full(self.count, float(term.value) if term.value < 1e300 else np.inf)
        if self.parent is not None and self.variable not in term.free:
            return self.parent.value(term)[self.rows]
        if isinstance(term, Var):
            return self.setting.lookup(self, term)
        if isinstance(term, Lam) and term.sort.domain.is_index:
            return self.across(term, np.arange(self.size(term.sort.domain)))
        if term.op in MEANINGS:
            return MEANINGS[term.op](self, term)
        if isinstance(term.op, Definition):
            return self.value(unfold(term))
        raise Unsupported(f"{term} cannot be sampled")


def lifted(values: Rows, like: Rows) -> Rows:
    """With axes added at the end, to broadcast against the other."""
    return values.reshape(values.shape + (1,) * (like.ndim - values.ndim))


def flat(values: Rows) -> Rows:
    return values.reshape(len(values), -1)
