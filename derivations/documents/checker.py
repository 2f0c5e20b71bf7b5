"""Checking a document: each step is judged in rounds, and each round uses all cores."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ..api.proving import SEARCH_SHARE
from ..judge.decision import warm_up
from ..judge.explanation import formula
from ..runtime.options import TIMEOUT, Progress, check_options
from ..runtime.workers import Done, Job, shared_pool
from ..syntax import Notation
from ..syntax.notation_file import load_notation
from ..terms import ops
from ..verdicts.verdict import Printed, Verdict
from .context import Context
from .cues import words
from .deciding import prove_all, repaired
from .doubts import Doubts
from .equivalences import Pair, both_ways, links
from .findings import Finding, Outcome, Report
from .lines import Doubt, Line
from .meanings import Meanings
from .questions import Question, Questions
from .reading import read_document
from .shapes import is_quoted
from .source.pieces import Notice, Piece
from .source.splitting import relations, split_file
from .weighing import Weighed, weigh

_JUSTIFIES = words("since|because|recall|us(?:e|es|ed|ing)|as")


def check(
    file: str | os.PathLike[str],
    *,
    macros: Iterable[str | os.PathLike[str]] = (),
    notation: str | os.PathLike[str] | None = None,
    seed: int = 0,
    timeout: float = TIMEOUT,
    progress: Progress | None = None,
) -> Report:
    """Check every step of a `.tex`, `.md` or `.qmd` file, which is only read.

    `macros` names files of macros, and `notation` a notation file.
    """
    check_options(seed, timeout)
    own = load_notation(notation)
    pieces = split_file(file, [*own.macros, *macros])
    checker = _Checker(
        pieces, own.notation, own.given, seed, timeout, progress or (lambda *_: None)
    )
    findings = checker.findings()
    crashes = [Notice(why, line.place) for line, why in checker.crashed.items()]
    return Report(os.fspath(file), findings, checker.document.notices, pieces, crashes)


def _is_taken_for_granted(line: Line) -> bool:
    """Whether a relation that is not always true is best read as a hypothesis."""
    justifies = _JUSTIFIES.search(line.setting.before)
    aside = line.setting.cue != "concluded" or bool(justifies)
    return line.inline and aside and not is_quoted(line)


class _Checker:
    def __init__(
        self,
        pieces: Sequence[Piece],
        notation: Notation,
        given: Sequence[str],
        seed: int,
        timeout: float,
        progress: Progress,
    ) -> None:
        self.document = read_document(pieces, notation, given)
        self.lines, self.context = self.document.lines, Context(self.document)
        self.questions = Questions(self.document)
        self.seed, self.timeout, self.progress = seed, timeout, progress
        claims = [line for line in self.lines if line.readings and line.role != "definition"]
        self.steps = [line for line in claims if not line.departure]
        self.found: dict[Line, Finding] = {}
        self.asked: dict[Line, list[Question]] = {}
        self.attempts: dict[Line, Verdict] = {}
        self.rests: dict[Line, list[Line]] = {}
        self.crashed: dict[Line, str] = {}
        self.cut_short: set[Line] = set()

    def findings(self) -> list[Finding]:
        self.progress(0, len(self.steps))
        self.prove(self.steps, self.context.hypotheses)
        first, questions = dict(self.attempts), dict(self.asked)
        meanings = Meanings(self.document, first)
        true = {line.number for line in self.found}
        rest = [
            line for line in self.steps if line not in self.found and line.role in ("claim", "goal")
        ]
        rest = [line for line in rest if meanings.changed(line) is None]
        hard = {line for line in rest if first[line].verdict == "open"}
        self.prove(rest, lambda x: self.context.premises(x, true, hard=x in hard), again=True)
        self.condemn([line for line in rest if line not in self.found], first, true)
        self.repair(questions)
        self.compare_conditions()
        for line in self.lines:
            self.found[line] = self.final(line, meanings)
        for line in self.cut_short:
            if self.found[line].verdict not in ("proved", "follows", "refuted"):
                self.found[line] = replace(self.found[line], timed_out=True)
        self.progress(len(self.steps), len(self.steps))
        shown = [line for line in self.lines if line.relation or line.role == "unreadable"]
        order = {id(r): at for at, r in enumerate(relations(self.document.pieces))}
        position = 0
        places = {line: (position := order.get(id(line.relation), position)) for line in shown}
        return [self.found[line] for line in sorted(shown, key=places.__getitem__)]

    def run(self, tasks: dict[Line, Callable[..., Any]]) -> Iterator[tuple[Line, Any]]:
        """Each task's result, or an open verdict if it overran or crashed."""
        jobs = (
            Job(partial(task, self.seed, self.timeout), self.timeout, warm_up)
            for task in tasks.values()
        )
        for line, outcome in zip(tasks, shared_pool().map(jobs), strict=True):
            if isinstance(outcome, Done):
                result = outcome.value
            else:
                result = Verdict("open", message=outcome.message, timed_out=outcome.cause == "time")
                if not result.timed_out:
                    self.crashed[line] = f"this step was not checked: {outcome.message}"
            # A search that runs out of its share of the time ends with what it has.
            late = isinstance(outcome, Done) and outcome.seconds >= SEARCH_SHARE * self.timeout
            if late or (result if isinstance(result, Verdict) else result.verdict).timed_out:
                self.cut_short.add(line)
            yield line, result
            # A step is half done once it has been tried.
            self.progress((len(self.attempts) + len(self.found)) // 2, len(self.steps))

    def prove(
        self, lines: list[Line], premises: Callable[[Line], list[Line]], again: bool = False
    ) -> None:
        tasks: dict[Line, Callable[..., Any]] = {}
        for line in lines:
            example = self.attempts[line].counterexample if again else None
            at_edge = example is not None and example.undefined is not None
            questions = [
                self.questions.question(line, reading, premises(line), defined=at_edge)
                for reading in sorted(line.readings, key=lambda reading: reading.remote)
            ]
            if questions != self.asked.get(line):
                self.asked[line] = questions
                statements = [question.statement for question in questions]
                costs_too = self.document.habits.costs_unclear
                tasks[line] = partial(prove_all, statements, len(line.sensible), costs_too)
        for line, verdict in self.run(tasks):
            self.attempts[line] = verdict
            if verdict.verdict == "proved":
                self.found[line] = self.proved(line, verdict)

    def proved(self, line: Line, verdict: Verdict) -> Finding:
        question = self.asked[line][0]
        sources = {question.sources[at] for at in verdict.used} | {*question.written_out}
        used = [self.lines[at] for at in sorted(at for at in sources if at is not None)]
        finding = self.finding(line, "follows" if used else "proved", verdict.message, verdict)
        self.rests[line] = used
        return replace(finding, rests_on=tuple(other.place for other in used))

    def condemn(self, lines: list[Line], first: dict[Line, Verdict], true: set[int]) -> None:
        doubts, tasks = Doubts(self.document), dict[Line, Callable[..., Any]]()
        reasons: dict[Line, Doubt | None] = {}
        # A claim that no instance broke excludes none, and would only hinder the search.
        unbroken = [o for o, a in first.items() if a.verdict == "open" and a.tried]
        true = true | {other.number for other in unbroken}
        # A hypothesis binds the counterexample even so, unless it is proved from nothing else.
        outright = {other for other, found in self.found.items() if found.verdict == "proved"}
        true -= {other.number for other in self.steps if other.assumed and other not in outright}
        for line in lines:
            filters = self.context.filters(line, true)
            doubt = reasons[line] = doubts.gravest(line, filters)
            false = first[line].verdict == "refuted"
            if doubt and false and _is_taken_for_granted(line):
                self.found[line] = self.finding(line, "assumed", doubt.reason)
            elif false or doubt is None:
                tasks[line] = partial(
                    weigh, self.questions.case(line, filters, doubt, doubts.mentions)
                )
        for line, result in self.run(tasks):
            weighed = result if isinstance(result, Weighed) else Weighed(result, reasons[line])
            verdict, doubt, alone = *weighed, first[line]
            example = alone.counterexample
            if verdict.verdict == "refuted":
                self.found[line] = self.accused(line, doubt, verdict)
            elif verdict.message:  # the search overran or failed
                self.found[line] = self.finding(line, "open", verdict.message, verdict)
            elif verdict.counterexample is not None:
                message = "it can be read in more than one way, and not every reading is false"
                self.found[line] = self.finding(line, "ambiguous", message)
            elif example is not None and example.undefined is None and not verdict.tried:
                doubt = doubt or Doubt("no counterexample was found that meets the lines around it")
                self.found[line] = self.accused(line, doubt, alone)
            elif example is not None:
                message = "it is false at most in cases that the text around it seems to exclude"
                self.found[line] = self.finding(line, "open", message, verdict)

    def accused(self, line: Line, doubt: Doubt | None, verdict: Verdict) -> Finding:
        if doubt is None:
            return self.finding(line, "refuted", "", verdict)
        outcome: Outcome = "open" if doubt.condition else "needs-given"
        finding = self.finding(line, outcome, doubt.reason, verdict)
        return replace(finding, given=doubt.given or line.text.replace(":=", "="))

    def repair(self, questions: dict[Line, list[Question]]) -> None:
        wrong = [line for line, found in self.found.items() if found.verdict == "refuted"]
        tasks: dict[Line, Callable[..., Any]] = {
            line: partial(repaired, questions[line][0].statement)
            for line in wrong
            if not self.document.habits.costs
        }
        for line, verdict in self.run(tasks):
            found = self.found[line]
            assert found.evidence is not None
            self.found[line] = replace(
                found, evidence=replace(found.evidence, repair=verdict.repair)
            )

    def compare_conditions(self) -> None:
        pairs, tasks = links(self.lines), dict[Line, Callable[..., Any]]()
        rivals = {*pairs, *(link.earlier for link in pairs.values())}
        for line, (other, said, required) in pairs.items():
            earlier, later = (
                self.questions.condition(x, self.context.ranges(x, rivals)) for x in (other, line)
            )
            tasks[line] = partial(both_ways, Pair(earlier, later, said, required))
        for line, verdict in self.run(tasks):
            place = pairs[line].earlier.place
            other_line = f"line {place.line}"
            if verdict.verdict == "refuted":
                message = f"this condition {verdict.message.format(other_line)}"
                self.found[line] = self.finding(line, "refuted", message, verdict)
            elif verdict.verdict == "proved":
                found = self.finding(line, "follows", "to which it is equivalent", verdict)
                self.found[line] = replace(found, rests_on=(place,))
                self.rests[line] = []
            elif line in self.found and self.found[line].verdict == "follows":
                message = f"it may not be equivalent to {other_line}"
                self.found[line] = self.finding(line, "open", message)

    def final(self, line: Line, meanings: Meanings) -> Finding:
        found, attempt = self.found.get(line), self.attempts.get(line)
        if line.role in ("unreadable", "skipped"):
            return self.finding(line, line.role, line.message)
        if line.role == "marked-false":
            message = "it is marked false, and yet it is proved" if found else line.message
            return self.finding(line, line.role, message, attempt)
        if line.departure and not line.assumed:
            message = f'the text ("{line.departure}") gives its notation another meaning'
            return self.finding(line, "open", message)
        if (changed := meanings.changed(line)) is line:
            return self.finding(line, "assumed", f"it gives {line.introduces} a meaning of its own")
        if changed is not None and not line.assumed:
            message = f"line {changed.place.line} gives {changed.introduces} a meaning of its own"
            return self.finding(line, "unreadable", message)
        if found and found.verdict == "follows":
            for other in self.rests[line]:
                if other in self.found and self.is_suspect(other):
                    doubtful = f"line {other.place.line}"
                    if not line.alone:
                        message = f"it follows only from {doubtful}, which is not established"
                        return self.finding(line, "open", message)
                    if self.found[other].verdict == "refuted":
                        found = replace(found, message=f"but {doubtful} is refuted")
        if found and changed is None:
            return found
        if line.assumed or attempt is None:
            return self.finding(line, "assumed", f"it is read as a {line.role}")
        if attempt.verdict == "ambiguous":
            return self.finding(line, "ambiguous", attempt.message, attempt)
        if (
            attempt.verdict == "vacuous"
            and line.givens.facts
            and set(self.asked[line][0].sources) <= {None}
        ):
            return self.finding(line, "vacuous", attempt.message)
        unsettled = attempt if attempt.verdict == "open" else None
        return self.finding(
            line, "open", unsettled.message if unsettled else "no proof was found", unsettled
        )

    def is_suspect(self, line: Line) -> bool:
        """A lone display for which the text very likely supplies a reason is not."""
        found = self.found[line]
        supplied = line.alone and line.role == "claim" and bool(found.given)
        return found.verdict in ("refuted", "needs-given", "ambiguous") or (
            found.verdict == "open" and not supplied
        )

    @staticmethod
    def finding(
        line: Line, verdict: Outcome, message: str, evidence: Verdict | None = None
    ) -> Finding:
        written = line.relation.text if line.relation else line.text
        understood = line.readings and line.term.op is not ops.TRUE
        reading = formula(line.term) if understood else Printed(written, written)
        return Finding(line.place, verdict, reading, message, evidence, relation=line.relation)
