"""What the formats share: numbers, the wording of references, and the order of a theorem's text."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..verdicts.verdict import Printed
from .document import (
    Algorithm,
    Block,
    CheckerComment,
    Code,
    Figure,
    Inline,
    Listing,
    Notes,
    Paragraph,
    Part,
    ProblemBlock,
    ProofBlock,
    Quotation,
    Reference,
    Section,
    Styled,
    TheoremBlock,
    Words,
    words,
)

SAFE_LINK = re.compile(r"(?:https?://|mailto:)[^\s\\{}]+")


class Numbering(NamedTuple):
    kind: str
    number: str
    numeral: str = ""  # of a part, such as (ii)


def _numeral(number: int) -> str:
    units = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
    return f"({'x' * (number // 10)}{units[number % 10]})"


def within(blocks: Sequence[Block]) -> Iterator[Block]:
    """The blocks, and those inside them, in the order of reading."""
    for block in blocks:
        yield block
        match block:
            case ProblemBlock():
                yield from within((*block.question, *block.answer))
            case Listing():
                yield from within([each for item in block.items for each in item])
            case Quotation():
                yield from within(block.blocks)
            case ProofBlock():
                yield from within(block.passage)


def labelled(section: Section) -> Iterator[str]:
    yield from [section.label] * bool(section.title)
    for block in within(section.blocks):
        if isinstance(block, TheoremBlock):
            yield from (part.label for part in block.parts)
        elif isinstance(block, ProblemBlock | Figure | Algorithm):
            yield block.label


def places(document: Notes) -> dict[str, Numbering]:
    """What each label refers to, numbered as LaTeX will number it."""
    found: dict[str, Numbering] = {}
    counts = Counter[str]()
    for section in document.sections:
        kind, theorems = "Appendix" if section.appendix else "Section", 0
        counts[kind] += bool(section.title)
        number = chr(ord("A") + counts[kind] - 1) if section.appendix else str(counts[kind])
        found |= {section.label: Numbering(kind, number)} if section.title else {}
        for block in within(section.blocks):
            if isinstance(block, TheoremBlock):
                theorems += 1
                own = f"{number}.{theorems}" if section.title else str(theorems)
                for position, part in enumerate(block.parts, start=1):
                    numeral = _numeral(position) if block.parts[1:] else ""
                    found[part.label] = Numbering(block.kind, own, numeral)
            elif isinstance(block, ProblemBlock | Figure | Algorithm):
                kind = block.kind if isinstance(block, ProblemBlock) else type(block).__name__
                counts[kind] += 1
                found[block.label] = Numbering(kind, str(counts[kind]))
    return found


def opened(blocks: Sequence[Block], lead: str) -> Sequence[Block]:
    """With a paragraph for the heading `lead` to run into, where none would come first."""
    first = next((block for block in blocks if not isinstance(block, CheckerComment)), None)
    return (Paragraph(()), *blocks) if lead and first and type(first) is not Paragraph else blocks


class Renderer(ABC):
    def __init__(self, document: Notes) -> None:
        self.places = places(document)
        self.siblings: set[str] = set()  # the parts of the theorem at hand

    @abstractmethod
    def text(self, plain: str) -> str: ...

    @abstractmethod
    def math(self, source: str) -> str: ...

    @abstractmethod
    def code(self, source: str) -> str: ...

    @abstractmethod
    def styled(self, piece: Styled) -> str: ...

    def titled(self, title: Words) -> str:
        """What follows the number in a heading."""
        return f" ({self.words(title)})." if title else "."

    def proof_heading(self, proof: ProofBlock) -> str:
        return "Proof" if proof.of is None else f"Proof of {self.inline(proof.of)}"

    def link(self, label: str) -> str:
        return self.text(self.name(label))

    def name(self, label: str) -> str:
        kind, number, numeral = self.places[label]
        return f"{kind}\N{NO-BREAK SPACE}{number}{numeral}"

    def inline(self, piece: Inline) -> str:
        match piece:
            case Printed():
                return self.math(piece.latex)
            case Reference() if piece.label not in self.places:
                return self.words(words(piece.name or piece.label))
            case Reference() if piece.label in self.siblings:
                return self.text(f"part\N{NO-BREAK SPACE}{self.places[piece.label].numeral}")
            case Reference():
                return self.link(piece.label)
            case Styled():
                return self.styled(piece)
            case Code():
                return self.code(piece.source)
        return self.text(piece)

    def words(self, running: Words) -> str:
        return "".join(map(self.inline, running))

    def enter(self, theorem: TheoremBlock) -> None:
        self.siblings = {part.label for part in theorem.parts if theorem.parts[1:]}

    def leave(self) -> None:
        self.siblings = set()

    def numeral(self, part: Part) -> str:
        return self.places[part.label].numeral

    def remarks(self, theorem: TheoremBlock) -> Words:
        """What the parts mean, in one paragraph. A remark that several share is made once."""
        first = {part.remark: part for part in reversed(theorem.parts) if part.remark}
        said: Words = ()
        for part in theorem.parts:
            if first.get(part.remark) is part:
                numeral = self.numeral(part) and f"{self.numeral(part)}\N{NO-BREAK SPACE}"
                said += (" " * bool(said) + numeral, *part.remark)
        return said

    def proof(self, theorem: TheoremBlock) -> tuple[Block, ...]:
        """The proofs of the parts, one after another."""
        blocks: tuple[Block, ...] = ()
        for part in theorem.parts:
            lead = self.numeral(part)
            for block in part.proof:
                if lead and isinstance(block, Paragraph):
                    blocks += (Paragraph((f"{lead} ", *block.words), new=lead != "(i)"),)
                    lead = ""
                else:
                    blocks += (block,)
        return blocks
