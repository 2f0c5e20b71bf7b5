"""What each student is told, and the gradebook."""

import hashlib
import re
import textwrap
from collections import Counter
from collections.abc import Iterator

from ...verdicts.prose import counted
from .assignment import Homework
from .points import Award, Marking, Student, figure
from .submissions import shortened
from .tables import as_csv

FOLDER = "feedback"
_PLAIN_NAME = re.compile(r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)\b)[A-Za-z0-9][A-Za-z0-9_.@-]{0,79}")
_FILE = re.compile(r"\[file (.{1,255}?), (?:[0-9a-f]{20}|not read)\]")  # one that was not read
_QUOTED = 5000  # characters of an answer


def file_names(marking: Marking) -> dict[str, str]:
    """An id is never trusted as a path: unless it is a plain name on every system, it is coded."""
    uses = Counter(student.id.lower() for student in marking.students)
    names = {}
    for student in marking.students:
        name = student.id
        if not _PLAIN_NAME.fullmatch(name) or uses[name.lower()] > 1:
            stem = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")[:40] or "student"
            name = f"{stem}~{hashlib.sha256(name.encode()).hexdigest()[:16]}"
        names[student.id] = f"{FOLDER}/{name}.txt"
    return names


def _labelled(label: str, text: str) -> str:
    return f"{label}:\n{textwrap.indent(text, '    ')}" if "\n" in text else f"{label}: {text}"


def remarks(mark: Award, reveal: bool) -> Iterator[str]:
    """The lines about one answer. They hold the key only if it is to be revealed."""
    problem, finding = mark.problem, mark.finding
    if mark.verdict == "blank":
        yield "No answer was given."
    elif mark.answer.doubt and mark.answer.text and not _FILE.sub("", mark.answer.text).strip():
        yield _labelled("You handed in", _FILE.sub(r"\1", mark.answer.text))
    else:
        yield _labelled("You wrote", shortened(mark.answer.text, _QUOTED))
    if mark.points is None:
        yield "A person will mark this answer."
        if mark.answer.doubt or mark.verdict == "unreadable":
            yield _FILE.sub(r"\1", mark.answer.doubt) or finding.feedback
    elif mark.ruling.points is not None:
        yield "A person marked this answer."
    # Where a person has the say, the program's view could contradict it.
    agreed = mark.points == mark.suggested and mark.verdict not in ("undecided", "unreadable")
    if mark.points is not None and (
        agreed or (mark.verdict == "wrong" and mark.points < problem.points)
    ):
        if finding.reading:
            yield f"It was read as: {finding.reading.text}"
        yield from filter(None, [(reveal and finding.detail) or finding.feedback])
    if mark.ruling.comment and mark.points is not None:
        yield _labelled("Comment", mark.ruling.comment)
    for label, text in (("Expected", problem.answer), ("Solution", problem.solution)):
        if reveal and text:
            yield _labelled(label, text)


def standing(homework: Homework, student: Student) -> str:
    total = f"{figure(student.so_far)} of {figure(homework.points)} points"
    if not student.waiting:
        return total
    return f"{total} so far, with {counted(len(student.waiting), 'answer')} still to be marked"


def letter(homework: Homework, student: Student, reveal: bool) -> str:
    parts = [f"{homework.title}\nStudent {student.id}: {standing(homework, student)}"]
    for name, mark in student.marks.items():
        points = "?" if mark.points is None else figure(mark.points)
        lines = textwrap.indent("\n".join(remarks(mark, reveal)), "  ")
        parts.append(f"Problem {name}: {points} of {figure(mark.problem.points)}\n{lines}")
    return "\n\n".join(parts) + "\n"


def gradebook(marking: Marking) -> bytes:
    """A total stays empty until all its marks are in, so that no import takes them for zeros."""
    ids, files = [problem.id for problem in marking.homework.problems], file_names(marking)
    rows = [
        [
            student.id,
            *(figure(mark.points) or "review" for mark in student.marks.values()),
            *map(figure, (student.total, student.so_far, marking.homework.points)),
            files[student.id],
        ]
        for student in marking.students
    ]
    return as_csv([["student", *ids, "total", "so far", "out of", "feedback"], *rows])
