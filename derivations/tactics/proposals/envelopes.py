"""Proposing bounds on a sequence, from what is given about the sequences within it.

Signs are guessed, and every matrix power is taken to be stochastic: the search checks the bound.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import sympy

from ...terms import INTEGER, Term, Var, as_term, lam, linear, open_with, ops, substitute, unbind
from ...terms.build import conjuncts, sum_range
from ...terms.declaration import Trait, has
from ..views import ascending, is_scalar_relation, offset_of, shifted, typical, value_of
from .algebra import ONE, ZERO, Algebra, same, tidy

UPPER, LOWER, EXACT = 1, -1, 0
DEEPEST = 3
_INCREASING = (ops.ADD, ops.MAX, ops.MIN, ops.SQRT, ops.EXP, ops.LOG)


class EntryBound(NamedTuple):
    """That from `start` on, `entry` is at most (or at least, or exactly) `bound`."""

    index: Var
    start: Term
    entry: Term
    side: int
    bound: Term


class Recursion(NamedTuple):
    """That from `start` on, entries[k + 1] is bounded by factor · entries[k] + inputs[k]."""

    start: Term
    entries: Term
    side: int
    factor: Term
    inputs: Term


def is_explicit(term: Term, index: Var) -> bool:
    """Whether it is a smooth formula in the index, with no unknown sequence or array in it."""
    if index not in term.free or term == index:
        return True
    if term.op in (ops.MIN, ops.MAX):
        return False
    return all(arg.sort.is_scalar and is_explicit(arg, index) for arg in term.args)


def _relations(statement: Term, start: Term | None, index: Var) -> Iterator[tuple[Term, Term]]:
    for part in conjuncts(statement):
        if part.op is ops.IMPLIES:
            lowest = [
                bound.args[0] if bound.op is ops.LE else shifted(bound.args[0], 1)
                for bound in map(ascending, conjuncts(part.args[0]))
                if bound.op in (ops.LE, ops.LT)
                and bound.args[1] == index
                and bound.args[0].sort == INTEGER
            ]
            later = max(lowest, key=typical) if lowest else start
            yield from _relations(part.args[1], later, index)
        elif is_scalar_relation(part) and part.op is not ops.NE:
            relation, first = ascending(part), ZERO if start is None else start
            yield relation, first
            small, large = relation.args
            if small.op is ops.ABS and small.args[0].op is ops.SUB:
                yield from ((gap <= large, first) for gap in (small.args[0], -small.args[0]))


@lru_cache(maxsize=512)
def _rules_in(statement: Term) -> tuple[EntryBound, ...]:
    """A statement about every integer, solved for each unknown that it is linear in."""
    if statement.op is not ops.FORALL or statement.args[0].sort.domain != INTEGER:
        return ()
    index, body = unbind(statement.args[0])
    rules = []
    for relation, start in _relations(body, None, index):
        algebra = Algebra(index)
        gap = algebra.plain(relation.args[0] - relation.args[1])
        for symbol in algebra.varying(gap):
            slope = sympy.diff(gap, symbol)
            if is_explicit(algebra.terms[symbol], index) or slope.has(symbol) or slope == 0:
                continue
            side = UPPER if typical(algebra.term(slope)) > 0 else LOWER
            bound = algebra.term(-gap.subs(symbol, 0) / slope)
            side = EXACT if relation.op is ops.EQ else side
            rules.append(EntryBound(index, start, algebra.terms[symbol], side, bound))
    return tuple(rules)


def rules(given: Sequence[Term]) -> list[EntryBound]:
    return [rule for each in given for part in conjuncts(each) for rule in _rules_in(part)]


def position(term: Term, index: Var) -> Term | None:
    """Where a term first reads a sequence at a place that depends on the index."""
    for part in term.subterms():
        if part.op is ops.APPLY and part.args[0].sort.is_sequence and index in part.args[1].free:
            return None if part.args[1].loose else part.args[1]
    return None


def place_of(entry: Term, index: Var, term: Term) -> Term | None:
    """The value of the index at which `entry` is this term."""
    own = position(entry, index)
    if own is None or (offset := value_of(own - index)) is None:
        return None
    for part in term.subterms():
        if part.op is ops.APPLY and part.args[0].sort.is_sequence and not part.loose:
            value = shifted(part.args[1], -int(offset))
            if same(substitute(entry, {index: value}), term):
                return value
    return None


@lru_cache(maxsize=512)
def _as_recursion(rule: EntryBound) -> Recursion | None:
    index, read = rule.index, position(rule.entry, rule.index)
    if read is None:
        return None
    algebra = Algebra(index)
    bound = algebra.plain(rule.bound)
    before = algebra.plain(substitute(rule.entry, {index: index - 1}))
    if not before.is_Symbol or not bound.has(before):
        return None
    factor = sympy.factor(sympy.diff(bound, before))
    if algebra.varying(factor):
        return None
    ahead = int(offset_of(read))
    entries, inputs = (
        lam(index, tidy(substitute(term, {index: shifted(index, by)})))
        for term, by in ((rule.entry, -ahead), (algebra.term(bound.subs(before, 0)), 1 - ahead))
    )
    start = shifted(rule.start, ahead - 1)
    start = ZERO if typical(start) < 0 else start
    return Recursion(start, entries, rule.side, algebra.term(factor), inputs)


def recursions(given: Sequence[Term]) -> list[Recursion]:
    return [found for found in map(_as_recursion, rules(given)) if found]


def unrolled(recursion: Recursion, first: Term, last: Term) -> Term:
    """The bound that a recursion gives on its entry at `last`, in terms of that at `first`."""
    step, inputs = unbind(recursion.inputs, [last, first, recursion.factor])
    factor, steps = recursion.factor, last - first
    start = open_with(recursion.entries, first)
    if step in inputs.free:
        added = sum_range(step, first, last - 1, factor ** (last - 1 - step) * inputs)
    elif value_of(factor) == 1:
        added = steps * inputs
    else:
        added = inputs * (1 - factor**steps) / (1 - factor)
    return tidy(factor**steps * start + added)


class Envelope:
    """Bounds on terms in one index. Where nothing is known of a part, it bounds itself."""

    def __init__(
        self, index: Var, given: Sequence[Term], depth: int = 0, argument: int = 0
    ) -> None:
        self._argument = argument  # which of its two arguments bounds a minimum or maximum
        self._index, self._given, self._depth = index, given, depth

    def bound(self, term: Term, side: int) -> Term:
        if is_explicit(term, self._index):
            return term
        if (stated := self._stated(term, side)) is not None:
            return stated
        first, last = term.args[0], term.args[-1]
        if term.op in (ops.MIN, ops.MAX) and (term.op is ops.MIN) == (side == UPPER):
            return self.bound(term.args[self._argument], side)
        if term.op is not None and term.op in _INCREASING:
            return term.op(*(self.bound(arg, side) for arg in term.args))
        if term.op is ops.SUB:
            return self.bound(first, side) - self.bound(last, -side)
        if term.op is ops.NEG:
            return -self.bound(first, -side)
        if term.op in (ops.MUL, ops.DIV) and is_explicit(last, self._index):
            return term.func(self.bound(first, side * self._sign(last)), last)
        if term.op in (ops.MUL, ops.DIV) and is_explicit(first, self._index):
            turned = self._sign(first) * (1 if term.op is ops.MUL else -1)
            return term.func(first, self.bound(last, side * turned))
        if side == LOWER and (term.op is ops.POW or has(term, Trait.NORM)):
            return ZERO
        size = self.size(term)
        if size == abs(term):
            return term
        return size if side == UPPER else -size

    def size(self, term: Term) -> Term:
        """A bound on the absolute value, or on every entry's."""
        index = self._index
        if index not in term.free:
            if term.sort.is_array:
                return linear.norm(term)
            number = value_of(term)
            return abs(term) if number is None else tidy(as_term(abs(number)))
        if term == index:
            return term
        first, last = term.args[0], term.args[-1]
        if (stated := self._stated_size(term)) is not None:
            return stated
        if term.op in (ops.ADD, ops.SUB, ops.MAX, ops.MIN):
            return self.size(first) + self.size(last)
        if term.op in (ops.NEG, ops.ABS, ops.FILL, linear.NORM_INF, linear.MATRIX_NORM):
            return self.size(first)
        if term.op in (ops.MUL, linear.MAT_VEC, linear.MAT_MAT):
            return self.size(first) * self.size(last)
        if term.op is linear.DOT and index not in first.free:
            return linear.norm(first, 1) * self.size(last)
        if term.op is ops.DIV and is_explicit(last, index):
            return self.size(first) / (last if index in last.free else self.size(last))
        if term.op is ops.POW and index not in last.free:
            return self.size(first) ** last
        if term.op in (ops.POW, ops.EXP) and is_explicit(term, index):
            return term if self._sign(first) > 0 or term.op is ops.EXP else (-first) ** last
        if term.op is ops.SQRT:
            return ops.SQRT(self.size(first))
        if term.op is ops.MATRIX_POWER:
            scaled = first.op is ops.MUL and first.args[0].sort.is_scalar
            return first.args[0] ** last if scaled else ONE
        if term.op is ops.APPLY and first.sort.is_array:
            return self.size(first)
        return linear.norm(term) if term.sort.is_array else abs(term)

    def _sign(self, term: Term) -> int:
        return -1 if typical(substitute(term, {self._index: ONE + ONE})) < 0 else 1

    def _stated_size(self, term: Term) -> Term | None:
        if is_explicit(term, self._index):
            return None
        whole = linear.norm(term) if term.sort.is_array else abs(term)
        if (found := self._lookup(whole, UPPER)) is not None or term.sort.is_array:
            return found
        above, below = self._lookup(term, UPPER), self._lookup(term, LOWER)
        if has(term, Trait.NORM):
            return above
        if below is not None and (value_of(below) or 0) >= 0 and not below.free:
            return above if above is not None and is_explicit(above, self._index) else term
        if above is None or below is None or not is_explicit(above + below, self._index):
            return None
        return self.size(above) + (ZERO if same(above, below) else self.size(below))

    def _stated(self, term: Term, side: int) -> Term | None:
        found = self._lookup(term, side)
        if found is None and (size := self._lookup(abs(term), UPPER)) is not None:
            return size if side == UPPER else -size
        return found

    def _lookup(self, term: Term, side: int) -> Term | None:
        """An explicit bound if there is one, or else one in terms of other sequences."""
        if self._depth >= DEEPEST:
            return None
        deeper = Envelope(self._index, self._given, self._depth + 1)
        stated = list(self._bounds_on(term, side))
        explicit = (bound for bound in stated if is_explicit(bound, self._index))
        if (found := next(explicit, None)) is not None:
            return found
        for bound in stated:
            if is_explicit(further := deeper.bound(bound, side), self._index):
                return further
        return next(iter(stated), None)

    def _bounds_on(self, term: Term, side: int) -> Iterator[Term]:
        for rule in rules(self._given):
            place = place_of(rule.entry, rule.index, term) if rule.side != -side else None
            if place is None:
                continue
            if recursion := _as_recursion(rule):
                step, inputs = unbind(recursion.inputs)
                if step not in inputs.free:
                    ahead = int(offset_of(position(rule.entry, rule.index) or ZERO))
                    yield unrolled(recursion, recursion.start, shifted(place, ahead))
            elif not any(
                place_of(rule.entry, rule.index, part) is not None
                for part in rule.bound.subterms()
                if part.op is rule.entry.op and rule.index in part.free and not part.loose
            ):
                yield tidy(substitute(rule.bound, {rule.index: place}))
