"""`grade`: from a homework and what a class handed in, to a folder of marks."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from ...runtime.errors import UsageError
from ...runtime.options import TIMEOUT, Progress, check_options
from .assignment import Homework, read_homework
from .feedback import FOLDER, file_names, gradebook, letter
from .from_folder import read_folder
from .from_table import read_table
from .grouping import grouped
from .individuals import set_apart
from .journal import Journal
from .judging import findings_of
from .key import check_key
from .marks_folder import GRADEBOOK, PAGE, REVIEW, MarksFolder
from .platforms import CANVAS, MOODLE, Worksheet, imports, unpack
from .points import Marking, marked
from .review_list import ReviewList
from .staff_page import page
from .submissions import Submission, some, without_duplicates


def _check_apart(source: Path, folder: Path) -> None:
    if folder.resolve().is_relative_to(source.resolve()):
        raise UsageError(f"{folder} is within the submissions: choose another folder for the marks")
    if source.resolve() in [
        (folder / name).resolve() for name in (GRADEBOOK, REVIEW, FOLDER, CANVAS, MOODLE)
    ]:
        raise UsageError(f"{source} would be overwritten: choose another folder for the marks")


def _read(
    homework: Homework, source: Path, id_column: str | None, notes: list[str]
) -> list[Submission]:
    if source.is_dir():
        return read_folder(homework, source, notes)
    if source.suffix.lower() != ".zip":
        return read_table(homework, source, id_column, notes)
    with TemporaryDirectory() as scratch:
        return read_folder(homework, unpack(source, Path(scratch)), notes)


def grade(
    homework: str | os.PathLike[str],
    submissions: str | os.PathLike[str],
    *,
    output: str | os.PathLike[str],
    reveal: bool = False,
    id_column: str | None = None,
    keep_last: bool = False,
    worksheet: str | os.PathLike[str] | None = None,
    seed: int = 0,
    timeout: float = TIMEOUT,
    progress: Progress | None = None,
) -> Marking:
    """Mark a table, folder or zip of submissions, keeping the decisions in `output`/review.csv.

    `worksheet` is Moodle's grading worksheet, which is filled in for import.
    If the key is false, nothing is marked and `FalseKeyError` is raised.
    """
    check_options(seed, timeout)
    assignment, source, folder = read_homework(homework), Path(submissions), Path(output)
    _check_apart(source, folder)
    notes: list[str] = []
    if worksheet is not None:
        _check_apart(Path(worksheet), folder)
    roster = None if worksheet is None else Worksheet(Path(worksheet))
    handed_in = without_duplicates(_read(assignment, source, id_column, notes), keep_last, notes)
    if not handed_in:
        raise UsageError(f"{source} holds no submission")
    ReviewList(folder / REVIEW, assignment, handed_in)  # a mistake in it is told before long work
    notes += check_key(assignment, seed, timeout)
    MarksFolder(folder).prepare()

    journal = Journal(folder, seed, timeout)
    findings = findings_of(assignment, handed_in, seed, timeout, progress, journal=journal)
    handed_in, found = set_apart(assignment, handed_in, findings)
    # Afresh, for the files may have been worked on meanwhile.
    review, files = ReviewList(folder / REVIEW, assignment, handed_in), MarksFolder(folder)
    marking = marked(assignment, handed_in, found, review.rulings, notes)
    notes += review.notes(marking)
    names = file_names(marking)
    letters = {student.id: letter(assignment, student, reveal) for student in marking.students}
    accounts = {each.student: each.account for each in handed_in if each.account}
    for_import = dict(imports(marking, accounts, letters, roster))
    marking.imports.extend(for_import)
    contents = {GRADEBOOK: gradebook(marking), **for_import}
    contents |= {names[name]: text.encode() for name, text in letters.items()}
    files.check(marking, {**contents, PAGE: None})
    files.write_review(marking, review.updated(marking))
    files.write(marking, contents)
    present = {f"{FOLDER}/{path.name}" for path in (folder / FOLDER).glob("*.txt")}
    if stale := sorted(present - set(names.values())):
        notes.append(f"left as they were, for no student of this run: {some(stale)}")
    files.write(marking, {PAGE: page(marking, grouped(marking, seed, timeout, progress))})
    return marking
