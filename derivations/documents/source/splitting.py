"""Splitting a text into prose, directives, structure and formulas with their relations."""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from .from_latex import read_latex
from .from_markdown import read_markdown
from .from_notebook import read_notebook
from .gathering import Gathered
from .pieces import DocumentError, Formula, Piece, Relation
from .project import Project
from .root_file import inherit_from_root
from .sites import inherit_from_header, inherit_from_site
from .tokens import Source

Markup = Literal["latex", "markdown", "rst"]
MARKUPS: dict[str, Markup] = {
    **dict.fromkeys((".tex", ".ltx", ".sty"), "latex"),
    **dict.fromkeys((".md", ".qmd", ".markdown", ".rmd", ".ipynb"), "markdown"),
    ".rst": "rst",
}
STANDARD_INPUT = "<stdin>"


def split(text: str, markup: Markup = "latex", name: str = "") -> list[Piece]:
    """The pieces of a text, in order. It reads no file, whatever the text says.

    Raises `DocumentError` for a macro that never ends.
    """
    source, into = Source(name, text), Gathered()
    if markup == "markdown":
        inherit_from_header(source, into.macros)
    _read(source, markup, into)
    return into.pieces


def split_file(
    file: str | os.PathLike[str],
    macros: Iterable[str | os.PathLike[str]] = (),
    text: str | None = None,
) -> list[Piece]:
    """The pieces of a file and of those that it includes; `-` is standard input.

    It has the macros of its root document or site, and over them those of the files `macros`.
    `text` stands for the file's content, as an editor has it.
    """
    source, markup = _standard_input() if file == "-" else _opened(os.fspath(file), text)
    project = Project(Path(source.name))
    into, base = Gathered(project.folder), None
    if _is_notebook(source):
        inherit_from_site(Source(source.name, ""), project, into.macros)  # its cells have the rest
    elif markup != "latex":
        inherit_from_site(source, project, into.macros)
    elif file != "-":
        base = inherit_from_root(source, project, into)
    for name in macros:
        _read(*_opened(os.fspath(name)), into)
    into.pieces = []
    _read(source, markup, into, base)
    return into.pieces


def relations(pieces: Iterable[Piece]) -> Iterator[Relation]:
    for piece in pieces:
        if isinstance(piece, Formula):
            yield from piece.relations


def _opened(name: str, text: str | None = None) -> tuple[Source, Markup]:
    path = Path(name)
    if path.suffix.lower() not in MARKUPS and not os.path.isdir(path):
        kinds = ".tex, .md, .markdown, .qmd, .Rmd, .rst or .ipynb"
        raise DocumentError(f"cannot read {name}: it is not a {kinds} file")
    typed = text is not None and io.BytesIO(text.encode(errors="replace"))
    source = Source.read(typed, name) if typed else Source.of(path, name)
    return source, MARKUPS[path.suffix.lower()]


def _standard_input() -> tuple[Source, Markup]:
    """With no suffix to go by, the markup is told from the text."""
    if sys.stdin is None:
        raise DocumentError("cannot read standard input: it is closed")
    source = Source.read(sys.stdin.buffer, STANDARD_INPUT)
    if re.search(r"^\s*\.\. math::|:math:`", source.text, re.MULTILINE):
        return source, "rst"
    latex = r"\\(?:documentclass|(?:sub)*section|item|begin\{(?:document|proof|theorem|lemma)\})"
    markdown = re.search(r"^(?:#+ |```|<!--)", source.text, re.MULTILINE)
    is_latex = not markdown and re.search(rf"{latex}|^\s*%", source.text, re.MULTILINE)
    return source, "latex" if is_latex and not _is_notebook(source) else "markdown"


def _is_notebook(source: Source) -> bool:
    if source.name == STANDARD_INPUT:
        return bool(re.match(r'\s*\{\s*"(?:cells|metadata|nbformat)"', source.text))
    return source.name.lower().endswith(".ipynb")


def _read(source: Source, markup: Markup, into: Gathered, base: Path | None = None) -> None:
    into.open_files = [Path(source.name).resolve()] if into.folder else []
    if _is_notebook(source):
        read_notebook(source, into)
    elif markup == "latex":
        read_latex(source, into, base or Path(source.name).parent)
    elif markup == "rst":
        from .from_rst import read_rst  # docutils is slow to import

        read_rst(source, into)
    else:
        read_markdown(source, into)
