"""How a document was understood, without any proof."""

from __future__ import annotations

import os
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


class Symbol(NamedTuple):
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
    symbols: Sequence[Symbol]
    relations: Sequence[ReadRelation]
    notices: Sequence[Notice]

    def __repr__(self) -> str:
        names = [printable(readable(f"${symbol.name}$")) for symbol in self.symbols]
        width = min(max(map(len, names), default=0), 24)
        rows = (
            f"{x:<{width}}  {y.meaning} (line {y.place.line})"
            for x, y in zip(names, self.symbols, strict=True)
        )
        unread = [
            diagnostic(f"not read: {x.message}", x.place) for x in self.relations if x.message
        ]
        total = f"{counted(len(self.relations), 'relation')}: {len(self.relations) - len(unread):,} read, {len(unread):,} unreadable"
        return "\n\n".join(filter(None, ["\n".join(rows), *unread, total]))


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
    found = line.readings[0] if line.readings else None
    if (
        found is None
        or found.unknowns
        or not found.term.free
        or not all(v.name.replace("_", "").isalnum() for v in found.term.free)
    ):
        written = line.relation.text if line.relation else line.text
        if found is None or found.term.free or not found.term.args:
            return Printed(written, written)
    assert found is not None
    return Printed(text(found.term), latex(found.term))


def _symbols(lines: Sequence[Line]) -> Iterator[Symbol]:
    """A symbol is listed again only where it changes its meaning."""
    seen: set[tuple[str, str]] = set()
    for line in lines:
        for name, meaning in line.readings[0].meanings.items() if line.readings else ():
            defined = (
                line.defines is not None
                and line.sides
                and name.startswith(line.sides[0].letter) | (f"\\{line.sides[0].letter}" in name)
            )
            if (name, meaning) not in seen:
                seen.add((name, meaning))
                yield Symbol(name, meaning + ", defined here" * bool(defined), line.place)
