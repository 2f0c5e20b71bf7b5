"""Checking a document: each step is judged in rounds, and each round uses all cores."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from ..runtime.options import TIMEOUT, Progress, check_options
from ..syntax.informal import spelled
from ..syntax.notation_file import load_notation
from ..terms import Statement, mdp
from ..terms.binding import sort_variables
from ..verdicts.verdict import Verdict
from .cache import Cache
from .context import Context
from .conventions import SIGNS
from .cues import words
from .deciding import prove_all, repaired, where_defined
from .definitions import defined_by
from .doubts import Doubts
from .equivalences import Pair, both_ways, links
from .findings import Finding, Outcome, Report
from .lines import DETERMINED, Line
from .meanings import gives_own_meaning, is_changed_by
from .mending_steps import Mended, mend
from .questions import Question, Questions
from .reading import Document, read_document
from .roles import is_by_chance
from .shapes import is_quoted
from .slips import stray_index
from .source.pieces import Notice
from .source.splitting import split_file
from .suspicion import Suspicion
from .symbol_table import shown
from .weighing import Case, Weighed, weigh
from .workers import Workers

_LAST_STEPS = 1_500
_AROUND = 12  # lines that may say what an index is
_FINITE = "it is proved on finite spaces"
_NEAR_USUAL = "this is one slip away from the usual definition"
_JUSTIFIES = words("since|because|recall|us(?:e|es|ed|ing)|as")


def check(
    file: str | os.PathLike[str],
    *,
    macros: Iterable[str | os.PathLike[str]] = (),
    notation: str | os.PathLike[str] | None = None,
    seed: int = 0,
    timeout: float = TIMEOUT,
    cache: bool = True,
    progress: Progress | None = None,
) -> Report:
    """Check every step of a document, which is only read.

    `macros` names files of macros, and `notation` a notation file. With `cache`, a step that was
    judged before under the same premises is not judged again.
    """
    check_options(seed, timeout)
    own = load_notation(notation)
    pieces = split_file(file, [*own.macros, *macros])
    workers = Workers(seed, timeout, Cache(cache))
    checker = _Checker(read_document(pieces, own.notation, own.given), workers, progress)
    findings = checker.findings()
    crashes = [Notice(why, line.place) for line, why in workers.crashed.items()]
    return Report(os.fspath(file), findings, checker.document.notices, pieces, crashes)


def _is_taken_for_granted(line: Line) -> bool:
    """Whether a relation that is not always true is best read as a hypothesis."""
    justifies = _JUSTIFIES.search(line.setting.before)
    aside = line.setting.cue != "concluded" or bool(justifies)
    return line.inline and aside and not is_quoted(line)


def _may_follow(statement: Statement, line: Line) -> bool:
    """An equation does not, if nothing is given of an unknown that it has on one side only."""
    left, right = (
        side.free for side in (*statement.claim.args, statement.claim, statement.claim)[:2]
    )
    spoken = frozenset().union(
        *(fact.free for fact in statement.given if fact not in where_defined(statement.claim))
    )
    return not ((left ^ right) & line.readings[0].unknowns - spoken - {*line.ranges})


class _Checker:
    def __init__(self, document: Document, workers: Workers, progress: Progress | None) -> None:
        self.document, self.workers, self.progress = document, workers, progress
        self.lines, self.context = document.lines, Context(document)
        self.questions = Questions(document)
        self.steps = [line for line in self.lines if line.readings and line.role != "definition"]
        self.found: dict[Line, Finding] = {}
        self.asked: dict[Line, list[Question]] = {}
        self.attempts: dict[Line, Verdict] = {}
        self.rests: dict[Line, list[Line]] = {}
        self.slips: dict[Line, Mended] = {}
        self.own: list[Line] = []  # the lines that give standard symbols other meanings

    def findings(self) -> list[Finding]:
        self.prove(self.steps, self.context.hypotheses, alone=True)
        self.context.truths = {
            x for x in self.found if x.assumed and x.term.free <= DETERMINED | {mdp.pi}
        }
        # What no instance breaks is true without any hypothesis, which would only hinder its proof.
        rest = [
            x
            for x in self.steps
            if x not in self.found
            and not (self.attempts[x].verdict == "open" and self.attempts[x].tried)
        ]
        # A line with unknowns is never refuted, so it goes straight to the round with all premises.
        rest = [x for x in rest if not (x.inline if x.assumed else x.readings[0].unknowns)]
        self.prove(rest, self.context.hypotheses)
        first, questions = dict(self.attempts), dict(self.asked)
        named = self.document.conventions.usage.named
        self.own = [x for x in self.steps if gives_own_meaning(x, first.get(x), named)]
        true = {line.number for line in self.found}
        rest = [x for x in self.steps if x not in self.found and x.role in ("claim", "goal")]
        rest = [line for line in rest if self.changed(line) is None]
        hard = {line for line in rest if first[line].verdict == "open" and first[line].tried}
        self.prove(
            rest,
            lambda line: self.context.premises(line, true, hard=line in hard),
            steps=_LAST_STEPS,
        )
        unproved = [line for line in rest if line not in self.found]
        self.condemn(unproved, first, true, questions)
        self.compare_conditions()
        for line in self.lines:
            self.found[line] = self.final(line)
        for line in self.workers.cut_short:
            if self.found[line].verdict not in ("proved", "follows", "refuted"):
                self.found[line] = replace(self.found[line], timed_out=True)
        if self.progress:
            self.progress(len(self.steps), len(self.steps))
        return [self.found[line] for line in self.document.in_order()]

    def changed(self, line: Line) -> Line | None:
        """The line that has given a symbol in this one another meaning."""
        return next((other for other in self.own if is_changed_by(line, other)), None)

    def run(self, tasks: dict[Line, partial[Any]]) -> Iterator[tuple[Line, Any]]:
        for result in self.workers.run(tasks):
            yield result
            if self.progress:  # a step is half done once it has been tried
                self.progress((len(self.attempts) + len(self.found)) // 2, len(self.steps))

    def prove(
        self,
        lines: list[Line],
        premises: Callable[[Line], list[Line]],
        *,
        alone: bool = False,
        steps: int = 0,
    ) -> None:
        tasks: dict[Line, partial[Any]] = {}
        for line in lines:
            around = premises(line)
            questions = [
                self.questions.question(line, each, around, alone=alone) for each in line.readings
            ]
            last = self.attempts.get(line)
            untested = (
                steps
                and not line.inline
                and line.role != "goal"
                and last
                and last.verdict == "open"
                and not last.tried
            )
            hopeless = last and not _may_follow(questions[0].statement, line)
            if (questions != self.asked.get(line) or untested) and not (
                hopeless and last and last.verdict == "open"
            ):
                self.asked[line] = questions
                statements = [question.statement for question in questions]
                tasks[line] = partial(
                    prove_all,
                    statements,
                    self.document.conventions.costs_unclear,
                    0
                    if hopeless
                    or line.inline
                    or (line.role == "goal" and line.readings[0].unknowns)
                    else steps,
                )
        for line, verdict in self.run(tasks):
            self.attempts[line] = verdict
            if verdict.verdict == "proved":
                self.found[line] = self.proved(line, verdict)

    def proved(self, line: Line, verdict: Verdict) -> Finding:
        question = self.asked[line][0]
        sources = {question.sources[at] for at in verdict.used} | {*question.written_out}
        used = [self.lines[at] for at in sorted(at for at in sources if at is not None)]
        finite = _FINITE * any(
            x.kind == "index" and x.name in "ΩR" for x in sort_variables(question.statement.claim)
        )
        finding = self.finding(
            line, "follows" if used else "proved", verdict.message or finite, verdict
        )
        self.rests[line] = used
        return replace(finding, rests_on=tuple(other.place for other in used))

    def condemn(
        self,
        lines: list[Line],
        first: dict[Line, Verdict],
        true: set[int],
        questions: dict[Line, list[Question]],
    ) -> None:
        doubts, cases = Doubts(self.document), dict[Line, Case]()
        # A claim that no instance broke excludes none, and would only hinder the search.
        unbroken = [o for o, a in first.items() if a.verdict == "open" and a.tried]
        true = true | {other.number for other in unbroken}
        # A hypothesis binds the counterexample even so, unless it is proved from nothing else.
        outright = {other for other, found in self.found.items() if found.verdict == "proved"}
        true -= {other.number for other in self.steps if other.assumed and other not in outright}
        suspicions: dict[Line, Suspicion] = {}
        for line in lines:
            filters = self.context.filters(line, true)
            doubt, false = doubts.gravest(line, filters), first[line].verdict == "refuted"
            if doubt and false and _is_taken_for_granted(line):
                self.found[line] = self.finding(line, "assumed", doubt.reason)
                continue
            case = self.questions.case(line, filters, doubt, doubts.mentions)
            around = self.lines[max(0, line.number - _AROUND) : line.number + _AROUND]
            explained = {
                spelled(x.sides[0])
                for x in around
                if x.sides and SIGNS.get(x.relation.sign) == "eq"
            } | doubts.mentions.singled_out(line)
            excused = doubts.excuses(line) or (line.inline and doubt is not None)
            suspicions[line] = Suspicion(doubt, case.unknown, excused, stray_index(line, explained))
            if not case.unknown and (false or not doubt):
                cases[line] = case
        for line, result in self.run({line: partial(weigh, case) for line, case in cases.items()}):
            weighed = result if isinstance(result, Weighed) else Weighed(result, cases[line].doubt)
            suspicions[line].note(weighed, first[line])
        self.seek_repairs(suspicions, first, questions)
        for line, suspicion in suspicions.items():
            if (said := suspicion.verdict(line)) is not None:
                doubt = suspicion.doubt if said[0] == "needs-given" else None
                found = self.finding(line, *said)
                self.found[line] = (
                    replace(found, given=doubt.given, sentence=doubt.sentence) if doubt else found
                )
        for line in self.own:
            if (mended := self.slips.get(line)) and mended.slip == "arithmetic":
                self.found[line] = self.finding(line, "suspect", _NEAR_USUAL, mended.verdict)

    def seek_repairs(
        self,
        suspicions: dict[Line, Suspicion],
        first: dict[Line, Verdict],
        questions: dict[Line, list[Question]],
    ) -> None:
        tasks: dict[Line, partial[Any]] = {}
        for line in (*self.own, *suspicions):
            suspicion, attempt = suspicions.get(line), self.attempts[line]
            untested = attempt.verdict == "open" and not attempt.tried
            false = attempt.verdict == "refuted" or (suspicion and suspicion.is_false)
            if suspicion is None or (not suspicion.excused and (false or untested)):
                asked, last = (
                    (self.asked[line], attempt)
                    if attempt.counterexample or untested
                    else (questions[line], first[line])
                )
                tasks[line] = partial(mend, asked[0].statement, last.counterexample)
        self.slips = {line: x for line, x in self.run(tasks) if isinstance(x, Mended)}
        for line in self.slips.keys() & suspicions.keys():
            suspicions[line].mended = self.slips[line]
        plain = [
            x for x, y in suspicions.items() if y.is_mistake and not self.document.conventions.costs
        ]
        for line, verdict in self.run(
            {x: partial(repaired, questions[x][0].statement) for x in plain}
        ):
            if verdict.repair:
                suspicions[line].mended = Mended(verdict, "other")

    def compare_conditions(self) -> None:
        pairs, tasks = links(self.lines), dict[Line, partial[Any]]()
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

    def final(self, line: Line) -> Finding:
        found, attempt = self.found.get(line), self.attempts.get(line)
        if line.misshapen and not line.setting.denied:
            return self.finding(line, "suspect", line.message)
        if line.role in ("unreadable", "skipped"):
            return self.finding(line, line.role, line.message)
        if line.role == "marked-false":
            message = "it is marked false, and yet it is proved" if found else line.message
            return self.finding(line, line.role, message, attempt)
        if (changed := self.changed(line)) is line:
            return found or self.finding(
                line, "assumed", "it gives a standard symbol a meaning of its own"
            )
        if changed is not None and not line.assumed:
            message = f"line {changed.place.line} gives one of its symbols a meaning of its own"
            return self.finding(line, "open", message)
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
        if line.role == "hypothesis" and is_by_chance(line):
            return self.finding(line, "open", "what holds with some probability is not checked")
        if line.introduces and (line.setting.cue == "named" or ":=" in line.text):
            return self.finding(line, "assumed", "it is read as the usual definition")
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
        false = found.evidence is not None and found.evidence.counterexample is not None
        opens = line.alone or (line.chain == line.number and defined_by(line.term) is not None)
        supplied = (
            opens
            and line.role != "goal"
            and (false or bool(line.readings[0].unknowns) or line.assumed)
        )
        return found.verdict in ("refuted", "suspect", "needs-given", "ambiguous") or (
            found.verdict == "open" and not supplied
        )

    @staticmethod
    def finding(
        line: Line, verdict: Outcome, message: str, evidence: Verdict | None = None
    ) -> Finding:
        return Finding(line.place, verdict, shown(line), message, evidence, relation=line.relation)
