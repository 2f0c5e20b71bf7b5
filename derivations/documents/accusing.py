"""Gathering what there is against each step that was not proved."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from ..judge.edits import WEAKENED
from ..syntax.informal import spelled
from ..terms import ops
from .cues import words
from .deciding import repaired
from .doubts import Doubts
from .lines import Line
from .mending_steps import Mended, mend
from .rounds import Rounds
from .shapes import is_quoted
from .stray_indices import stray_index
from .suspicion import Suspicion
from .weighing import Case, Weighed, weigh

_JUSTIFIES = words("since|because|recall|us(?:e|es|ed|ing)|as")
_AROUND = 12  # lines that may say what an index is


def suspicions_of(rounds: Rounds, lines: Sequence[Line]) -> dict[Line, Suspicion]:
    doubts, true = Doubts(rounds.document), _harmless(rounds)
    found, cases = dict[Line, Suspicion](), dict[Line, Case]()
    for line in lines:
        filters = rounds.context.filters(line, true)
        doubt, false = doubts.gravest(line, filters), rounds.first[line].is_false
        if doubt and false and _is_taken_for_granted(line):
            found[line] = Suspicion(doubt, excused=True, outcome=("assumed", doubt.reason))
            continue
        case = rounds.questions.case(line, filters, doubt, doubts.mentions)
        excused = doubts.excuses(line) or (line.inline and doubt is not None)
        explained = _named_near(rounds, line) | doubts.mentions.singled_out(line)
        found[line] = Suspicion(
            doubt,
            line.term.op is ops.EQ,
            line.alone,
            case.unknown,
            excused,
            stray_index(line, explained),
            rounds.last[line].is_false and not line.inline,
        )
        if not case.unknown and (false or not doubt):
            cases[line] = case
    for line, result in rounds.workers.run({x: partial(weigh, case) for x, case in cases.items()}):
        weighed = result if isinstance(result, Weighed) else Weighed(result, cases[line].doubt)
        found[line].note(weighed, rounds.first[line].verdict)
    _seek_repairs(rounds, found)
    return found


def slips_of(rounds: Rounds, lines: Iterable[Line]) -> dict[Line, Mended]:
    tasks: dict[Line, partial[Any]] = {}
    for line in lines:
        last = rounds.last[line]
        asked = last if last.is_false or last.is_untested else rounds.first[line]
        tasks[line] = partial(mend, asked.statement, asked.verdict.counterexample)
    return {line: x for line, x in rounds.workers.run(tasks) if isinstance(x, Mended)}


def _seek_repairs(rounds: Rounds, found: dict[Line, Suspicion]) -> None:
    doubtful = (
        line
        for line, suspicion in found.items()
        if not suspicion.excused and (suspicion.is_false or not rounds.last[line].seems_true)
    )
    for line, mended in slips_of(rounds, doubtful).items():
        found[line].mended = mended
    if not rounds.document.conventions.costs:
        mistakes = (line for line, suspicion in found.items() if suspicion.is_mistake)
        tasks = {line: partial(repaired, rounds.first[line].statement) for line in mistakes}
        for line, verdict in rounds.workers.run(tasks):
            # Turning = into ≤ mends a lost discount too, but is not what the author meant.
            weakens = verdict.repair and verdict.repair.change == WEAKENED
            if verdict.repair and not (weakens and found[line].mended.slip == "arithmetic"):
                found[line].mended = Mended(verdict, "other")


def _harmless(rounds: Rounds) -> set[int]:
    """The lines that a counterexample need not be made to meet."""
    # A claim that no instance broke excludes none, and would only hinder the search.
    true = {line for line, first in rounds.first.items() if first.seems_true}
    true.update(x for x, first in rounds.first.items() if first.verdict.verdict == "proved")
    # A hypothesis binds the counterexample even so, unless it is proved from nothing else.
    outright = {line for line in rounds.proved if not rounds.rests_on(line)}
    return {line.number for line in true if not line.assumed or line in outright}


def _is_taken_for_granted(line: Line) -> bool:
    """Whether a relation that is not always true is best read as a hypothesis."""
    justifies = _JUSTIFIES.search(line.setting.before)
    aside = line.setting.cue != "concluded" or bool(justifies)
    return line.inline and aside and not is_quoted(line)


def _named_near(rounds: Rounds, line: Line) -> set[str]:
    """The left sides of the equations around it."""
    around = rounds.document.lines[max(0, line.number - _AROUND) : line.number + _AROUND]
    return {
        spelled(x.sides[0]) for x in around if x.sides and x.relation and "=" in x.relation.sign
    }
