"""The reader's one error, and the limits beyond which it refuses input."""

from __future__ import annotations

import unicodedata
from typing import Any, Protocol, TypeVar

MAX_LENGTH = 10_000  # characters in one formula
MAX_NESTING = 40  # brackets and operators inside one another
MAX_DEPTH = 120  # of the term: a sum of n parts is n deep
MAX_DIGITS = 400  # in a numeral, written out in full
MAX_GIVENS = 60
MAX_READINGS = 64
MAX_STEPS = 20_000  # of elaboration, which tries several sorts where none is declared

_CONTEXT = 60
E = TypeVar("E", bound="ReadError")


class Span(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


class ReadError(ValueError):
    """`source[start:end]` cannot be read. `given` counts from 0, and is None for the claim."""

    is_refusal = False  # no other way of reading may be tried

    def __init__(
        self, message: str, source: str = "", start: int = 0, end: int = 0, given: int | None = None
    ) -> None:
        super().__init__(message)
        self.message, self.source, self.given = message, source, given
        self.start, self.end = start, end

    def __reduce__(self) -> tuple[Any, ...]:
        return ReadError, (self.message, self.source, self.start, self.end, self.given)

    def caret(self) -> str:
        """The line at fault, and under it a line that marks the place."""
        before = self.source[: self.start].rpartition("\n")[2]
        rest = self.source[self.start :].partition("\n")[0].rstrip("\r")
        length = min(self.end - self.start, _CONTEXT)
        before = before if len(before) <= _CONTEXT else "…" + before[-_CONTEXT:]
        rest = rest if len(rest) <= 2 * _CONTEXT else rest[: 2 * _CONTEXT] + "…"
        line = "".join(char if char.isprintable() else " " for char in before + rest)
        return f"{line}\n{' ' * _width(before)}{'^' * max(1, _width(rest[:length]))}"

    def __str__(self) -> str:
        where = "" if self.given is None else f"in given {self.given + 1}: "
        lines = self.caret().split("\n") if self.source.strip() else []
        return "\n    ".join([where + self.message, *lines])


def _width(written: str) -> int:
    spacing = [char for char in written if not unicodedata.combining(char)]
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in spacing)


def fault(place: Span, message: str) -> ReadError:
    """An error at this place; whoever knows the source text fills it in."""
    return ReadError(message, "", place.start, place.end)


def as_refusal(error: E) -> E:
    error.is_refusal = True
    return error


def refusal(place: Span, message: str) -> ReadError:
    """An error that asks which of two things is meant, or names a limit."""
    return as_refusal(fault(place, message))
