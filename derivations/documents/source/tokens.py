"""Source text as LaTeX tokens that remember where they stand."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream, LatexWalkerParseError
from pylatexenc.macrospec import LatexContextDb

from .pieces import Directive, DocumentError, Place

MAX_BYTES = 5_000_000
MAX_NOTEBOOK = 50_000_000  # most of a notebook is the pictures in its outputs
_VERBATIM = re.compile(r"[Vv]erbatim\*?|lstlisting|minted|comment|alltt|filecontents\*?|pycode")
_DIRECTIVE = re.compile(r"[%\s]*derive\s*:\s*(\w*)\s*(.*?)\s*", re.IGNORECASE | re.DOTALL)
_INTERNAL = re.compile(r"\\(?:[A-Za-z]+@|@[A-Za-z])[A-Za-z@]*")  # as after \makeatletter
_KINDS = {
    "brace_open": "open",
    "brace_close": "close",
    "begin_environment": "begin",
    "end_environment": "end",
    "mathmode_inline": "math",
    "mathmode_display": "math",
}


class Source:
    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
        self.lines = self.text.split("\n")
        self.starts = [0, *(found.end() for found in re.finditer("\n", self.text))]

    @classmethod
    def of(cls, path: Path, name: str) -> Source:
        try:
            with path.open("rb") as file:
                notebook = path.suffix.lower() == ".ipynb"
                return cls.read(file, name, MAX_NOTEBOOK if notebook else MAX_BYTES)
        except OSError as error:
            raise DocumentError(f"cannot read {name}: {error.strerror}") from None

    @classmethod
    def read(cls, file: BinaryIO, name: str, limit: int = MAX_BYTES) -> Source:
        content = file.read(limit + 1)
        if len(content) > limit:
            raise DocumentError(f"cannot read {name}: it is larger than {limit:,} bytes")
        if b"\0" in content:
            raise DocumentError(f"cannot read {name}: it is not text in UTF-8")
        return cls(name, content.decode("utf-8", errors="replace"))

    def place(self, offset: int, width: int = 1) -> Place:
        row = bisect_right(self.starts, offset) - 1
        return Place(self.name, row + 1, offset - self.starts[row] + 1, width, self.lines[row])


class Excerpt(Source):
    """Text that was decoded from a source. `origins` has the offset there of each character."""

    def __init__(self, whole: Source, text: str, origins: list[int]) -> None:
        super().__init__(whole.name, text)
        self.whole, self.origins = whole, origins

    @classmethod
    def of_changes(
        cls,
        whole: Source,
        text: str,
        start: int,
        pattern: re.Pattern[str],
        change: Callable[[re.Match[str]], str],
    ) -> Excerpt:
        """`text`, which stands at `start` in the whole, with each match changed."""
        parts, origins, at = [], list[int](), 0
        for found in pattern.finditer(text):
            new = change(found)
            parts += [text[at : found.start()], new]
            origins += range(start + at, start + found.start() + len(new))
            at = found.end()
        origins += range(start + at, start + len(text) + 1)
        return cls(whole, "".join(parts) + text[at:], origins)

    def place(self, offset: int, width: int = 1) -> Place:
        first, stop = (self.origins[min(at, len(self.text))] for at in (offset, offset + width))
        return self.whole.place(first, max(stop - first, 1))


class Token(NamedTuple):
    """`kind` is char, space, par, macro, open, close, begin, end, math or comment."""

    kind: str
    text: str  # of a macro, with its backslash; of begin and end, the environment's name
    source: Source
    offset: int
    width: int = 1
    depth: int = 0  # of the macro calls that produced it; -1 if it is not to be expanded

    @property
    def place(self) -> Place:
        return self.source.place(self.offset, self.width)

    def becomes(self, kind: str, text: str) -> Token:
        return self._replace(kind=kind, text=text)


def tokenise(source: Source, text: str | None = None, start: int = 0) -> Iterator[Token]:
    """The tokens of the source, or of `text`, which stands at `start` in it."""
    text = source.text if text is None else text
    # A line of spaces ends a paragraph as an empty one does.
    text = re.sub(r"\n([ \t]+)\n", r"\n\n\1", text)
    walker = LatexWalker(text, latex_context=LatexContextDb(), tolerant_parsing=False)
    state, at = walker.make_parsing_state(), 0
    while True:
        try:
            found = walker.get_token(at, parsing_state=state)
        except LatexWalkerEndOfStream:
            return
        except LatexWalkerParseError:  # a \begin with no name
            at = text.index("\\", at) + 1
            continue
        if found.pre_space:
            yield Token("space", " ", source, start + at)
        kind, written = _KINDS.get(found.tok, found.tok), found.arg
        at = found.pos + found.len - len(getattr(found, "post_space", ""))
        if kind == "macro":
            written = "\\" + written
            if internal := _INTERNAL.match(text, found.pos):
                written, at = internal[0], internal.end()
            at = _after_verbatim(written, text, at)
        elif kind == "begin" and _VERBATIM.fullmatch(written):
            stop = text.find(rf"\end{{{written}}}", at)
            at = len(text) if stop < 0 else stop
        elif written == "\n\n":
            kind = "par"
        yield Token(kind, written, source, start + found.pos, at - found.pos)


def _after_verbatim(macro: str, text: str, at: int) -> int:
    if macro not in (r"\verb", r"\lstinline", r"\url", r"\href"):
        return at
    found = re.compile(r"\*?(?:\[[^]\n]*\])?(?:\{[^}\n]*\}|(\S).*?\1)").match(text, at)
    return found.end() if found else at


def directive(comment: str, place: Place) -> Directive | None:
    found = _DIRECTIVE.fullmatch(comment)
    return found and Directive(found[1].lower(), found[2].strip("$"), place)


def written(tokens: Iterable[Token]) -> str:
    """The tokens as LaTeX again."""
    parts, after_word = [], False
    for token in tokens:
        text = token.text
        if token.kind in ("begin", "end"):
            text = rf"\{token.kind}{{{text}}}"
        elif token.kind in ("comment", "par"):
            text = " "
        parts.append(" " + text if after_word and text[:1].isalpha() else text)
        after_word = token.kind == "macro" and text[-1].isalpha()
    return " ".join("".join(parts).split())


class Stream:
    """Tokens that can be looked at and put back, with TeX's ways of taking arguments."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self._waiting = list(tokens)[::-1]

    def peek(self) -> Token | None:
        return self._waiting[-1] if self._waiting else None

    def take(self) -> Token | None:
        return self._waiting.pop() if self._waiting else None

    def push(self, tokens: list[Token]) -> None:
        self._waiting += reversed(tokens)

    def takes(self, text: str) -> bool:
        """Take the next token that is not a space, if it is this."""
        at = len(self._waiting) - 1
        while at >= 0 and self._waiting[at].kind in ("space", "comment"):
            at -= 1
        if at < 0 or self._waiting[at].text != text:
            return False
        del self._waiting[at:]
        return True

    def takes_match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Take the next few characters, if they match. A macro counts as its backslash."""
        found = pattern.match("".join(token.text[:1] or " " for token in self._waiting[:-41:-1]))
        del self._waiting[len(self._waiting) - (found.end() if found else 0) :]
        return found

    def argument(self) -> list[Token]:
        if self.takes("{"):
            return self.until("}")
        while self._waiting and self._waiting[-1].kind in ("space", "comment"):
            self._waiting.pop()
        ends = not self._waiting or self._waiting[-1].kind in ("close", "math", "end", "par")
        return [] if ends else [self._waiting.pop()]

    def optional(self, opener: str = "[", closer: str = "]") -> list[Token] | None:
        return self.until(closer) if self.takes(opener) else None

    def until(self, closer: str) -> list[Token]:
        """The tokens before the closer. If there is none, it stops with the paragraph."""
        taken: list[Token] = []
        depth = 0
        while self._waiting and self._waiting[-1].kind != "par":
            token = self._waiting.pop()
            if token.text == closer and depth <= 0 and token.kind != "comment":
                break
            depth += (token.kind == "open") - (token.kind == "close")
            taken.append(token)
        return taken
