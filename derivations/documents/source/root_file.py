"""The macros that a LaTeX fragment has from the document that inputs it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from .from_latex import read_latex
from .gathering import Gathered
from .pieces import DocumentError, Place
from .project import Project
from .tokens import Source

MAX_ROOTS = 6  # that are followed
_CLASS = re.compile(r"^[^%\n]*\\documentclass(?:\[[^]]*\])?\s*\{(?!subfiles)", re.MULTILINE)
_MATTERS = re.compile(
    r"\\(?:[a-z]*(?:command|def|input|include|import)|let|subfile|if[a-z]*|fi|else)(?![a-z])"
    r"|\\(?:Declare|[A-Za-z]+DocumentCommand|usepackage|RequirePackage|(?:re)?new|[a-z]+group)"
    r"|\{(?:document|comment|verbatim|lstlisting|minted)\}"
)


class _ReachedError(Exception):
    """The fragment is input here."""


class _Search(Gathered):
    """Follows a document as far as the fragment, for its definitions alone."""

    def __init__(self, folder: Path, fragment: Path) -> None:
        super().__init__(folder)
        self.fragment = fragment

    def include(self, names: list[Path], place: Place) -> Source | None:
        source = super().include(names, place)
        if source and Path(source.name).resolve() == self.fragment:
            raise _ReachedError
        return source and _skimmed(source)


def inherit_from_root(fragment: Source, project: Project, into: Gathered) -> Path | None:
    """Give `into` what is defined where the fragment is input. Returns the root's folder."""
    if _CLASS.search(fragment.text):
        return None
    path = Path(fragment.name)
    named = re.compile(
        rf"\\(?:input|include|subfile)\s*\{{(?:[^{{}}]*/)?{re.escape(path.stem)}[.}}]"
    )
    found: tuple[_Search, Path] | None = None
    for root in islice(_roots(project, path), MAX_ROOTS):
        search, base = _Search(project.folder, path.resolve()), Path(root.name).parent
        search.open_files = [Path(root.name).resolve()]
        try:
            read_latex(_skimmed(root), search, base)
        except _ReachedError:
            found = search, base
            break
        except DocumentError:
            continue  # a fault of another document, for all that is known
        if found is None and named.search(root.text):  # the line is commented out for now
            found = search, base
    if found is None:
        return None
    into.macros.defined |= found[0].macros.defined
    into.macros.theorems |= found[0].macros.theorems
    return found[1]


def _roots(project: Project, fragment: Path) -> Iterator[Source]:
    """The nearest first. One in a folder beside the fragment's has to name it."""
    for folder in project.above(fragment):
        roots = [s for s in project.sources(folder, (".tex", ".ltx")) if _CLASS.search(s.text)]
        yield from sorted(roots, key=lambda root: fragment.stem not in root.text)
    for folder in project.above(fragment):
        for beside in project.folders(folder):
            for source in project.sources(beside, (".tex", ".ltx")):
                if fragment.stem in source.text and _CLASS.search(source.text):
                    yield source


def _skimmed(source: Source) -> Source:
    """Without the paragraphs that define nothing, which are most of a book."""
    paragraphs = re.split(r"(\n[ \t]*\n)", source.text)
    return Source(source.name, "\n\n".join(filter(_MATTERS.search, paragraphs)))
