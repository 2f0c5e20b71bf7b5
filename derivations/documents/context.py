"""What a step may rest on, and what a counterexample to it has to meet."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable

from ..terms import INTEGER, REAL, Term, Var, ops
from ..terms.standard import RANGES, epsilon
from .definitions import defined_by
from .lines import DETERMINED, MODEL, Line, tolerances
from .reading import Document

_RECENT = 8  # earlier steps that a proof may use
_MOST = 16  # hypotheses, or earlier steps, that a counterexample is made to meet
_NEAR = 200  # lines within which those are looked for, apart from the lasting ones


def _subjects(fact: Term) -> frozenset[Var]:
    """What it is about. A counter or a state is in too many formulas to tie two together."""
    symbols = fact.free - MODEL
    return frozenset(v for v in symbols if not (v.sort.is_index or v.sort == INTEGER)) or symbols


def _relevant(line: Line, candidates: Iterable[Line], most: int) -> list[Line]:
    """Those that share a symbol with the step, or with one that does; the latest, if too many."""
    wanted = set(line.term.free - MODEL)
    waiting = list({other.strongest: other for other in candidates}.values())[::-1]
    chosen: list[Line] = []
    while True:
        before = len(chosen)
        for other in waiting:
            assert other.fact is not None
            own = {other.defines} if other.defines else _subjects(other.fact)
            room = other.role == "definition" or len(chosen) < most
            if other not in chosen and room and (own & wanted or not own):
                chosen.append(other)
                wanted |= other.fact.free - MODEL
        if len(chosen) == before:
            return sorted(chosen, key=lambda other: other.number)


def _useful(line: Line, premises: list[Line]) -> list[Line]:
    """Without those that have an array or a function to themselves, which can be made to fit."""
    free = {other: (other.term if other.fact is None else other.fact).free for other in premises}
    counts = Counter(v for symbols in (line.term.free, *free.values()) for v in symbols)
    counts.update(v for fact in line.givens.facts for v in fact.free)

    def is_idle(other: Line) -> bool:
        private = {v for v in free[other] - DETERMINED if counts[v] == 1} - {*other.ranges}
        return other.meaning is None and any(
            v.sort.is_function and v not in RANGES for v in private
        )

    kept = [other for other in premises if not is_idle(other)]
    return kept if kept == premises else _useful(line, _relevant(line, kept, len(kept)))


def _is_past_case(other: Line, line: Line) -> bool:
    """As "for k = 0" is, once the text has moved on."""
    term = other.term
    pins = (
        other.inline
        and term.op is ops.EQ
        and term.args[0].sort == INTEGER
        and not term.args[1].free
    )
    return pins and not other.spot.stating and line.setting.sentence > other.setting.sentence + 1


def _may_last(other: Line, line: Line) -> bool:
    withdrawn = other.dropped <= line.number or other.setting.denied or other.restricted
    return not (withdrawn or other.brief or other.setting.cue == "wanted")


def _unfolds(line: Line) -> bool:
    """Whether it opens its chain by saying what a symbol is, as `V(s) = E[G_t | s_t = s]` does."""
    return line.chain == line.number and defined_by(line.term) is not None


def _binding(line: Line, filters: list[Line]) -> list[Line]:
    """Without the bounds by a tolerance that the step lacks, as a large one would meet them."""
    pinned = line.term.free.union(
        *(
            other.term.free - tolerances(other)
            for other in filters
            if not any(other.term == (v > 0) for v in other.term.free if v.sort == REAL)
        ),
        *(fact.free for fact in line.givens.facts),
    )
    return [other for other in filters if not tolerances(other) & ({epsilon} - pinned)]


class Context:
    def __init__(self, document: Document) -> None:
        self.lines = document.lines
        self.truths: set[Line] = set()  # hypotheses that are proved outright, and so add nothing
        self._lasting = [line.number for line in self.lines if line.lasting]

    def _earlier(self, line: Line) -> list[Line]:
        first = max(0, line.number - _NEAR)
        older = self._lasting[: bisect_left(self._lasting, first)]
        return [
            other
            for other in [*(self.lines[at] for at in older), *self.lines[first : line.number]]
            if other.fact is not None and other.fact.op is not ops.TRUE and other.ends > line.number
        ]

    @staticmethod
    def _in_force(other: Line, line: Line) -> bool:
        denied = other.setting.denied and other.meaning is None
        if other.dropped <= line.number or denied or other.restricted:
            return False
        if other.brief:
            return other.setting.paragraph == line.setting.paragraph
        within = other.spot.section == line.spot.section
        return other.lasting or (within and other.spot.block in (0, line.spot.block))

    def hypotheses(self, line: Line) -> list[Line]:
        """The definitions and hypotheses in force."""
        assumed = [
            other for other in self._earlier(line) if other.assumed and other not in self.truths
        ]
        found = [o for o in assumed if self._in_force(o, line) and not _is_past_case(o, line)]
        # Where nothing in force says what ε bounds, it bounds what it did before.
        for tolerance in line.term.free:
            bounds = [other for other in assumed if tolerance in tolerances(other)]
            if bounds and not {*bounds} & {*found} and _may_last(bounds[-1], line):
                found.append(bounds[-1])
        return _relevant(line, sorted({*found}, key=lambda other: other.number), _MOST)

    def premises(self, line: Line, true: Collection[int], *, hard: bool = False) -> list[Line]:
        """Those, and the last few steps. `true` holds the numbers of the lines that are proved.

        They add nothing to the hypotheses, but may shorten the way to a `hard` step.
        """
        steps = [
            other
            for other in self._earlier(line)
            if not other.assumed
            and other.spot.section == line.spot.section
            and (other.role == "goal" or self._in_force(other, line))
            and not self._is_own(other, line)
            and other.term != line.term
            and (
                other.number in true
                or ((other.chain != line.chain or _unfolds(other)) and not other.spot.stating)
            )
            and (other.number not in true or hard or line.chain == line.number)
            and other.relation is not None
            and other.relation.certain
            and not other.readings[1:]
        ]
        kept = [other for other in steps[-_RECENT:] if not self._outlives(other, line)]
        return _useful(line, _relevant(line, [*self.hypotheses(line), *kept], _MOST + _RECENT))

    def _outlives(self, step: Line, line: Line) -> bool:
        """Whether the step was made under a supposition that has ended by this line."""
        return any(
            other.role == "hypothesis"
            and (other.dropped <= line.number or (other.brief and not self._in_force(other, line)))
            for other in self.hypotheses(step)
        )

    @staticmethod
    def _is_own(other: Line, line: Line) -> bool:
        """Whether the other line is what this one helps to prove."""
        return other.role == "goal" and other.spot.block == line.spot.block

    def filters(self, line: Line, true: Collection[int]) -> list[Line]:
        """Everything unproved around the step that may have been meant to hold."""
        if not line.term.free and line.term.op is ops.EQ and not line.alone:
            return []
        later = [
            other
            for other in self.lines[line.number + 1 : line.number + 20]
            if other.fact is not None
            and (other.inline or (other.alone and other.role == "hypothesis"))
            and other.setting.paragraph == line.setting.paragraph
            and (
                other.setting.cue != "concluded" or other.setting.sentence == line.setting.sentence
            )
        ]
        found = []
        for other in [*self._earlier(line), *later]:
            within = other.spot.section == line.spot.section
            if other.assumed:
                stale = other.brief and other.term.free.isdisjoint(MODEL) and other not in later
                counts = within or other.lasting or line.spot.far or not other.spot.block
                counts &= not stale or self._in_force(other, line)
            else:
                counts = within and other.chain != line.chain and not self._is_own(other, line)
                # The links of a chain in another block are that block's own business.
                sums_up = line.alone and line.spot.block in (0, other.spot.block + 1)
                counts &= other.spot.block in (0, line.spot.block) or other.alone or sums_up
            if counts and (other.role == "definition" or other.number not in true):
                found.append(other)
        return _binding(line, _relevant(line, found, _MOST))

    def ranges(self, line: Line, rivals: Collection[Line]) -> list[Line]:
        """What is supposed of the numbers in a condition, other than by the rival conditions."""
        around = (o for o in self.filters(line, ()) if o.assumed and len(o.term.free) <= 2)
        found = {*self.hypotheses(line), *around} - {*rivals}
        numeric = (o for o in found if o.defines or all(v.sort.is_scalar for v in o.term.free))
        return sorted(numeric, key=lambda other: other.number)
