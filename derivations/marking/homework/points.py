"""From verdicts and a person's decisions to points."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...verdicts.verdict import Printed
from ..proofs import StepFinding
from .assignment import Homework, Milestone, Problem
from .submissions import Response, Submission

_LEFT_TO_A_PERSON = {
    "undecided": "It could not be decided.",
    "unreadable": "It could not be read.",
    "unsolved": "It is not solved for what the key is.",
    "rounded": "It may be the key, rounded.",
    "words": "The problem is asked in words.",
}


@dataclass(frozen=True)
class Appraisal:
    """What was found of one text. Only `detail` may give the key away."""

    verdict: str
    tested: bool = False  # the verdict rests on random instances alone
    reading: Printed | None = None
    feedback: str = ""
    detail: str = ""
    unfinished: bool = False  # time ran out, or its worker failed
    # The rest is for a proof.
    steps: tuple[StepFinding, ...] = ()
    share: float | None = None  # of the points, as a suggestion
    account: str = ""
    slip: bool = False
    milestones: tuple[bool, ...] = ()


@dataclass(frozen=True)
class Ruling:
    """What a person wrote on the review list."""

    points: float | None = None
    comment: str = ""


def key_of(problem: Problem, answer: Response) -> str:
    """It changes with the answer, and with whatever the answer was judged against."""
    facts = [problem.id, float(problem.points), problem.premises, problem.answer, problem.claim]
    # A letter first, lest a spreadsheet take it for a number.
    written = json.dumps([*facts, answer.text, *answer.owner])
    return "k" + hashlib.sha256(written.encode()).hexdigest()[:20]


def figure(points: float | None) -> str:
    return "" if points is None else f"{points:.4f}".rstrip("0").rstrip(".")


@dataclass(eq=False)
class Award:
    """The mark for one text, which all who wrote it share."""

    problem: Problem
    answer: Response
    key: str
    finding: Appraisal
    ruling: Ruling = field(default_factory=Ruling)
    students: list[str] = field(default_factory=list)

    @property
    def automatic(self) -> float | None:
        """By the homework's credit for its verdict."""
        share = 0 if self.finding.verdict == "blank" else self.problem.credit.get(self.verdict)
        return None if share is None else round(share * self.problem.points, 4)

    @property
    def _by_milestones(self) -> list[tuple[Milestone, bool]]:
        pairs = zip(self.problem.milestones, self.finding.milestones, strict=False)
        return [] if self.finding.slip or self.finding.share is None else list(pairs)

    @property
    def suggested(self) -> float | None:
        """For a proof that goes to a person, by how much of it stands."""
        if self.automatic is not None or self.finding.share is None:
            return self.automatic
        if self._by_milestones:
            return sum(milestone.points for milestone, met in self._by_milestones if met)
        return round(self.finding.share * self.problem.points, 1)

    @property
    def account(self) -> str:
        """The reason for that suggestion."""
        milestones = (
            f"Milestone {number} is {'' if met else 'not '}established."
            for number, (_, met) in enumerate(self._by_milestones, start=1)
        )
        return "" if self.automatic is not None else " ".join([self.finding.account, *milestones])

    @property
    def verdict(self) -> str:
        return self.finding.verdict

    @property
    def reason(self) -> str:
        """Why it needs a person; empty if it does not."""
        if self.answer.doubt or self.verdict in _LEFT_TO_A_PERSON:
            return self.answer.doubt or _LEFT_TO_A_PERSON[self.verdict]
        if self.automatic is None:
            if self.problem.claim:
                return "It is for a person to say what this proof is worth."
            return f'The homework sets no credit for "{self.verdict}".'
        return "The verdict is tested on numbers, but not proved." if self.finding.tested else ""

    @property
    def points(self) -> float | None:
        """None while it awaits a person."""
        if self.ruling.points is not None:
            return self.ruling.points
        return None if self.reason else self.automatic


@dataclass(frozen=True)
class Student:
    id: str
    marks: dict[str, Award]  # by the id of the problem

    @property
    def waiting(self) -> list[str]:
        return [name for name, mark in self.marks.items() if mark.points is None]

    @property
    def so_far(self) -> float:
        return round(sum(mark.points or 0 for mark in self.marks.values()), 4)

    @property
    def total(self) -> float | None:
        """None while any of its marks awaits a person."""
        return None if self.waiting else self.so_far


@dataclass(frozen=True)
class Marking:
    homework: Homework
    students: list[Student]
    marks: list[Award]  # by problem, then the most common first
    notes: list[str]
    imports: list[str] = field(default_factory=list)  # the files written for a course platform

    @property
    def waiting(self) -> list[Award]:
        return [mark for mark in self.marks if mark.points is None]


def marked(
    homework: Homework,
    submissions: Sequence[Submission],
    findings: Mapping[tuple[str, Response], Appraisal],
    rulings: Mapping[str, Ruling],
    notes: list[str],
) -> Marking:
    students = [Student(submission.student, {}) for submission in submissions]
    everything: list[Award] = []
    for problem in homework.problems:
        marks: dict[Response, Award] = {}
        for student, submission in zip(students, submissions, strict=True):
            answer = submission.answers[problem.id]
            if answer not in marks:
                key, finding = key_of(problem, answer), findings[problem.id, answer]
                marks[answer] = Award(problem, answer, key, finding, rulings.get(key, Ruling()))
            marks[answer].students.append(student.id)
            student.marks[problem.id] = marks[answer]
        everything += sorted(marks.values(), key=lambda mark: -len(mark.students))
    return Marking(homework, students, everything, notes)
