"""Checking a document: each step is judged in rounds, and each round uses all cores."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from ..runtime.options import TIMEOUT, Progress, check_options
from ..syntax.informal.attempt import is_finite_model
from ..syntax.notation_file import load_notation
from ..terms import ops
from ..verdicts.verdict import Verdict
from .accusing import slips_of, suspicions_of
from .by_chance import judged_by_chance
from .cache import Cache
from .definitions import defined_by
from .equivalences import Pair, both_ways, links
from .findings import Finding, Outcome, Report
from .lines import Line
from .meanings import gives_own_meaning, is_changed_by
from .reading import Document, read_document
from .roles import is_by_chance
from .rounds import Rounds
from .shapes import is_typical_claim
from .source.pieces import Notice
from .source.splitting import split_file
from .symbol_table import shown
from .workers import Workers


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
    return checked(file, None, macros, notation, Workers(seed, timeout, Cache(cache), progress))


def checked(
    file: str | os.PathLike[str],
    text: str | None,
    macros: Iterable[str | os.PathLike[str]],
    notation: str | os.PathLike[str] | None,
    workers: Workers,
) -> Report:
    """`text`, if there is one, stands for the file's content."""
    own = load_notation(notation)
    pieces = split_file(file, [*own.macros, *macros], text)
    document = read_document(pieces, own.notation, own.given)
    findings = _Checker(document, workers).findings()
    crashes = [Notice(why, line.place) for line, why in workers.crashed.items()]
    return Report(os.fspath(file), findings, document.notices, pieces, crashes)


def _finding(
    line: Line, verdict: Outcome, message: str, evidence: Verdict | None = None
) -> Finding:
    found = Finding(line.place, verdict, shown(line), message, evidence, relation=line.relation)
    return replace(found, symbols=(*line.readings[0].meanings.items(),)) if line.readings else found


