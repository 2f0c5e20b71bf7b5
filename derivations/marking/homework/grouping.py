"""Putting equivalent answers together, so that a common mistake is read once.

To compare all pairs would take quadratic time. So each answer is evaluated at one point, and is
compared only with the first that has the same value there. Grouping never changes a mark.
"""

import math
import operator
import zlib
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from ...api.proving import prepare
from ...runtime.options import Progress
from ...runtime.workers import Done, Job, shared_pool
from .assignment import Problem
from .judging import compared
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


def _at_one_point(term: "Term") -> float:
    """Whatever is no arithmetic, such as a symbol or a norm, gets a value from its name."""
    from ...syntax import latex
    from ...terms import Num, ops
    from ...terms.analysis import EULER, LOG_BASE

    functions: dict[Any, Callable[..., float]] = {
        ops.ADD: operator.add, ops.SUB: operator.sub, ops.MUL: operator.mul,
        ops.DIV: operator.truediv, ops.NEG: operator.neg, ops.POW: math.pow, ops.SQRT: math.sqrt,
        ops.EXP: math.exp, ops.LOG: math.log, ops.CEIL: float, EULER: lambda: math.e,
        LOG_BASE: lambda base, x: math.log(x, base),
    }  # fmt: skip
    if isinstance(term, Num):
        return float(term.value)
    if term.op in functions:
        return functions[term.op](*map(_at_one_point, term.args))
    return 0.1 + 0.8 * zlib.crc32(latex(term).encode()) / 2**32


def _sketch(problem: Problem, reading: str) -> _Sketch:
    from ...syntax import latex
    from ...terms import BOOL, SortError
    from ..answers.answer_forms import read_key

    with suppress(ArithmeticError, ValueError, SortError):  # as for an order of growth, or log(0)
        key = read_key(problem.answer, problem.given)
        term, relation = key.scope.read(reading), key.relation
        if term.sort != BOOL:
            whole = term if relation is None else relation.with_args((relation.args[0], term))
            return _Sketch(latex(whole), f"{_at_one_point(term):.9g}")
        if relation is not None and relation.args[0] in term.args:
            bound = term.args[term.args[0] == relation.args[0]]
            return _Sketch(reading, f"{_at_one_point(bound):.9g}")
    return _Sketch(reading)


def _agree(first: str, second: str, given: Sequence[str], seed: int, timeout: float) -> bool:
    return compared(first, second, given, seed, timeout).verdict == "equivalent"


def _standing(mark: Award) -> Hashable:
    """What the members of a group have in common."""
    return mark.problem.id, mark.verdict, mark.points, mark.reason, mark.ruling


def _alike(marks: Sequence[Award]) -> list[Group]:
    """Those that are right, and those that were read as the same formula."""
    groups: dict[Hashable, Group] = {}
    for mark in marks:
        reading = mark.finding.reading if mark.verdict != "undecided" else None
        text = " ".join(mark.answer.text.split())
        likeness = None if mark.verdict == "equivalent" else reading or text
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
        task = partial(_agree, first, second, pair[0].first.problem.given, seed, timeout)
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
