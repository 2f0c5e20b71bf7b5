"""Collecting the pieces of a text, whatever its markup."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from .chains import Chains
from .macros import Macros
from .pieces import Directive, DocumentError, Notice, Piece, Place, Prose, Structure
from .tokens import Source, Token, directive

MAX_INCLUDES = 1000
MAX_FORMULA = 15_000  # tokens, once macros are expanded


class Gathered:
    """`folder` is the project's, outside which no file is read. With None, none is."""

    def __init__(self, folder: Path | None = None) -> None:
        self.pieces: list[Piece] = []
        self.macros, self.folder = Macros(), folder
        self.open_files: list[Path] = []
        self._chains, self._included = Chains(), 0
        self._words: list[str] = []
        self._start: Place | None = None

    def words(self, text: str, source: Source, offset: int) -> None:
        if self._start is None and text.strip():
            self._start = source.place(offset + len(text) - len(text.lstrip()))
        self._words.append(text)

    def flush(self) -> None:
        text = " ".join("".join(self._words).split())
        if self._start is not None:
            self.pieces.append(Prose(text, self._start))
            self._chains.prose(f" {text} ")
        self._words, self._start = [], None

    def add(self, piece: Directive | Structure | Notice | None) -> None:
        if piece is None:
            return
        self.flush()
        if isinstance(piece, Structure) and piece.kind == "heading":
            self._chains.interrupt()
        repeated = isinstance(piece, Structure) and piece.kind == "paragraph"
        if not (repeated and (not self.pieces or isinstance(self.pieces[-1], Structure))):
            self.pieces.append(piece)

    def formula(self, tokens: list[Token], display: bool, place: Place) -> None:
        """The tokens have their macros expanded already."""
        self.flush()
        for token in tokens:
            if token.kind == "comment":
                self.add(directive(token.text, token.place))
        if len(tokens) > MAX_FORMULA:
            self.add(Notice(f"this formula was not read: it has over {MAX_FORMULA:,} signs", place))
            self._chains.interrupt()
            return
        formula = self._chains.formula(tokens, display, place)
        if formula.latex:
            self.pieces.append(formula)

    def drop_preamble(self) -> None:
        """What stood there was not text, unless this is a part within a larger document."""
        self.flush()
        if len(self.open_files) <= 1:
            self.pieces = [p for p in self.pieces if isinstance(p, Directive | Notice)]

    def follow(
        self, names: list[Path], place: Place, read: Callable[[Source, Gathered], None]
    ) -> None:
        """Read a file that the text includes."""
        if (source := self.include(names, place)) is not None:
            self.open_files.append(Path(source.name).resolve())
            read(source, self)
            self.open_files.pop()

    def include(self, names: list[Path], place: Place) -> Source | None:
        """The first of these files that there is, if it may be read."""
        try:
            path = next((name for name in names if self.folder and name.is_file()), None)
        except (OSError, ValueError):
            path = None
        if self.folder is None or path is None or not path.resolve().is_relative_to(self.folder):
            why = "there is no such file in the project's folder"
            self.add(Notice(f"{names[0].name} was not read: {why}", place))
            return None
        if path.resolve() in self.open_files:
            raise DocumentError(f"{place}: {path.name} includes itself")
        self._included += 1
        if self._included > MAX_INCLUDES or len(self.open_files) > 30:
            raise DocumentError(f"{place}: too many files are included")
        return Source.of(path, path.as_posix())
