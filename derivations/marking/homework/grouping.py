"""Putting equivalent answers together, so that a common mistake is read once.

To compare all pairs would take quadratic time. So each answer is evaluated at one point, and is
compared only with the first that has the same value there. Grouping never changes a mark.
"""

import zlib
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ...api.search_jobs import prepare
from ...runtime.options import Progress
from ...runtime.workers import Done, Job, shared_pool
from .assignment import Problem
from .judging import compared, lettered
from .points import Award, Marking

if TYPE_CHECKING:
    from ...terms import Term

_RIVALS = 3  # the commonest answers, with which one that has no value is compared


@dataclass(eq=False)
class Group:
    marks: list[Award]

    @property
    def first(self) -> Award:
        return self.marks[0]

    @property
    def size(self) -> int:
        return sum(len(mark.students) for mark in self.marks)

    @property
    def reading(self) -> str:
        return self.first.finding.reading.latex if self.first.finding.reading else ""


class _Sketch(NamedTuple):
    latex: str  # of the answer in full: a bare bound becomes the inequality that it stands for
    value: str = ""  # of the expression or the bound; empty if there is none


def _at_one_point(term: "Term") -> str:
    """Whatever is no arithmetic, such as a symbol or a norm, gets a value from its name."""
    from ...evidence import Unknown, evaluate
    from ...syntax import latex
    from ...terms import Num, analysis, ops
    from ...terms.plain import ARITHMETIC

    smooth = (*ARITHMETIC, ops.POW, ops.SQRT, ops.EXP, ops.LOG, analysis.EULER, analysis.LOG_BASE)

    def in_numbers(part: "Term") -> "Term":
        if part.op is ops.CEIL:
            return in_numbers(part.args[0])
        if isinstance(part, Num) or part.op in smooth:
            return part.with_args(tuple(map(in_numbers, part.args)))
        return Num(Fraction(2**29 + zlib.crc32(latex(part).encode()), 5 * 2**30))

    value = evaluate(in_numbers(term))
    return "" if isinstance(value, Unknown) else f"{float(value):.9g}"


def _sketch(problem: Problem, reading: str) -> _Sketch:
    from ...syntax import latex
    from ...terms import BOOL, SortError
    from ..answers.answer_forms import read_key

    # An order of growth, for one, is no term.
    with lettered(problem), suppress(ArithmeticError, ValueError, SortError):
        key = read_key(problem.answer, problem.premises)
        term, relation = key.scope.read(reading), key.relation
        if term.sort != BOOL:
            whole = term if relation is None else relation.with_args((relation.args[0], term))
            return _Sketch(latex(whole), _at_one_point(term))
        if relation is not None and relation.args[0] in term.args:
            bound = term.args[term.args[0] == relation.args[0]]
            return _Sketch(reading, _at_one_point(bound))
    return _Sketch(reading)


def _agree(first: str, second: str, problem: Problem, seed: int, timeout: float) -> bool:
    return compared(first, second, problem, seed, timeout).verdict == "equivalent"


def _standing(mark: Award) -> Hashable:
    """What the members of a group have in common."""
    return mark.problem.id, mark.verdict, mark.points, mark.reason, mark.ruling


def _alike(marks: Sequence[Award]) -> list[Group]:
    """Those that are right, and those that were read as the same formula."""
    groups: dict[Hashable, Group] = {}
    for mark in marks:
        reading = mark.finding.reading if mark.verdict != "undecided" else None
        text = " ".join(mark.answer.text.split())
        likeness = None if mark.verdict in ("equivalent", "complete") else reading or text
        groups.setdefault((_standing(mark), likeness), Group([])).marks.append(mark)
    return sorted(groups.values(), key=lambda group: -group.size)


def _sketches(groups: Sequence[Group], timeout: float) -> dict[Group, _Sketch]:
    jobs = (Job(partial(_sketch, g.first.problem, g.reading), timeout, prepare) for g in groups)
    outcomes = zip(groups, shared_pool().map(jobs), strict=True)
    return {group: each.value for group, each in outcomes if isinstance(each, Done)}


def _likely_pairs(sketches: dict[Group, _Sketch]) -> list[tuple[Group, Group]]:
    """Each group with the larger ones that it may belong to."""
    by_value: dict[Hashable, Group] = {}
    leaders: dict[Hashable, list[Group]] = {}
    pairs = []
    for group, sketch in sorted(sketches.items(), key=lambda item: not item[1].value):
        standing = _standing(group.first)
        rivals = leaders.setdefault(standing, [])
        leader = by_value.setdefault((standing, sketch.value), group) if sketch.value else group
        if leader is not group:
            pairs.append((leader, group))
            continue
        if not sketch.value:
            pairs += [(rival, group) for rival in rivals[:_RIVALS]]
        rivals.append(group)
    return pairs


def grouped(
    marking: Marking, seed: int, timeout: float, progress: Progress | None = None
) -> list[Group]:
    """The largest groups first."""
    groups = _alike(marking.marks)
    mistakes = [g for g in groups if g.first.verdict in ("different", "stronger", "weaker")]
    sketches = _sketches(mistakes, timeout)
    pairs = _likely_pairs(sketches)

    def job(pair: tuple[Group, Group]) -> Job[bool]:
        first, second = (sketches[group].latex for group in pair)
        task = partial(_agree, first, second, pair[0].first.problem, seed, timeout)
        return Job(task, timeout, prepare)

    homes: dict[Group, Group] = {}
    outcomes = zip(pairs, shared_pool().map(map(job, pairs)), strict=True)
    for done, ((leader, group), outcome) in enumerate(outcomes, start=1):
        if isinstance(outcome, Done) and outcome.value:
            homes.setdefault(group, homes.get(leader, leader))
        if progress:
            progress(done, len(pairs))
    for group, home in homes.items():
        home.marks += group.marks
    return sorted((group for group in groups if group not in homes), key=lambda g: -g.size)
