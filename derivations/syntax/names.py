"""Variables' names, taken apart, and the letters that an author prefers for them."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from .table import ACCENTS, LETTERS


class Name(NamedTuple):
    """`pi_hat_star` or `c_2`, as the base letter and what is written around it."""

    base: str
    accent: str = ""
    star: bool = False
    primes: int = 0
    label: str = ""

    @classmethod
    def of(cls, name: str) -> Name:
        base, *parts = name.split("_")
        if not base or not all(parts):
            return cls(name)
        accent = next((part for part in parts if part in ACCENTS), "")
        label = "_".join(part for part in parts if part not in (accent, "star", "prime", "staged"))
        return cls(base, accent, "star" in parts, parts.count("prime"), label)

    def __str__(self) -> str:
        marks = ["star"] * self.star + ["prime"] * self.primes
        return "_".join(filter(None, [self.base, self.accent, *marks, self.label]))


ADVANTAGE = "advantage"  # its letter is that of the set of actions, and is renamed apart from it
_COMMANDS = {spelling for sign in ACCENTS.values() for spelling in sign.spellings}
_SPARE = ("zeta", "xi", "chi", "psi", "kappa", "theta", "Gamma", "Lambda", "Psi", "Theta", "Xi")
_SYMBOL = re.compile(r"\\math(?:cal|bb|bf|sf|rm|it|frak)\{([A-Za-z])\}|([A-Za-z])|\\?([A-Za-z]+)")


def letter_of(spelling: str) -> str:
    r"""The letter in `B`, `\mathcal{B}`, `\beta` or `β`."""
    for name, sign in LETTERS.items():
        if spelling in sign.spellings:
            return name
    found = _SYMBOL.fullmatch(spelling)
    if found is None or found[3]:
        raise ValueError(
            rf"{spelling or 'an empty value'} is not a letter such as B, \mathcal{{B}} or \beta"
        )
    return found[1] or found[2]


def _accent_entry(meant: str, written: str) -> tuple[str, str] | None:
    r"""`Q_hat = '\widehat{Q}'` as ("Q_hat", r"\widehat"), and `hat = '\widehat'` as it is."""
    command, letter = re.findall(r"(?s)^(\\[a-z]+|)\s*\{?(.*?)\}?$", written)[0]
    accent = next((name for name, sign in ACCENTS.items() if command in sign.spellings), None)
    if accent is None:
        return None
    usual = re.sub(rf"^\\?{accent}\b|_{accent}$|[{{}} ]", "", meant)
    if (
        accent not in meant
        or bool(usual) != bool(letter)
        or (usual and letter_of(usual) != letter_of(letter))
    ):
        key = f"{letter}_{accent}" if letter else accent
        raise ValueError(f"an accent changes only its look: write {key} = '{written}'")
    return f"{letter_of(usual)}_{accent}" if usual else accent, command


def known_as(name: str, known: Collection[str]) -> str | None:
    """The one that a typed name means: `eps_P` is ε_P, `|S|` is S and `e[0]` is e_0. Underscores
    and letter case count only to break a tie."""
    for fold in (str, lambda x: x.replace("_", ""), lambda x: x.replace("_", "").lower()):
        same = [other for other in known if fold(_spelling(other)) == fold(_spelling(name))]
        if len(same) == 1:
            return same[0]
    return None


def _spelling(name: str) -> str:
    base, joint, label = re.sub(r"[\\{}|\]\s]", "", name).replace("[", "_").partition("_")
    with suppress(ValueError):
        base = letter_of(base)
    return base + joint + label


@dataclass(frozen=True)
class Notation:
    r"""An author's letters: `symbols={"T": r"\mathcal{B}"}` is printed and read, and
    `aliases={"q": "Q"}` is only read. Hats, stars and scripts carry over."""

    symbols: Mapping[str, str] = field(default_factory=dict)
    aliases: Mapping[str, str] = field(default_factory=dict)
    meanings: Mapping[str, str] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        symbols: dict[str, str] = {}
        pairs = list(self.aliases.items())
        for meant, written in self.symbols.items():
            if meant == ADVANTAGE:
                key, pairs = meant, [*pairs, (written, "A")]
            elif re.fullmatch(rf"(?:\w+_)?(?:{'|'.join(ACCENTS)})", meant) and written in _COMMANDS:
                key = meant
            elif entry := _accent_entry(meant, written):
                key, written = entry
            else:
                key, pairs = letter_of(meant), [*pairs, (written, meant)]
            if symbols.setdefault(key, written) != written:
                raise ValueError(f"{meant} is given two letters")
        meanings: dict[str, str] = {}
        for written, meant in pairs:
            if meanings.setdefault(letter_of(written), letter_of(meant)) != letter_of(meant):
                raise ValueError(f"{written} is given two meanings")
        object.__setattr__(self, "symbols", symbols)
        object.__setattr__(self, "meanings", meanings)

    def without_blackboard(self, source: str) -> str:
        r"""An author's `\mathbb{P}` as a plain letter, and no probability. Places are kept."""
        for written in (*self.symbols.values(), *self.aliases):
            if written.startswith(r"\mathbb"):
                pattern = rf"\\mathbb\s*(?:\{{\s*{written[-2]}\s*\}}|{written[-2]})"
                source = re.sub(pattern, lambda x: x[0].replace("bb", "rm", 1), source)
        return source

    @property
    def displaced(self) -> list[str]:
        """Letters that the author uses for something else, and has given no other name."""
        taken = [letter for letter, meant in self.meanings.items() if letter != meant]
        return [letter for letter in taken if letter not in self.symbols and letter != "R"]

    def with_room(self, used: Collection[str] = ()) -> Notation:
        """For printing the library: if its own B is displaced, that takes a letter not `used`."""
        spare = [x for x in _SPARE if x not in used and x not in self.meanings]
        moved = {}
        for letter in self.displaced:
            if letter in used and spare:
                alike = [x for x in spare if x[0].isupper() == letter[0].isupper()] or spare
                moved[letter] = spare.pop(spare.index(alike[0]))
        return Notation({**self.symbols, **moved})


STANDARD_NOTATION = Notation()
