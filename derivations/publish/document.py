"""A document apart from any format. Each format has one renderer for these few kinds of part."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ..syntax import latex, text
from ..syntax.printing import relettered
from ..terms import Term
from ..verdicts.prose import pieces, unicode_formula
from ..verdicts.verdict import Printed


@dataclass(frozen=True)
class Reference:
    """To the section, theorem or part of a theorem that has this label."""

    label: str
    name: str = ""  # prose that stands in for it where the document lacks it


@dataclass(frozen=True)
class Code:
    source: str


@dataclass(frozen=True)
class Styled:
    kind: str  # em, strong or link
    words: Words
    target: str = ""  # of a link


Inline = str | Printed | Reference | Code | Styled  # a string is words only, and is escaped as such
Words = tuple[Inline, ...]


def words(*parts: Inline | Term | Words) -> Words:
    """Running text, from terms and from prose with formulas between $ signs."""
    result: list[Inline] = []
    for part in parts:
        if isinstance(part, str):
            result += [typed(p) if math else p for p, math in pieces(part)]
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


def typed(source: str) -> Printed:
    """A formula from LaTeX in the standard letters."""
    source = relettered(source)
    return Printed(unicode_formula(source), source)


def formula(term: Term) -> Printed:
    return Printed(text(term), latex(term))


@dataclass(frozen=True)
class Paragraph:
    """Running text. It carries on after a display, unless it is `new`."""

    words: Words
    new: bool = False


@dataclass(frozen=True)
class Display:
    """Formulas side by side, on a line of their own."""

    formulas: tuple[Printed, ...]
    punctuation: str = ""
    reason: Words = ()


@dataclass(frozen=True)
class ChainLink:
    """A relation sign with what follows it, and why it holds."""

    formula: Printed
    reason: Words


@dataclass(frozen=True)
class ChainBlock:
    start: Printed
    links: tuple[ChainLink, ...]
    punctuation: str = ""


@dataclass(frozen=True)
class Items:
    items: tuple[Words, ...]


@dataclass(frozen=True)
class TableBlock:
    """The first column names the rows, and the others hold numbers."""

    header: tuple[Words, ...]
    rows: tuple[tuple[Words, ...], ...]
    folded: bool = False  # it is long and narrow, so its parts may stand side by side


@dataclass(frozen=True)
class Listing:
    items: tuple[tuple[Block, ...], ...]
    numbered: bool


@dataclass(frozen=True)
class Quotation:
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Subheading:
    words: Words


@dataclass(frozen=True)
class Verbatim:
    text: str


@dataclass(frozen=True)
class CheckerComment:
    """A comment for `derive check`, such as "reset". A reader does not see it."""

    text: str


Passage = tuple[Paragraph | Display | ChainBlock | CheckerComment, ...]


@dataclass(frozen=True)
class Part:
    label: str
    title: Words
    statement: Passage
    remark: Words  # stands between the theorem and its proof
    proof: tuple[Block, ...]  # empty if it is cited, or proved elsewhere


@dataclass(frozen=True)
class TheoremBlock:
    """One result, or several small ones under one number."""

    kind: str  # Theorem, Proposition, Lemma, Corollary or Cited fact
    parts: tuple[Part, ...]
    opening: Passage = ()  # what several parts have in common


@dataclass(frozen=True)
class ProofBlock:
    """A proof apart from its statement."""

    of: Reference | None  # None if it follows its statement
    passage: tuple[Block, ...]


@dataclass(frozen=True)
class ProblemBlock:
    """An exercise with its solution, a false shortcut with its counterexample, or an example."""

    kind: str
    label: str
    title: Words
    question: tuple[Block, ...]
    heading: str
    answer: tuple[Block, ...]


Role = Literal["bound", "observed", "also"]  # dashed, solid, or dashed and dotted


@dataclass(frozen=True)
class Curve:
    name: str
    role: Role
    points: tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Panel:
    x_label: Words
    y_label: Words
    curves: tuple[Curve, ...]
    log_x: bool = False
    log_y: bool = False


@dataclass(frozen=True)
class Figure:
    label: str
    panels: tuple[Panel, ...]
    caption: Words


@dataclass(frozen=True)
class Algorithm:
    label: str
    title: Words
    lines: tuple[tuple[int, str, Words], ...]  # the depth, a keyword and what follows it
    caption: Words


Block = (
    Paragraph | Display | ChainBlock | CheckerComment | Items | TableBlock
    | Listing | Quotation | Subheading | Verbatim
    | TheoremBlock | ProofBlock | ProblemBlock | Figure | Algorithm
)  # fmt: skip


@dataclass(frozen=True)
class Section:
    label: str
    title: Words  # with none, it has no number: it is what stands before the first heading
    blocks: tuple[Block, ...]
    appendix: bool = False


@dataclass(frozen=True)
class Notes:
    title: Words
    sections: tuple[Section, ...]
    fragment: bool = False  # only the blocks, for someone else's document
    preface: Words = ()
    byline: tuple[str, ...] = ("", "")  # the author and the date
