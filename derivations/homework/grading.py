"""`grade`: from a homework and what a class handed in, to a folder of marks."""

import os
from pathlib import Path

from ..errors import UsageError
from ..files import check_writable, write_atomically
from ..options import TIMEOUT, Progress, check_seed, check_timeout
from .assignment import read_homework
from .feedback import FOLDER, file_names, gradebook, letter
from .from_folder import read_folder
from .from_table import read_table
from .grouping import grouped
from .judging import findings_of
from .key import check_key
from .marks import Marking, key_of, marked
from .page import page
from .review_list import ReviewList
from .submissions import some, without_duplicates

GRADEBOOK, REVIEW, PAGE = "gradebook.csv", "review.csv", "answers.html"


def _check_apart(source: Path, folder: Path) -> None:
    if folder.resolve().is_relative_to(source.resolve()):
        raise UsageError(f"{folder} is within the submissions: choose another folder for the marks")
    if source.resolve() in [(folder / name).resolve() for name in (GRADEBOOK, REVIEW, FOLDER)]:
        raise UsageError(f"{source} would be overwritten: choose another folder for the marks")


def _make(folder: Path) -> None:
    try:
        (folder / FOLDER).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot make the folder {error.filename}: {error.strerror}") from error
    for name in (GRADEBOOK, REVIEW, PAGE):
        check_writable(folder / name)


def grade(
    homework: str | os.PathLike[str],
    submissions: str | os.PathLike[str],
    *,
    output: str | os.PathLike[str],
    reveal: bool = False,
    id_column: str | None = None,
    keep_last: bool = False,
    seed: int = 0,
    timeout: float = TIMEOUT,
    progress: Progress | None = None,
) -> Marking:
    """Mark a table or a folder of submissions, keeping the decisions in `output`/review.csv.

    If the key is false, nothing is marked and `FalseKeyError` is raised.
    """
    check_seed(seed)
    check_timeout(timeout)
    assignment, source, folder = read_homework(homework), Path(submissions), Path(output)
    _check_apart(source, folder)
    notes: list[str] = []
    if source.is_dir():
        rows = read_folder(assignment, source, notes)
    else:
        rows = read_table(assignment, source, id_column, notes)
    handed_in = without_duplicates(rows, keep_last, notes)
    if not handed_in:
        raise UsageError(f"{source} holds no submission")
    most = {
        key_of(problem, answer): problem.points
        for problem in assignment.problems
        for answer in {submission.answers[problem.id] for submission in handed_in}
    }
    ReviewList(folder / REVIEW).check_against(most)
    notes += check_key(assignment, seed, timeout)
    _make(folder)

    findings = findings_of(assignment, handed_in, seed, timeout, progress)
    review = ReviewList(folder / REVIEW)  # afresh, for it may have been worked on meanwhile
    review.check_against(most)
    marking = marked(assignment, handed_in, findings, review.rulings, notes)
    notes += review.notes(marking)
    write_atomically(folder / REVIEW, review.updated(marking))
    write_atomically(folder / GRADEBOOK, gradebook(marking))
    names = file_names(marking)
    for student in marking.students:
        write_atomically(folder / names[student.id], letter(assignment, student, reveal).encode())
    present = {f"{FOLDER}/{path.name}" for path in (folder / FOLDER).glob("*.txt")}
    if stale := sorted(present - set(names.values())):
        notes.append(f"left as they were, for no student of this run: {some(stale)}")
    write_atomically(folder / PAGE, page(marking, grouped(marking, seed, timeout, progress)))
    return marking
