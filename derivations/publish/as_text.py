"""Blocks of a document as Unicode text, for a terminal."""

import textwrap
from collections.abc import Iterable

from ..verdicts.prose import columns
from ..verdicts.verdict import Printed
from .document import (
    ChainBlock,
    CheckerComment,
    Code,
    Display,
    Inline,
    Items,
    Paragraph,
    Reference,
    Styled,
    Words,
)

_WIDTH = 96
_INDENT = "    "
_GLUE = "\0"  # stands for a space at which no line may break


def _inline(piece: Inline) -> str:
    match piece:
        case Printed():
            return piece.text.replace(" ", _GLUE)
        case Reference():
            return piece.label
        case Styled():
            return _words(piece.words)
        case Code():
            return piece.source
    return piece


def _words(words: Words) -> str:
    return "".join(map(_inline, words))


def plain_words(words: Words) -> str:
    return _words(words).replace(_GLUE, " ")


def _filled(words: Words, first: str = "", rest: str = "") -> str:
    return textwrap.fill(
        _words(words),
        _WIDTH,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _chain(chain: ChainBlock) -> str:
    rows = [link.formula.text for link in chain.links]
    rows[-1] += chain.punctuation
    width = max(map(columns, rows))
    lines = [
        f"{_INDENT}  {row}{' ' * (width - columns(row))}   [{_words(link.reason)}]"
        if link.reason
        else f"{_INDENT}  {row}"
        for row, link in zip(rows, chain.links, strict=True)
    ]
    return "\n".join([_INDENT + chain.start.text, *lines])


def _block(block: Paragraph | Display | ChainBlock | Items) -> str:
    match block:
        case Paragraph():
            return "\n" * block.new + _filled(block.words)
        case Display():
            formulas = ",   ".join(formula.text for formula in block.formulas) + block.punctuation
            return _INDENT + formulas + (f"   [{_words(block.reason)}]" if block.reason else "")
        case ChainBlock():
            return _chain(block)
    return "\n".join(_filled(item, "  - ", _INDENT) for item in block.items)


def as_text(blocks: Iterable[Paragraph | Display | ChainBlock | CheckerComment | Items]) -> str:
    """A reference appears as the id that `derive show` takes."""
    visible = (block for block in blocks if not isinstance(block, CheckerComment))
    return "\n".join(map(_block, visible)).replace(_GLUE, " ")
