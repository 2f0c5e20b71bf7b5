"""The commands for a homework."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

import derivations

from ..verdicts.prose import counted
from .app import PATH, app, flag, output_option, seed_option, timeout_option, with_progress
from .endings import Status

_homework = click.argument("homework", type=PATH)
_reveal = flag("--reveal", help="Put the key in the students' feedback.")
_timeout = timeout_option(help="Limit an answer; a proof gets six times as long.")


def _tell(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"note: {note}", file=sys.stderr)


@app.command()
@_homework
@click.argument("submissions", type=PATH)
@output_option("For the marks.", "DIR")
@_reveal
@click.option("--id-column", metavar="HEADER", help="The column that names the student.")
@flag("--keep-last", help="Of a student's rows, mark only the last attempt.")
@click.option(
    "--worksheet", type=PATH, metavar="FILE", help="Moodle's grading worksheet, to fill in."
)
@seed_option
@_timeout
def grade(homework: Path, submissions: Path, **options: Any) -> None:
    """Mark a class from a homework file.

    HOMEWORK is a TOML file, and SUBMISSIONS a CSV or XLSX file, a folder or a zip. It writes a
    gradebook, feedback, a review list, a page of grouped answers, and a file for Canvas or Moodle.
    """
    from ..marking.homework.feedback import FOLDER
    from ..marking.homework.marks_folder import GRADEBOOK, PAGE, REVIEW

    output = options["output"]
    marking = with_progress("Marking", derivations.grade, homework, submissions, **options)
    _tell(marking.notes)
    students = counted(len(marking.students), "student")
    texts = len({(mark.problem.id, mark.answer.text) for mark in marking.marks})
    print(f"{students}, {counted(texts, 'distinct answer')}, {len(marking.waiting):,} to review")
    print(f"  marks:    {output / GRADEBOOK}\n  feedback: {output / FOLDER}")
    print(f"  answers:  {output / PAGE}")
    for name in marking.imports:
        done = sum(student.total is not None for student in marking.students)
        print(f"  import:   {output / name}, with {counted(done, 'student')} marked in full")
    if marking.waiting:
        print(f"Fill in the points in {output / REVIEW}, then run this again.")


@app.command()
@_homework
@output_option("A .tex file; a template may be .md or .qmd, and the students' file is .toml.")
@flag("--solutions", help="Add the solutions.")
@flag("--template", help="Write a file for students to fill in.")
@flag("--student", help="Write the homework file without its key, for precheck.")
@seed_option
@_timeout
def sheet(homework: Path, output: Path, **options: Any) -> None:
    """Check a homework's key, and write what students are given."""
    _tell(derivations.sheet(homework, output=output, **options))
    print(f"wrote {output}")


@app.command()
@_homework
@click.argument("submission", type=PATH)
@seed_option
@_timeout
def precheck(homework: Path, submission: Path, **options: Any) -> None:
    """See how your own homework will be read.

    Also shows which steps are false. HOMEWORK is the TOML file that the staff hand out, and
    SUBMISSION your file or folder.
    """
    found = with_progress("Reading", derivations.precheck, homework, submission, **options)
    print(found)
    false = any(answer.false_steps for answer in found.answers)
    sys.exit(Status.OK if found else Status.FALSE if false else Status.UNDECIDED)


@app.command()
@_homework
@output_option("A .zip file.")
@click.option(
    "--visibility",
    default="after_published",
    metavar="WHEN",
    help="hidden, after_due_date, after_published or visible.",
)
@_reveal
@seed_option
@_timeout
def autograder(homework: Path, output: Path, **options: Any) -> None:
    """Check a homework's key, and build a Gradescope autograder."""
    _tell(derivations.autograder(homework, output=output, **options))
    print(f"wrote {output}")
