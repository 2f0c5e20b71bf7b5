"""How a document was understood, without any proof."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..syntax import latex, text
from ..syntax.notation_file import load_notation
from ..verdicts.prose import counted, readable
from ..verdicts.verdict import Printed
from .findings import diagnostic, printable
from .lines import Line
from .reading import read_document
from .source.pieces import Notice, Place
from .source.splitting import split_file


class SymbolMeaning(NamedTuple):
    name: str  # in LaTeX
    meaning: str
    place: Place  # of the relation that settled it


class ReadRelation(NamedTuple):
    place: Place
    reading: Printed
    message: str  # why it is unreadable, or "" if it was read

    def as_dict(self) -> dict[str, Any]:
        file, line, column = self.place.file, self.place.line, self.place.column
        verdict = (
            {"verdict": "unreadable", "message": self.message}
            if self.message
            else {"verdict": "read"}
        )
        return {
            "file": file,
            "line": line,
            "column": column,
            "reading": self.reading.latex,
            **verdict,
        }


@dataclass(frozen=True, repr=False)
class DocumentReading:
    symbols: Sequence[SymbolMeaning]
    relations: Sequence[ReadRelation]
    notices: Sequence[Notice]

    def __repr__(self) -> str:
        names = [printable(spoken(symbol.name)) for symbol in self.symbols]
        width = min(max(map(len, names), default=0), 24)
        rows = (
            f"{x:<{width}}  {y.meaning} (line {y.place.line})"
            for x, y in zip(names, self.symbols, strict=True)
        )
        unread = [
            diagnostic(f"not read: {x.message}", x.place) for x in self.relations if x.message
        ]
        counts = f"{len(self.relations) - len(unread):,} read, {len(unread):,} unreadable"
        total = f"{counted(len(self.relations), 'relation')}: {counts}"
        return "\n\n".join(filter(None, ["\n".join(rows), *unread, total]))


def spoken(name: str) -> str:
    """A macro that is not defined has no sign, and is shown as it was typed."""
    known = all(readable(f"${macro}{{x}}$") != "x" for macro in re.findall(r"\\[A-Za-z]+", name))
    return readable(f"${name}$") if known else name


def read(
    file: str | os.PathLike[str],
    *,
    macros: Iterable[str | os.PathLike[str]] = (),
    notation: str | os.PathLike[str] | None = None,
) -> DocumentReading:
    """What each symbol of a document is taken to be, and what cannot be read."""
    own = load_notation(notation)
    document = read_document(split_file(file, [*own.macros, *macros]), own.notation, own.given)
    lines = document.in_order()
    relations = [
        ReadRelation(x.place, shown(x), x.message * (x.role == "unreadable")) for x in lines
    ]
    return DocumentReading([*_symbols(lines)], relations, document.notices)


def shown(line: Line) -> Printed:
    """Its reading, or its own text if the reading has symbols that the author would not know."""
    if line.readings and line.term.args and not line.readings[0].unknowns:
        plain = all(v.name.replace("_", "").isalnum() for v in line.term.free)
        if plain:
            return Printed(text(line.term), latex(line.term))
    written = line.relation.text if line.relation else line.text
    return Printed(written, written)


def _symbols(lines: Sequence[Line]) -> Iterator[SymbolMeaning]:
    """A symbol is listed again only where it takes another meaning."""
    seen: set[tuple[str, str]] = set()
    for line in lines:
        for name, meaning in line.readings[0].meanings.items() if line.readings else ():
            if (name, meaning) not in seen:
                seen.add((name, meaning))
                yield SymbolMeaning(name, meaning, line.place)
