"""How two bounds stand to each other. Every step of that is a question to the judge.

Any two true statements imply each other, so statements are compared side by side, and as
conditions only where they can fail.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..syntax import text, text_declaration
from ..terms import BOOL, INTEGER, SortError, Statement, Term, Var, fresh, open_with, ops
from ..terms.build import conjuncts, eq, sides_in_order
from ..terms.declaration import Trait, has
from ..terms.standard import RANGES
from .asking import Asker
from .standing import Contrast, Reply, Standing, worst
from .stated_bounds import StatedBound, quantities

_SAME = Contrast(Reply(Standing.PROVED), Reply(Standing.PROVED))


def _unrelated(reason: str) -> Contrast:
    return Contrast(Reply(Standing.REFUTED, reason), Reply(Standing.REFUTED, reason))


def _together(parts: Sequence[Contrast]) -> Contrast:
    return Contrast(worst(*(p.no_looser for p in parts)), worst(*(p.no_tighter for p in parts)))


def _turned(comparison: Contrast) -> Contrast:
    return Contrast(comparison.no_tighter, comparison.no_looser)


def _is_strict(inequality: Term) -> bool:
    return inequality.op in (ops.LT, ops.GT)


def _is_cost(inequality: Term) -> bool:
    """Whether it asks for at least so many samples or steps, where asking for fewer is tighter."""
    needed, count = sides_in_order(inequality)
    if not isinstance(count, Var) or count.sort != INTEGER or isinstance(needed, Var):
        return False
    return count not in needed.free and all(variable.sort.is_scalar for variable in needed.free)


@dataclass(frozen=True)
class _Setting:
    judge: Asker
    given: tuple[Term, ...]
    ranges: tuple[Term, ...]

    def ask(self, claim: Term, *given: Term) -> Reply:
        return self.judge(Statement(claim, (*self.given, *given), self.ranges))

    def equal(self, new: Term, old: Term) -> Reply:
        return Reply(Standing.PROVED) if new == old else self.ask(eq(new, old))

    def compare(self, new: Term, old: Term) -> Contrast:
        if new == old:
            return _SAME
        try:
            if new.sort == old.sort == BOOL:
                return self._statements(new, old)
            if new.sort != BOOL and old.sort != BOOL:
                return self._upper_bounds(new, old)
            return self._with_expression(new, old)
        except SortError:
            return _unrelated(f"{text(new)} and {text(old)} are not the same kind of thing")

    def _upper_bounds(
        self, new: Term, old: Term, strict: Sequence[bool] = (False, False)
    ) -> Contrast:
        if strict[0] == strict[1] and self.equal(new, old).holds(False):
            return _SAME
        return Contrast(
            self.ask(new < old if strict[1] > strict[0] else new <= old),
            self.ask(new > old if strict[0] > strict[1] else new >= old),
        )

    def _with_expression(self, new: Term, old: Term) -> Contrast:
        """A bare expression stands for the last right side of the statement."""
        *_, last = conjuncts(new if new.sort == BOOL else old) or [ops.TRUE()]
        if last.op not in ops.RELATIONS:
            raise SortError(f"{last} has no right side")
        stated = last.op(last.args[0], old if new.sort == BOOL else new)
        return self.compare(*((last, stated) if new.sort == BOOL else (stated, last)))

    def _statements(self, new: Term, old: Term) -> Contrast:
        if ops.AND in (new.op, old.op):
            return self._conjunctions(conjuncts(new), conjuncts(old))
        if new.op in ops.ORDERS and old.op in ops.ORDERS:
            return self._inequalities(new, old)
        if new.op is old.op is ops.FORALL and new.args[0].sort == old.args[0].sort:
            sort = new.args[0].sort.domain
            variable = fresh(new.args[0].name, sort, [new, old, *self.given, *self.ranges])
            return self.compare(*(open_with(each.args[0], variable) for each in (new, old)))
        if new.op is old.op and new.op is not None and not new.op.binds:
            alike = self._part_by_part(new.args, old.args)
            if new.op in (ops.EQ, ops.IFF) and not alike.holds(False):
                swapped = self._part_by_part(new.args[::-1], old.args)
                alike = min(alike, swapped, key=lambda answer: answer.standing)
            if alike.holds(True) or new.op is not ops.EQ or {*new.args} & {*old.args}:
                return Contrast(alike, alike)
        return self._rearranged(new, old)

    def _part_by_part(self, new: Sequence[Term], old: Sequence[Term]) -> Reply:
        if len(new) != len(old):
            return Reply(Standing.REFUTED, "they have different numbers of parts")
        return worst(*(self.compare(*pair).equivalent for pair in zip(new, old, strict=True)))

    def _conjunctions(self, new: list[Term], old: list[Term]) -> Contrast:
        more, fewer = [p for p in new if p not in old], [p for p in old if p not in new]
        parts = []
        while more and fewer:
            part = more.pop(0)
            match = max(fewer, key=lambda other: len({*other.args} & {*part.args}))
            fewer.remove(match)
            parts.append(self.compare(part, match))
        for part in more:
            said = Reply(Standing.REFUTED, f"only the new one says {text(part)}")
            parts.append(replace(_SAME, no_tighter=said))
        for part in fewer:
            said = Reply(Standing.REFUTED, f"only the old one says {text(part)}")
            parts.append(replace(_SAME, no_looser=said))
        return _together(parts)

    def _inequalities(self, new: Term, old: Term) -> Contrast:
        (low, high), (old_low, old_high) = sides_in_order(new), sides_in_order(old)
        strict = _is_strict(new), _is_strict(old)
        if low == old_low or (high != old_high and self.equal(low, old_low).holds(False)):
            found = self._upper_bounds(high, old_high, strict)
        elif self.equal(high, old_high).holds(False):
            found = _turned(self._upper_bounds(low, old_low, strict[::-1]))
        else:
            found = self._rearranged(new, old)
        return _turned(found) if _is_cost(new) or _is_cost(old) else found

    def _rearranged(self, new: Term, old: Term) -> Contrast:
        """Terms have crossed the sign. A norm then counts as any number from 0 up."""
        if {new.op, old.op} <= {*ops.ORDERS} and _is_strict(new) == _is_strict(old):
            (low, high), (old_low, old_high) = sides_in_order(new), sides_in_order(old)
            if self.equal(high - low, old_high - old_low).holds(False):
                return _SAME
        names: dict[Term, Term] = {}
        for quantity in dict.fromkeys([*quantities(new), *quantities(old)]):
            taken = [new, old, *self.given]
            names[quantity] = fresh(f"x_{len(names) + 1}", quantity.sort, taken)
        signs = [x >= 0 for quantity, x in names.items() if has(quantity, Trait.NON_NEGATIVE)]
        given, ranges = (
            [part for part in parts if all(v.sort.is_scalar for v in part.free)]
            for parts in (self.given, self.ranges)
        )
        numbers = _Setting(self.judge, (*given, *signs), tuple(ranges))
        first, second = new.xreplace(names), old.xreplace(names)
        found = Contrast(numbers.ask(second, first), numbers.ask(first, second))
        if found.equivalent.holds(True) and numbers.ask(first).standing != Standing.REFUTED:
            reason = (
                "both may always hold, and no side of one was shown to equal a side of the other"
            )
            return Contrast(Reply(Standing.UNKNOWN, reason), Reply(Standing.UNKNOWN, reason))
        legend = "".join(
            f"\n  where {text(x)} is {text(quantity)}" for quantity, x in names.items()
        )
        answers = found.no_looser, found.no_tighter
        return Contrast(*(replace(each, report=each.report + legend) for each in answers))


def _clash(new: StatedBound, old: StatedBound) -> Var | None:
    """A symbol whose name stands for another sort of thing than it did."""
    before = {variable.name: variable for variable in old.variables}
    return next((v for v in new.variables if before.get(v.name, v) not in new.variables), None)


def compare(judge: Asker, new: StatedBound, old: StatedBound) -> Contrast:
    """Where the hypotheses of both hold."""
    new, old = new.written_out(), old.written_out()
    if (variable := _clash(new, old)) is not None:
        return _unrelated(f"its symbols differ: now {text_declaration(variable)}")
    given, ranges = ((*old.given, *new.given), (*old.ranges, *new.ranges))
    setting = _Setting(judge, tuple(dict.fromkeys(given)), tuple(dict.fromkeys(ranges)))
    return setting.compare(new.term, old.term)


def further_hypotheses(
    judge: Asker, bound: StatedBound, other: StatedBound
) -> Iterator[tuple[Term, Reply]]:
    """Each hypothesis that only `bound` states, and whether those of `other` imply it."""
    bound, other = bound.written_out(), other.written_out()
    if _clash(bound, other) is not None:
        return
    arriving = [v for v in bound.variables if v not in (*other.variables, *bound.declared)]
    ranges = dict.fromkeys([*other.ranges, *(part for v in arriving for part in RANGES[v])])
    setting = _Setting(judge, other.given, tuple(ranges))
    known = {*other.hypotheses, *(part for whole in ranges for part in conjuncts(whole))}
    yield from ((h, setting.ask(h)) for h in bound.hypotheses if h not in known)
