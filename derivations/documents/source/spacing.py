r"""Telling a gap between two things from the spacing within one, however it is written."""

from __future__ import annotations

import re
from itertools import groupby

from .tokens import Stream, Token, written

# Widths are in ems, the width of a \quad.
_WIDTHS = {r"\,": 3 / 18, r"\:": 4 / 18, r"\;": 5 / 18, r"\!": -3 / 18, "~": 1 / 3, "\\ ": 1 / 3}
_UNITS = {"em": 1, "ex": 0.43, "mu": 1 / 18, "pt": 0.1, "px": 0.1, "mm": 0.28, "cm": 2.8, "in": 7.2}
_LENGTH = re.compile(rf" ?([-+]?(?:\d+\.?\d*|\.\d+)) ?({'|'.join(_UNITS)})")
_SKIPS = (r"\hspace", r"\mspace", r"\hskip", r"\mskip", r"\kern", r"\mkern")
_GAP = 0.95


def with_gaps(tokens: list[Token]) -> list[Token]:
    r"""Any space as wide as a `\quad` becomes one, and a narrower length becomes `\,`."""
    stream, measured = Stream(tokens), list[Token]()
    while (token := stream.take()) is not None:
        if token.kind == "macro" and token.text in _SKIPS:
            token = token.becomes("macro", r"\quad" if _length(stream) >= _GAP else r"\,")
        measured.append(token)
    kept: list[Token] = []
    for _, group in groupby(measured, lambda token: token.kind == "space" or token.text in _WIDTHS):
        run = list(group)
        wide = sum(_WIDTHS.get(token.text, 0) for token in run) >= _GAP
        kept += [run[0].becomes("macro", r"\quad")] if wide else run
    return kept


def _length(stream: Stream) -> float:
    """One that is not known, such as `\\fill`, counts as a gap."""
    stream.takes("*")
    found = stream.takes_match(_LENGTH) or _LENGTH.match(written(stream.argument()))
    return float(found[1]) * _UNITS[found[2]] if found else 1
