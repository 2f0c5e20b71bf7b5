"""A document apart from any format. Each format has one renderer for these few kinds of part."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from ..prose import pieces, unicode_formula
from ..syntax import latex, text
from ..terms import Term
from ..verdict import Formula


@dataclass(frozen=True)
class Reference:
    """To the section, theorem or part of a theorem that has this label."""

    label: str


@dataclass(frozen=True)
class Code:
    source: str


Inline = str | Formula | Reference | Code  # a string is words only, and is escaped as such
Words = tuple[Inline, ...]


def words(*parts: Inline | Term | Words) -> Words:
    """Running text, from terms and from prose with formulas between $ signs."""
    result: list[Inline] = []
    for part in parts:
        if isinstance(part, str):
            result += [Formula(unicode_formula(p), p) if math else p for p, math in pieces(part)]
        elif isinstance(part, Term):
            result.append(formula(part))
        else:
            result += part if isinstance(part, tuple) else [part]
    return tuple(result)


def joined(items: Iterable[Words], last: str = " and ", between: str = ", ") -> Words:
    first, *rest = [*items] or [()]
    for position, item in enumerate(rest, start=1):
        first += (last if position == len(rest) else between, *item)
    return first


def formula(term: Term) -> Formula:
    return Formula(text(term), latex(term))


@dataclass(frozen=True)
class Paragraph:
    """Running text. It carries on after a display, unless it is `new`."""

    words: Words
    new: bool = False


@dataclass(frozen=True)
class Display:
    """Formulas side by side, on a line of their own."""

    formulas: tuple[Formula, ...]
    punctuation: str = ""
    reason: Words = ()


@dataclass(frozen=True)
class Link:
    """A relation sign with what follows it, and why it holds."""

    formula: Formula
    reason: Words


@dataclass(frozen=True)
class Chain:
    start: Formula
    links: tuple[Link, ...]
    punctuation: str = ""


@dataclass(frozen=True)
class Items:
    items: tuple[Words, ...]


@dataclass(frozen=True)
class Table:
    """The first column names the rows, and the others hold numbers."""

    header: tuple[str, ...]
    rows: tuple[tuple[Words, ...], ...]


Passage = tuple[Paragraph | Display | Chain, ...]


@dataclass(frozen=True)
class Part:
    label: str
    title: Words
    statement: Passage
    remark: Words  # stands between the theorem and its proof
    proof: Passage


@dataclass(frozen=True)
class Theorem:
    """One result, or several small ones under one number."""

    kind: str  # Theorem, Proposition, Lemma or Corollary
    parts: tuple[Part, ...]
    opening: Passage = ()  # what several parts have in common


Block = Paragraph | Display | Chain | Items | Table | Theorem


@dataclass(frozen=True)
class Section:
    label: str
    title: Words
    blocks: tuple[Block, ...]
    appendix: bool = False


@dataclass(frozen=True)
class Document:
    title: str
    sections: tuple[Section, ...]
