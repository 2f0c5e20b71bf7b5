"""How pieces of a formula are set side by side, in LaTeX and in Unicode."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from enum import IntEnum
from typing import NamedTuple

from .names import ADVANTAGE, Name, Notation, letter_of
from .table import ACCENTS, BRACKETS, LETTERS, SIGNS, SUBSCRIPTS, SUPERSCRIPTS, Sign


class Level(IntEnum):
    """How tightly a piece holds together."""

    BINDER = 0
    IFF = 1
    IMPLIES = 2
    OR = 3
    AND = 4
    RELATION = 5
    SUM = 6
    SLASH = 7
    PRODUCT = 8
    CALL = 9
    RAISED = 10
    ATOM = 11


class Piece(NamedTuple):
    source: str
    level: Level = Level.ATOM
    tall: bool = False
    greedy: bool = False  # like a sum, it would take in a factor written after it


class Style(ABC):
    stacks: bool  # whether fractions can be set one part above the other

    def __init__(self, notation: Notation) -> None:
        self.notation = notation

    @abstractmethod
    def spell(self, sign: Sign) -> str: ...

    @abstractmethod
    def word(self, word: str, operator: bool = False) -> str: ...

    @abstractmethod
    def accented(self, letter: str, accent: str, base: str) -> str: ...

    @abstractmethod
    def scripted(self, base: str, below: str = "", above: str = "") -> str: ...

    @abstractmethod
    def beside(self, left: str, right: str) -> str: ...

    @abstractmethod
    def enclose(self, bracket: str, inside: Piece) -> Piece: ...

    @abstractmethod
    def root(self, inside: Piece) -> Piece: ...

    def sign(self, name: str) -> str:
        return self.spell(SIGNS[name])

    def letter(self, base: str) -> str:
        if base in self.notation.symbols:
            base = letter_of(self.notation.symbols[base])
        elif base == ADVANTAGE:
            base = "A"
        if base in LETTERS:
            return self.spell(LETTERS[base])
        return base if re.fullmatch("[A-Za-z]|[0-9]+", base) else self.word(base)

    def name(self, name: Name, below: str = "", above: str = "", is_set: bool = False) -> Piece:
        written = self.letter(ADVANTAGE if name.base == "A" and not is_set else name.base)
        if name.accent:
            written = self.accented(written, name.accent, name.base)
        if name.label:
            label = self.sign(name.label) if name.label in ("max", "min") else None
            label = label or self.letter(name.label)
            below = f"{label},{below}" if below else label
        above = self.sign("star") if name.star else above
        level = Level.RAISED if above or name.primes else Level.ATOM
        return Piece(self.scripted(written + "'" * name.primes, below, above), level)

    def infix(self, sign: str, parts: list[Piece], level: Level) -> Piece:
        written = f" {self.sign(sign)} ".join(part.source for part in parts)
        return Piece(written, level, any(part.tall for part in parts))

    def listed(self, parts: list[Piece], comma: str = ", ") -> Piece:
        written = comma.join(part.source for part in parts)
        return Piece(written, Level.BINDER, any(part.tall for part in parts))

    def at_least(self, level: Level, piece: Piece) -> Piece:
        return piece if piece.level >= level else self.enclose("round", piece)

    def call(self, head: str, inside: Piece, bracket: str = "round") -> Piece:
        return Piece(head + self.enclose(bracket, inside).source, Level.CALL, inside.tall)


_ESCAPES = {char: "\\" + char for char in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    **{"⟦": "[[", "⟧": "]]", "↓": r"\_"},  # in the name of an unknown
}
_GREEK = {sign.text: f"${sign.latex}$" for sign in LETTERS.values()}


def _escaped(char: str) -> str:
    plain = char if " " <= char <= "~" else f"U+{ord(char):04X}"
    return _ESCAPES.get(char) or _GREEK.get(char) or plain


class Latex(Style):
    stacks = True

    def spell(self, sign: Sign) -> str:
        return sign.latex

    def letter(self, base: str) -> str:
        chosen = self.notation.symbols.get(base, "")
        return chosen if chosen.startswith((r"\math", r"\var")) else super().letter(base)

    def word(self, word: str, operator: bool = False) -> str:
        if re.fullmatch("[A-Za-z0-9]+", word):
            return rf"\operatorname{{{word}}}" if operator else rf"\mathrm{{{word}}}"
        return rf"\text{{{''.join(map(_escaped, word))}}}"

    def accented(self, letter: str, accent: str, base: str) -> str:
        chosen = self.notation.symbols
        command = chosen.get(f"{base}_{accent}") or chosen.get(accent, ACCENTS[accent].latex)
        if "{" in letter or letter.isdigit():
            return f"{command}{{{letter}}}"
        return command + (letter if letter.startswith("\\") else f" {letter}")

    def scripted(self, base: str, below: str = "", above: str = "") -> str:
        for mark, script in (("_", below), ("^", above)):
            if script:
                lone = len(script) == 1 or script in (r"\infty", r"\star", r"\top")
                base += mark + (script if lone else f"{{{script}}}")
        return base

    def beside(self, left: str, right: str) -> str:
        tight = re.fullmatch(r"[\d.]+", left) and not right.startswith(r"\frac")
        sizes = re.search(r"\|[A-Z]\|$", left) and re.match(r"\|[A-Z]\|", right)
        return left + ("" if tight or sizes else " ") + right

    def enclose(self, bracket: str, inside: Piece) -> Piece:
        left, right = (sign.latex for sign in BRACKETS[bracket])
        if inside.tall:
            left, right = rf"\left{left} ", rf" \right{right}"
        elif bracket in ("abs", "norm") and _has_bars(bracket, inside.source):
            left, right = rf"\bigl{left} ", rf" \bigr{right}"
        elif bracket in ("abs", "norm") and re.match(
            r"-|\\(max|min|log|exp|sup|inf)", inside.source
        ):
            # After a plain bar, TeX would space a sign or an operator as if it stood between two.
            left, right = (r"\lvert ", r" \rvert") if bracket == "abs" else (r"\lVert ", r" \rVert")
        elif left[-1].isalpha():
            left, right = f"{left} ", f" {right}"
        return Piece(left + inside.source + right, Level.ATOM, inside.tall)

    def root(self, inside: Piece) -> Piece:
        return Piece(rf"\sqrt{{{inside.source}}}", Level.CALL, inside.tall)


def _has_bars(bracket: str, source: str) -> bool:
    """Whether bars around this could be paired with bars inside it."""
    return ("|" if bracket == "abs" else r"\|") in source


class Unicode(Style):
    stacks = False

    def spell(self, sign: Sign) -> str:
        return sign.text

    def word(self, word: str, operator: bool = False) -> str:
        return word if word.isprintable() else ascii(word)

    def accented(self, letter: str, accent: str, base: str) -> str:
        return letter + ACCENTS[accent].text

    def scripted(self, base: str, below: str = "", above: str = "") -> str:
        if below == "∞":
            base += below
        elif below:
            base += self._script("_", below, SUBSCRIPTS)
        if above in ("⋆", "⊤"):
            return base + ("ᵀ" if above == "⊤" else "^*" if below else "*")
        if base.endswith("}") and above.isdecimal():
            return f"{base}^{above}"
        return base + (self._script("^", above, SUPERSCRIPTS) if above else "")

    @staticmethod
    def _script(mark: str, script: str, small: dict[str, str]) -> str:
        if re.fullmatch("−?[0-9]+", script):
            return "".join(small[char] for char in script)
        return mark + (script if len(script) == 1 or script == "max" else f"{{{script}}}")

    def beside(self, left: str, right: str) -> str:
        # Latin letters in a row could spell a word, and a script must be seen to end.
        greek = "[α-ω]"
        tight = (
            re.fullmatch(r"[\d.]+", left)
            or (re.fullmatch(rf"[\d.]*{greek}", left) and re.match(f"[A-Z(‖|Π]|{greek}", right))
            or (re.fullmatch(r"[\d.]*[a-z]", left) and re.match(rf"\(|{greek}", right))
            or (re.fullmatch("T\u0302?", left) and re.match("[QV(]", right))
            or (left.endswith(")") and right.startswith("("))
            or (re.search(r"\|[A-Z]\|$", left) and re.match(r"\|[A-Z]\|", right))
        )
        return left + ("" if tight and not re.match("[A-Za-z]{2}", right) else " ") + right

    def enclose(self, bracket: str, inside: Piece) -> Piece:
        left, right = (sign.text for sign in BRACKETS[bracket])
        source = inside.source
        if bracket in ("abs", "norm"):
            # Plain bars have no sizes, so one that follows a factor would close the outer pair.
            if re.search(rf"[^\s(+−,·/{left}]\s?\{left}[^\s)∞₁₂,/]", source.replace("|S||A|", "S")):
                source = f"({source})"
            elif source.startswith(left) or source.endswith(left):
                source = f" {source} "
        return Piece(left + source + right)

    def root(self, inside: Piece) -> Piece:
        lone = len(inside.source) == 1 or inside.source.isdecimal()
        return Piece(f"√{inside.source}" if lone else f"√({inside.source})", Level.CALL)
