"""Splitting a text into prose, directives, structure and formulas with their relations."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from .from_latex import read_latex
from .from_markdown import read_markdown
from .gathering import Gathered
from .pieces import DocumentError, Formula, Piece, Relation
from .tokens import Source

Markup = Literal["latex", "markdown"]
MARKUPS: dict[str, Markup] = {
    **dict.fromkeys((".tex", ".ltx", ".sty"), "latex"),
    **dict.fromkeys((".md", ".qmd", ".markdown", ".rmd"), "markdown"),
}


def split(text: str, markup: Markup = "latex", name: str = "") -> list[Piece]:
    """The pieces of a text, in order. It reads no file, whatever the text says.

    Raises `DocumentError` for a macro that never ends.
    """
    into = Gathered()
    _read(Source(name, text), markup, into)
    return into.pieces


def split_file(
    file: str | os.PathLike[str], macros: Iterable[str | os.PathLike[str]] = ()
) -> list[Piece]:
    """The pieces of a file and of those that it includes, with the macros of `macros` known."""
    into = Gathered(_project_folder(Path(file)))
    for name in [os.fspath(each) for each in (*macros, file)]:
        path, into.pieces = Path(name), []
        if path.suffix.lower() not in MARKUPS and not path.is_dir():
            raise DocumentError(f"cannot read {name}: it is not a .tex, .md or .qmd file")
        source = Source.of(path, name)
        into.open_files = [path.resolve()]
        _read(source, MARKUPS[path.suffix.lower()], into)
    return into.pieces


def relations(pieces: Iterable[Piece]) -> Iterator[Relation]:
    for piece in pieces:
        if isinstance(piece, Formula):
            yield from piece.relations


def _read(source: Source, markup: Markup, into: Gathered) -> None:
    if markup == "latex":
        read_latex(source, into, Path(source.name).parent)
    else:
        read_markdown(source, into)


def _project_folder(file: Path) -> Path:
    """The repository that holds the file, or else the working folder, or else the file's own."""
    folders = file.resolve().parents
    repository = next((folder for folder in folders if (folder / ".git").exists()), None)
    return repository or (Path.cwd() if Path.cwd() in folders else folders[0])
