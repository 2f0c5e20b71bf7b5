"""The commands for a homework."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

import derivations

from ..options import TIMEOUT
from ..prose import counted
from .app import Seed, Status, app, progress_bar

Homework = Annotated[Path, typer.Argument(metavar="HOMEWORK", help="The homework's TOML file.")]
Reveal = Annotated[bool, typer.Option("--reveal", help="Put the key in the students' feedback.")]
Timeout = Annotated[
    float, typer.Option(metavar="SECONDS", help="Limit an answer; a proof gets six times as long.")
]


@contextmanager
def _true_key() -> Iterator[None]:
    try:
        yield
    except derivations.FalseKeyError as error:
        print(f"error: {error}", file=sys.stderr)
        raise typer.Exit(Status.FALSE) from error


def _tell(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"note: {note}", file=sys.stderr)


@app.command()
def grade(
    homework: Homework,
    submissions: Annotated[
        Path,
        typer.Argument(metavar="SUBMISSIONS", help="A CSV or XLSX file, or a folder of files."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="For the marks.")],
    reveal: Reveal = False,
    id_column: Annotated[
        str | None, typer.Option(metavar="HEADER", help="The column that names the student.")
    ] = None,
    keep_last: Annotated[
        bool, typer.Option("--keep-last", help="Of a student's rows, mark only the lowest.")
    ] = False,
    seed: Seed = 0,
    timeout: Timeout = TIMEOUT,
) -> None:
    """Mark a class from a homework file.

    It writes a gradebook, feedback, a review list and a page of grouped answers.
    """
    from ..homework.feedback import FOLDER
    from ..homework.grading import GRADEBOOK, PAGE, REVIEW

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
    students, texts = counted(len(marking.students), "student"), len(marking.marks)
    print(f"{students}, {counted(texts, 'distinct answer')}, {len(marking.waiting):,} to review")
    print(f"  marks:    {output / GRADEBOOK}\n  feedback: {output / FOLDER}")
    print(f"  answers:  {output / PAGE}")
    if marking.waiting:
        print(f"Fill in the points in {output / REVIEW}, then run this again.")


@app.command()
def sheet(
    homework: Homework,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .tex file.")],
    solutions: Annotated[bool, typer.Option("--solutions", help="Add the solutions.")] = False,
    seed: Seed = 0,
    timeout: Timeout = TIMEOUT,
) -> None:
    """Check a homework's key, and write its sheet in LaTeX."""
    with _true_key():
        _tell(
            derivations.sheet(
                homework, output=output, solutions=solutions, seed=seed, timeout=timeout
            )
        )
    print(f"wrote {output}")


@app.command()
def autograder(
    homework: Homework,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .zip file.")],
    visibility: Annotated[
        str,
        typer.Option(metavar="WHEN", help="hidden, after_due_date, after_published or visible."),
    ] = "after_published",
    reveal: Reveal = False,
    seed: Seed = 0,
    timeout: Timeout = TIMEOUT,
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
