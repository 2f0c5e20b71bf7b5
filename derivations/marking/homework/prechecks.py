"""`precheck`: what a student may know before the deadline. None of it depends on a key."""

import os
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ...runtime.errors import UsageError
from ...runtime.options import TIMEOUT, Progress, check_options
from ...runtime.workers import Pool
from .assignment import Homework, Problem, read_homework
from .from_folder import files_within, read_files
from .judging import findings_of
from .points import Appraisal
from .student_file import without_key
from .submissions import Response, Submission, shortened


@dataclass(frozen=True)
class Checked:
    problem: str
    found: bool
    false_steps: int = 0
    unread: int = 0
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True, repr=False)
class Precheck:
    """It is true if every answer was found and read, and no step is false."""

    title: str
    answers: tuple[Checked, ...]

    def __bool__(self) -> bool:
        return all(x.found and not (x.false_steps or x.unread) for x in self.answers)

    def __repr__(self) -> str:
        parts = [
            f"Problem {x.problem}: {x.remarks[0]}\n"
            + textwrap.indent("\n".join(x.remarks[1:]), "  ")
            for x in self.answers
        ]
        closing = "This is no mark: an answer that is read may yet be wrong or incomplete."
        return "\n".join([self.title, *map(str.rstrip, parts), closing])


def _steps(finding: Appraisal) -> Iterator[str]:
    for step in finding.steps:
        own = (step.written or step.reading).text
        if step.status == "false":
            yield f"line {step.line}: {own} is false: {step.message}"
        elif step.status == "unreadable":
            yield f"line {step.line}: {own} could not be read: {step.message}"
        else:
            yield f"line {step.line}: read as {step.reading.text}"


def _checked(problem: Problem, answer: Response, finding: Appraisal) -> Checked:
    if answer.doubt or not answer.text:
        return Checked(problem.id, False, remarks=(f"not found. {answer.doubt or 'It is blank.'}",))
    start = shortened(" ".join(answer.text.split()), 60)
    said = [f'found, starting "{start}"', *filter(None, [answer.if_wrong])]
    if problem.claim:
        surely = finding.verdict == "wrong"
        steps = [x for x in finding.steps if surely or x.status != "false"]
        said += (
            _steps(Appraisal("", steps=tuple(steps)))
            if finding.steps
            else [finding.feedback or finding.detail]
        )
        false, unread = ([x.status for x in steps].count(y) for y in ("false", "unreadable"))
        return Checked(problem.id, True, false, unread + (not finding.steps), tuple(said))
    if not problem.formula:
        return Checked(problem.id, True, remarks=(*said, "A person will read it."))
    if finding.reading:
        said.append(f"read as {finding.reading.text}")
    said += filter(None, [finding.feedback or finding.detail])
    return Checked(problem.id, True, unread=not finding.reading, remarks=tuple(said))


def checked(
    homework: Homework,
    submission: Submission,
    seed: int,
    timeout: float,
    progress: Progress | None = None,
    pool: Pool | None = None,
) -> Precheck:
    public = without_key(homework)
    findings: Mapping[tuple[str, Response], Appraisal]
    findings = findings_of(public, [submission], seed, timeout, progress, pool)
    answers = ((x, submission.answers[x.id]) for x in public.problems)
    return Precheck(public.title, tuple(_checked(x, y, findings[x.id, y]) for x, y in answers))


def precheck(
    homework: str | os.PathLike[str],
    submission: str | os.PathLike[str],
    *,
    seed: int = 0,
    timeout: float = TIMEOUT,
    progress: Progress | None = None,
) -> Precheck:
    """Say which answers a file or folder has, how each is read, and which steps are false."""
    check_options(seed, timeout)
    assignment, path = read_homework(homework, for_students=True), Path(submission)
    if not path.exists():
        raise UsageError(f"cannot read {path}: there is no such file or folder")
    files = [*files_within(path)] if path.is_dir() else [path.resolve()]
    return checked(assignment, read_files(assignment, "", files), seed, timeout, progress)