class _Checker:
    def __init__(self, document: Document, workers: Workers) -> None:
        self.document, self.workers, self.rounds = document, workers, Rounds(document, workers)
        self.found: dict[Line, Finding] = {}
        self.rests: dict[Line, list[Line]] = {}
        self.own: list[Line] = []  # the lines that give standard symbols other meanings

    def findings(self) -> list[Finding]:
        rounds, named = self.rounds, self.document.conventions.usage.named
        rounds.from_hypotheses()
        self.own = [x for x in rounds.steps if gives_own_meaning(x, rounds.first[x].verdict, named)]
        claims = [x for x in rounds.steps if x.role in ("claim", "goal") and not self.changed(x)]
        rounds.from_earlier_steps(rounds.unproved(claims))
        for line in rounds.proved:
            self.note_proof(line)
        self.note_suspicions(rounds.unproved(claims))
        self.compare_conditions()
        self.note_chances()
        self.seek_firmer_grounds()
        self.settle()
        for line in self.workers.cut_short:
            if self.found[line].verdict not in ("proved", "follows", "refuted"):
                self.found[line] = replace(self.found[line], timed_out=True)
        return [self.found[line] for line in self.document.in_order()]

    def settle(self) -> None:
        for line in self.document.lines:
            self.found[line] = self.final(line)

    def seek_firmer_grounds(self) -> None:
        """A proof may have used a line in doubt that it could do without."""
        before = dict(self.found)
        self.settle()
        doubtful = {line for line in self.document.lines if self.is_in_doubt(line)}
        self.found = before
        following = (x for x, found in before.items() if found.verdict == "follows")
        shaky = [x for x in following if x in doubtful and doubtful & {*self.rests[x]}]
        self.rounds.without(shaky, doubtful)
        for line in shaky:
            self.note_proof(line)

    def changed(self, line: Line) -> Line | None:
        """The line that has given a symbol in this one another meaning."""
        return next((other for other in self.own if is_changed_by(line, other)), None)

    def note_proof(self, line: Line) -> None:
        last = self.rounds.last[line]
        used = self.rests[line] = self.rounds.rests_on(line)
        finite = (
            "on finite spaces" if used else "it is proved on finite spaces"
        ) * is_finite_model(last.statement.claim)
        found = _finding(
            line, "follows" if used else "proved", last.verdict.message or finite, last.verdict
        )
        self.found[line] = replace(found, rests_on=tuple(other.place for other in used))

    def note_suspicions(self, lines: list[Line]) -> None:
        for line, suspicion in suspicions_of(self.rounds, lines).items():
            if (said := suspicion.verdict()) is not None:
                self.found[line] = _finding(line, *said)
            if said and said[0] == "needs-given" and (doubt := suspicion.doubt):
                self.found[line] = replace(
                    self.found[line], given=doubt.given, sentence=doubt.sentence
                )
        # Nobody supposes a Bellman equation, whatever word stands before it.
        supposed = [
            line
            for line, first in self.rounds.first.items()
            if line.role == "hypothesis" and not line.inline and first.is_false
            if line.term.op is ops.EQ and is_typical_claim(line.term) and not self.changed(line)
        ]
        for line, mended in slips_of(self.rounds, [*self.own, *supposed]).items():
            if mended.slip == "arithmetic":
                message = "this is one slip away from the usual definition"
                self.found[line] = _finding(line, "suspect", message, mended.verdict)

    def note_chances(self) -> None:
        """Later steps have rested on these lines as on hypotheses, and still do."""
        proved, roles = {*self.rounds.proved}, ("hypothesis", "claim", "goal")
        lines = (x for x in self.document.lines if x.role in roles and x not in proved)
        unchanged = [x for x in lines if x.readings and not self.changed(x)]
        for line, judged in judged_by_chance(self.rounds, unchanged).items():
            self.found[line] = _finding(line, judged.outcome, judged.message, judged.verdict)

    def compare_conditions(self) -> None:
        pairs, tasks = links(self.document.lines), dict[Line, partial[Any]]()
        rivals = {*pairs, *(link.earlier for link in pairs.values())}
        questions, ranges = self.rounds.questions, self.rounds.context.ranges
        for line, (other, said, required) in pairs.items():
            earlier, later = (questions.condition(x, ranges(x, rivals)) for x in (other, line))
            tasks[line] = partial(both_ways, Pair(earlier, later, said, required))
        for line, verdict in self.workers.run(tasks):
            place = pairs[line].earlier.place
            other_line = f"line {place.line}"
            if verdict.verdict == "refuted":
                message = f"this condition {verdict.message.format(other_line)}"
                self.found[line] = _finding(line, "refuted", message, verdict)
            elif verdict.verdict == "proved":
                found = _finding(line, "follows", "to which it is equivalent", verdict)
                self.found[line] = replace(found, rests_on=(place,))
                self.rests[line] = []
            elif line in self.found and self.found[line].verdict == "follows":
                message = f"it may not be equivalent to {other_line}"
                self.found[line] = _finding(line, "open", message)

    def final(self, line: Line) -> Finding:
        found, last = self.found.get(line), self.rounds.last.get(line)
        if line.misshapen and not line.setting.denied:
            return _finding(line, "suspect", line.message)
        if line.role in ("unreadable", "skipped"):
            return _finding(line, line.role, line.message)
        if line.role == "marked-false":
            message = "it is marked false, and yet it is proved" if found else line.message
            return _finding(line, line.role, message, last and last.verdict)
        if (changed := self.changed(line)) is line:
            return found or _finding(line, "assumed", "it gives a standard symbol another meaning")
        if changed is not None and not line.assumed:
            message = f"line {changed.place.line} gives one of its symbols another meaning"
            return _finding(line, "open", message)
        if found and changed is None:
            return self.with_its_grounds(line, found) if found.verdict == "follows" else found
        return self.unsettled(line)

    def with_its_grounds(self, line: Line, found: Finding) -> Finding:
        """A link of a chain does not follow from a line that is itself in doubt."""
        for other in self.rests[line]:
            if other in self.found and self.is_in_doubt(other):
                doubtful = f"line {other.place.line}"
                if not line.alone:
                    message = f"it follows only from {doubtful}, which is not established"
                    return _finding(line, "open", message)
                if self.found[other].verdict in ("refuted", "suspect"):
                    found = replace(found, message=f"but {doubtful} is {self.found[other].verdict}")
        return found

    def is_in_doubt(self, line: Line) -> bool:
        """A lone display for which the text very likely supplies a reason is not."""
        found = self.found[line]
        if found.verdict != "open":
            return found.verdict in ("refuted", "suspect", "needs-given", "ambiguous")
        false = found.evidence is not None and found.evidence.counterexample is not None
        opens = line.alone or (line.chain == line.number and defined_by(line.term) is not None)
        leans = false or bool(line.readings[0].unknowns) or line.assumed
        return not (opens and leans and line.role != "goal")

    def unsettled(self, line: Line) -> Finding:
        last = self.rounds.last.get(line)
        if line.role == "hypothesis" and is_by_chance(line):
            return _finding(
                line, "open", "it is said to hold with some probability, and is not checked"
            )
        if line.introduces and (line.setting.cue == "named" or ":=" in line.text):
            return _finding(line, "assumed", "it is read as the usual definition")
        asserted = line.setting.cue == "concluded" and not line.inline and ":=" not in line.text
        if line.defines and line.defines in line.readings[0].unknowns and asserted:
            return _finding(line, "open", "nothing before it says what its left side is")
        if line.assumed or last is None:
            return _finding(line, "assumed", f"it is read as a {line.role}")
        attempt = last.verdict
        if attempt.verdict == "ambiguous":
            return _finding(line, "ambiguous", attempt.message, attempt)
        only_givens = line.givens.facts and set(last.questions[0].sources) <= {None}
        if attempt.verdict == "vacuous" and only_givens:
            return _finding(line, "vacuous", attempt.message)
        if attempt.verdict == "open":
            return _finding(line, "open", attempt.message, attempt)
        return _finding(line, "open", "no proof was found")
