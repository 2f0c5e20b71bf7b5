"""What a text is split into. All of it is plain data, in the order of reading."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal

from ...runtime.errors import UsageError


@dataclass(frozen=True, slots=True)
class Place:
    """Lines and columns count from 1. What a macro produces has the place of its call."""

    file: str
    line: int
    column: int
    width: int = 1
    source: str = field(default="", repr=False, compare=False)  # the whole line

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class DocumentError(UsageError):
    """The document as a whole cannot be read. A bad formula never raises it."""


@dataclass(frozen=True)
class Prose:
    """The words between two other pieces, without their markup."""

    text: str
    place: Place


@dataclass(frozen=True)
class Directive:
    """A comment `derive: name argument`."""

    name: str
    argument: str
    place: Place


@dataclass(frozen=True)
class Structure:
    """A heading, either end of an environment or block, or the start of a paragraph or item."""

    kind: Literal["heading", "begin", "end", "paragraph", "item"]
    place: Place
    name: str = ""  # a heading's words; a block's kind in small letters, such as "lemma"
    level: int = 0  # of a heading: 1 is the highest


@dataclass(frozen=True)
class Notice:
    """Something was left unread, such as a file that `\\input` names."""

    message: str
    place: Place


@dataclass(eq=False)
class Relation:
    r"""One sign outside all brackets, with the expression on either side of it, in LaTeX.

    `sign` is one of `=`, `\le`, `\ge`, `<`, `>`, `\ne`, `:=`, `=:` and `\in`, however it was
    spelled; any other, such as `\approx` or `\to`, is as written. A side that is missing is "".
    """

    left: str
    sign: str
    right: str
    place: Place  # of the sign
    display: bool
    previous: Relation | None = field(default=None, repr=False)  # the link before it in a chain
    arrow: Literal["", "implies", "iff", "because"] = ""  # that leads to its chain
    quantifier: str = ""  # what follows ∀ or "for all", such as `k \ge 1`
    remark: str = ""  # the words on its row, and what is written over its sign
    aside: bool = False  # it follows the row's own chain after words or a gap: "if x > 0"
    certain: bool = True  # False if the layout leaves a side in doubt: never condemn it then
    # Its first and last signs in the text. The left side of a later link belongs to the one before.
    extent: tuple[Place, Place] | None = field(default=None, repr=False)

    @property
    def text(self) -> str:
        return f"{self.left} {self.sign} {self.right}".strip()

    @property
    def chain(self) -> list[Relation]:
        """The links from the start of its chain up to itself."""
        links = [self]
        while links[-1].previous is not None:
            links.append(links[-1].previous)
        return links[::-1]


@dataclass(frozen=True)
class Formula:
    """A display or an inline formula, with its macros expanded and its decoration removed."""

    latex: str
    display: bool
    place: Place
    relations: tuple[Relation, ...]

    @property
    def ends_sentence(self) -> bool:
        return bool(re.search(r"(?<!\\right)\.\W*(\\end\{[^{}]*\}\W*)*$", self.latex[-60:]))


Piece = Prose | Directive | Structure | Notice | Formula
