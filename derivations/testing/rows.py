"""The row of a display that a label numbers."""

import re
import sys
from collections.abc import Iterable, Iterator

from ..documents import Place

Position = tuple[int, int]  # a line and a column

_TOKEN = re.compile(r"\\(begin|end)\s*\{([^{}]*)\}|\\.|[{}]")
_NUMBERED_BY_ROW = re.compile(r"(?:(?:fl)?align|alignat|gather|(?:IEEE)?eqnarray)\*?")


def position(place: Place) -> Position:
    return place.line, place.column


def _breaks(display: Position, lines: Iterable[tuple[int, str]]) -> Iterator[Position]:
    """A break within braces, `split` or `cases` starts no row that has a number of its own."""
    depth = 0
    for number, line in lines:
        for token in _TOKEN.finditer(line) if number >= display[0] else ():
            at = number, token.start() + 1
            if at < display or _NUMBERED_BY_ROW.fullmatch(token[2] or ""):
                continue
            sign = token[1] or token[0]
            depth += (sign in ("begin", "{")) - (sign in ("end", "}"))
            if sign == r"\\" and depth <= 0:
                yield at


def row_of(
    label: Position, display: Position, lines: Iterable[tuple[int, str]]
) -> tuple[Position, Position]:
    """Where the row starts, and a place from which on the display has none of it."""
    start = display
    for at in _breaks(display, lines):
        if at > label:
            return start, at
        start = at
    return start, (sys.maxsize, 0)
