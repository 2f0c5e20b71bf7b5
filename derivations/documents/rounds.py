"""Seeking a proof of each step, the cheapest way first."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from ..terms import Statement, mdp, ops
from ..terms.defaults import overridden
from ..verdicts.verdict import Verdict
from .context import Context
from .deciding import prove_all, where_defined
from .lines import DETERMINED, Line
from .questions import Question, Questions
from .reading import Document
from .workers import Workers

_UNTESTED_STEPS = 1_500  # of the search, for a step that no instance has shown to be likely


class Asked(NamedTuple):
    """What came of asking about a line."""

    questions: list[Question]  # one for each reading
    verdict: Verdict

    @property
    def statement(self) -> Statement:
        return self.questions[0].statement

    @property
    def seems_true(self) -> bool:
        return self.verdict.verdict == "open" and bool(self.verdict.tried)

    @property
    def is_untested(self) -> bool:
        return self.verdict.verdict == "open" and not self.verdict.tried

    @property
    def is_false(self) -> bool:
        return self.verdict.verdict == "refuted"


class Rounds:
    def __init__(self, document: Document, workers: Workers) -> None:
        self.document, self.workers = document, workers
        self.context, self.questions = Context(document), Questions(document)
        self.steps = [x for x in document.lines if x.readings and x.role != "definition"]
        self.first: dict[Line, Asked] = {}  # under the hypotheses in force, and no earlier step
        self.last: dict[Line, Asked] = {}

    @property
    def proved(self) -> list[Line]:
        return [line for line, last in self.last.items() if last.verdict.verdict == "proved"]

    def unproved(self, lines: Iterable[Line]) -> list[Line]:
        return [line for line in lines if self.last[line].verdict.verdict != "proved"]

    def rests_on(self, line: Line) -> list[Line]:
        questions, verdict = self.last[line]
        sources = {questions[0].sources[at] for at in verdict.used} | {*questions[0].written_out}
        return [self.document.lines[at] for at in sorted(x for x in sources if x is not None)]

    def from_hypotheses(self) -> None:
        hypotheses = self.context.hypotheses
        self._ask({x: self._questions(x, hypotheses(x), alone=True) for x in self.steps})
        model = DETERMINED | {mdp.pi}
        self.context.truths = {
            x
            for x in self.proved
            if x.assumed and x.term.free <= model and not overridden([x.term])
        }
        # What no instance breaks needs no hypothesis, which would only hinder its proof. A claim
        # with unknowns is never refuted, so it can wait for all its premises.
        rest = [
            line
            for line in self.unproved(self.steps)
            if not self.last[line].seems_true
            and not (line.inline if line.assumed else line.readings[0].unknowns)
        ]
        self._ask({line: self._questions(line, hypotheses(line)) for line in rest})
        self.first = dict(self.last)

    def from_earlier_steps(self, lines: Sequence[Line]) -> None:
        true = {line.number for line in self.proved}
        premises = {x: self.context.premises(x, true, hard=self.first[x].seems_true) for x in lines}
        self._ask({line: self._questions(line, premises[line]) for line in lines}, at_length=True)

    def without(self, lines: Sequence[Line], doubtful: Container[Line]) -> None:
        """Seek proofs that do without these premises. Where there is none, the old one stays."""
        true, before = {line.number for line in self.proved}, dict(self.last)
        premises = {
            x: [o for o in self.context.premises(x, true) if o not in doubtful] for x in lines
        }
        self._ask({line: self._questions(line, premises[line]) for line in lines}, at_length=True)
        self.last |= {line: before[line] for line in self.unproved(lines)}

    def _questions(self, line: Line, around: list[Line], *, alone: bool = False) -> list[Question]:
        return [self.questions.question(line, x, around, alone=alone) for x in line.readings]

    def _ask(self, asked: dict[Line, list[Question]], *, at_length: bool = False) -> None:
        tasks: dict[Line, partial[Any]] = {}
        for line, questions in asked.items():
            last, hopeless = self.last.get(line), _is_hopeless(questions[0].statement, line)
            stated = line.role == "goal" and bool(line.readings[0].unknowns)
            longer = at_length and not (line.inline or stated or hopeless)
            if (
                last is not None
                and last.questions == questions
                and not (longer and last.is_untested)
            ):
                continue
            if last is None or last.is_false or not hopeless:
                statements = [question.statement for question in questions]
                costs_too = self.document.conventions.costs_unclear
                tasks[line] = partial(prove_all, statements, costs_too, _UNTESTED_STEPS * longer)
        for line, verdict in self.workers.run(tasks):
            self.last[line] = Asked(asked[line], verdict)


def _is_hopeless(statement: Statement, line: Line) -> bool:
    """Whether it has an unknown on one side only, of which nothing is given."""
    if statement.claim.op not in ops.RELATIONS:
        return False
    left, right = (side.free for side in statement.claim.args)
    facts = {*statement.given} - {*where_defined(statement.claim)}
    spoken = frozenset(line.ranges).union(*(fact.free for fact in facts))
    return bool((left ^ right) & line.readings[0].unknowns - spoken)
