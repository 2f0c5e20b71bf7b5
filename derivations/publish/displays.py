"""A display that an author typed. An aligned chain gets its reasons in the margin."""

import re
from collections.abc import Callable

from ..verdicts.verdict import Printed
from .document import ChainBlock, ChainLink, Display, Words

_WRAPPED = re.compile(r"\\begin\{(aligned|align\*?|equation\*?|gather\*?)\}(.*)\\end\{\1\}")
_ROW = re.compile(r"([^&]*)&([^&]+)(?:&&\s*\\text\{(.*)\}\s*)?")
_NUMBERING = re.compile(r"\\label\{[^{}]*\}|\\nonumber|\\notag|\\qedhere")


def _ended(source: str) -> tuple[str, str]:
    found = re.fullmatch(r"(.*?)\s*((?<!\\)(?<!\\right)[.,])?", source.strip())
    assert found is not None
    return found[1], found[2] or ""


def display_of(
    source: str, math: Callable[[str], Printed], prose: Callable[[str], Words]
) -> Display | ChainBlock:
    source, layout = _NUMBERING.sub("", source).strip(), ""
    while found := _WRAPPED.fullmatch(source):
        layout, source = found[1], found[2].strip().removesuffix(r"\\")
    lines = source.split(r"\\")
    rows = [found for line in lines if (found := _ROW.fullmatch(line.strip()))]
    chain = len(rows) == len(lines) and not any(row[1].strip() for row in rows[1:])
    if layout and chain and rows[0][1].strip() and r"\begin" not in source:
        sides = [*(row[2].strip() for row in rows[:-1]), _ended(rows[-1][2])[0]]
        links = (ChainLink(math(x), prose(r[3] or "")) for x, r in zip(sides, rows, strict=True))
        return ChainBlock(math(rows[0][1].strip()), tuple(links), _ended(rows[-1][2])[1])
    if layout and not layout.startswith("equation"):
        return Display((math(rf"\begin{{aligned}}{source}\end{{aligned}}"),))
    source, punctuation = _ended(source)
    parts = [source] if re.search(r"\\(?:begin|left)", source) else re.split(r",\s*\\qquad", source)
    return Display(tuple(math(part.strip()) for part in parts), punctuation)
