"""The commands for a homework."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

import derivations

from ..verdicts.prose import counted
from .app import PATH, app, flag, output_option, progress_bar, seed_option, timeout_option
from .endings import Status

_homework = click.argument("homework", type=PATH)
_reveal = flag("--reveal", help="Put the key in the students' feedback.")
_timeout = timeout_option(help="Limit an answer; a proof gets six times as long.")


@contextmanager
def _true_key() -> Iterator[None]:
    try:
        yield
    except derivations.FalseKeyError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(Status.FALSE)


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
@seed_option
@_timeout
def grade(
    homework: Path,
    submissions: Path,
    output: Path,
    reveal: bool,
    id_column: str | None,
    keep_last: bool,
    seed: int,
    timeout: float,
) -> None:
    """Mark a class from a homework file.

    HOMEWORK is a TOML file, and SUBMISSIONS a CSV or XLSX file or a folder of files. It writes a
    gradebook, feedback, a review list and a page of grouped answers.
    """
    from ..marking.homework.feedback import FOLDER
    from ..marking.homework.marks_folder import GRADEBOOK, PAGE, REVIEW

    with _true_key(), progress_bar("Marking") as progress:
        marking = derivations.grade(
            homework,
            submissions,
            output=output,
            reveal=reveal,
            id_column=id_column,
            keep_last=keep_last,
            seed=seed,
            timeout=timeout,
            progress=progress,
        )
    _tell(marking.notes)
    students = counted(len(marking.students), "student")
    texts = len({(mark.problem.id, mark.answer.text) for mark in marking.marks})
    print(f"{students}, {counted(texts, 'distinct answer')}, {len(marking.waiting):,} to review")
    print(f"  marks:    {output / GRADEBOOK}\n  feedback: {output / FOLDER}")
    print(f"  answers:  {output / PAGE}")
    if marking.waiting:
        print(f"Fill in the points in {output / REVIEW}, then run this again.")


@app.command()
@_homework
@output_option("A .tex file.")
@flag("--solutions", help="Add the solutions.")
@seed_option
@_timeout
def sheet(homework: Path, output: Path, solutions: bool, seed: int, timeout: float) -> None:
    """Check a homework's key, and write its sheet in LaTeX."""
    with _true_key():
        _tell(
            derivations.sheet(
                homework, output=output, solutions=solutions, seed=seed, timeout=timeout
            )
        )
    print(f"wrote {output}")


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
def autograder(
    homework: Path, output: Path, visibility: str, reveal: bool, seed: int, timeout: float
) -> None:
    """Check a homework's key, and build a Gradescope autograder."""
    with _true_key():
        notes = derivations.autograder(
            homework,
            output=output,
            visibility=visibility,
            reveal=reveal,
            seed=seed,
            timeout=timeout,
        )
    _tell(notes)
    print(f"wrote {output}")
