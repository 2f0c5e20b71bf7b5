"""A lecture file: what it pulls in, and the document that it makes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from ..documents.source.macros import Macros
from ..documents.source.tokens import Source, tokenise
from ..library import Result, Topic
from ..results.catalogue import collection
from ..results.passages_of import KINDS, stretches
from ..results.verification import Verification
from ..runtime.errors import UsageError
from ..runtime.options import File
from ..syntax.notation_file import load_notation
from .appendices import what_was_checked
from .composing import Composer
from .document import Notes, Section, words
from .markup import Element, Manuscript, Marked, Run, Tag, TypedMath
from .rendering import labelled
from .shelf import shipped_lectures, unknown

_HEADER = ("title", "author", "date", "notation", "results", "letters", "examples")
_SUFFIXES = (".md", ".markdown", ".qmd")


def lecture_among(ids: Sequence[str]) -> Path | None:
    """The file or the shipped lecture that the arguments name, if any."""
    shipped = shipped_lectures()
    files = [Path(id) if id.lower().endswith(_SUFFIXES) else shipped.get(id.lower()) for id in ids]
    if any(files) and ids[1:]:
        raise UsageError("give one lecture, and no ids: the lecture names its own results")
    return files[0] if files else None


def _flattened(runs: Sequence[Run]) -> Iterator[Run]:
    for run in runs:
        yield from _flattened(run.pieces) if isinstance(run, Marked) else [run]


class Lecture:
    """`results` and `notation` take the place of the files that its header names."""

    def __init__(self, path: Path, results: File = None, notation: File = None) -> None:
        self.path, self.manuscript = path, Manuscript(Source.of(path, str(path)))
        self.header = header = self.manuscript.header
        for key, value in header.items():
            if key not in _HEADER:
                raise UsageError(f"{path}: {unknown('entry of the header', key, list(_HEADER))}")
            if not isinstance(value, dict if key == "examples" else str):
                kind = "a table of named examples" if key == "examples" else "one line of text"
                raise UsageError(f"{path}: {key} must be {kind}")
        if header.get("letters", "standard") not in ("standard", "own"):
            raise UsageError(f"{path}: letters must be standard or own")
        if header.get("results", "").lower().endswith(".py"):
            raise UsageError(f"{path}: a lecture cannot run a program; give it with --results")
        self.own_letters = header.get("letters") == "own"
        self.notation_file = notation or self._named("notation")
        self.notation = load_notation(self.notation_file)
        self.elements = [x for each in self.manuscript.elements for x in each.walk()]
        self.runs = [run for element in self.elements for run in _flattened(element.runs)]
        self._stated = [x.tag for x in self.elements if x.kind == "block" and x.tag.name in KINDS]
        files = (results or self._named("results"), path if self._stated else None)
        self.results = tuple(file for file in files if file)

    def _named(self, key: str) -> Path | None:
        return self.path.parent / self.header[key] if self.header.get(key) else None

    @cached_property
    def last(self) -> Topic:
        return collection(self.results)

    def pulled(self, *calls: str) -> list[Result]:
        """The results that these calls name, and those that the lecture itself states."""
        finder = Composer(self.last)
        tags = [run for run in self.runs if isinstance(run, Tag) and run.name in calls]
        found = [finder.result(tag, id) for tag in tags for id in tag.arguments]
        return list(dict.fromkeys([*found, *map(finder.written_at, self._stated)]))

    @cached_property
    def lines_of_results(self) -> set[int]:
        """Of the results that it states, and of the proof after each."""
        found = stretches(self.path) if self._stated else []
        own = (pair for pair in pairwise(found) if pair[0].kind in KINDS)
        return {line for pair in own for each in pair if each.kind for line, _ in each.lines}

    @property
    def formulas(self) -> list[str]:
        return [run.source for run in self.runs if isinstance(run, TypedMath)]

    def composer(self, seed: int, solutions: bool) -> Composer:
        macros = Macros()
        sources = [Source.of(file, str(file)) for file in self.notation.macros]
        for source in (*sources, Source(str(self.path), "\n".join(self.manuscript.macros))):
            macros.expanded(list(tokenise(source)))
        examples = self.header.get("examples")
        return Composer(self.last, seed, solutions, examples, macros, self.own_letters)

    def document(self, composer: Composer, title: str | None = None) -> Notes:
        """The highest level of heading, below a title, opens the sections."""
        elements = list(self.manuscript.elements)
        tops = [x for x in elements if x.tag.name == "h1"]
        own_title = words(self.header.get("title", ""))
        if not own_title and len(tops) == 1:
            own_title = composer.words(tops[0].runs)
            elements.remove(tops[0])
        level = min((x.tag.name for x in elements if x.kind == "heading"), default="")
        groups: list[tuple[Element | None, list[Element]]] = [(None, [])]
        for element in elements:
            if element.kind == "heading" and element.tag.name == level:
                groups.append((element, []))
            else:
                groups[-1][1].append(element)
        sections = tuple(
            Section(
                (heading and heading.tag.label) or f"section-{number}",
                composer.words(heading.runs) if heading else (),
                composer.blocks(own),
            )
            for number, (heading, own) in enumerate(groups)
        )
        byline = tuple(self.header.get(key, "") for key in ("author", "date"))
        notes = Notes(
            (title,) if title else own_title or (self.path.stem,), sections, byline=byline
        )
        self._check_labels(notes, composer)
        return notes

    def _check_labels(self, notes: Notes, composer: Composer) -> None:
        labels = [label for section in notes.sections for label in labelled(section)]
        if twice := [label for label in labels if labels.count(label) > 1]:
            raise UsageError(f"{self.path}: {twice[0]} stands in it twice")
        known = [*labels, *(result.name for result in self.last.results())]
        for tag in composer.references:
            if tag.argument.lower() not in known:
                raise tag.fault(unknown("label or result", tag.argument, known))

    def cited(self, composer: Composer) -> list[Result]:
        """The results that are referred to, in the text or in a printed proof, and not printed."""
        named = {tag.argument.lower() for tag in composer.references}
        named |= {each.name for result in self.pulled("proof") for each in result.cites}
        named |= {result.name for result in composer.quoted}
        printed = self.pulled("result")
        return [x for x in self.last.results() if x.name in named and x not in printed]


def with_appendix(
    notes: Notes, checks: Sequence[Verification], cited: Sequence[Result], seed: int
) -> Notes:
    if not checks and not cited:
        return notes
    return replace(notes, sections=(*notes.sections, what_was_checked(checks, cited, seed)))
