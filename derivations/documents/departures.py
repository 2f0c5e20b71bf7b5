"""Where the prose gives standard notation another meaning, so that it is read as unknown."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import NamedTuple

from ..terms import Var
from ..terms.standard import STANDARD
from .cues import words

_NOT_DISCOUNTED = (
    r"(?:finite|fixed)[ -]+horizons?|undiscounted|(?:not|no|without|never) discount\w*"
    r"|average[ -]+(?:rewards?|costs?)|stochastic shortest paths?"
)
_LEADS = (
    r"(?:consider|now|let|assume|suppose|fix|study|turn to|work (?:in|with)|given|throughout"
    r"|in this (?:\w+ ){0,2}(?:section|lecture|note|chapter|problem|paper)s?|we (?:have|are in))"
    r"\b[^.;]{0,60}?|(?:returns?|rewards?|costs?|problem|MDP|setting) (?:is|are) (?:\w+ )?"
)
_BARE_NORM = r"\$\\(?:\||lVert) ?\\cdot ?\\(?:\||rVert)\$"
_DESCRIBED = re.compile(
    r"\$\\?(?P<letter>[tknN]|epsilon|delta)\$ (?:be|is|denotes?) (?P<kind>(?:[\w-]+ ){0,3}"
    r"(?:real|scalar|constant|noise|Gaussian|residual|difference|TD error)\b)"
)


class _Kind(NamedTuple):
    """The words that give some notation another meaning. A heading needs only `heads`."""

    sets: re.Pattern[str]
    restores: re.Pattern[str]
    affects: str
    heads: re.Pattern[str] | None = None


_NORM = _Kind(
    words(rf"{_BARE_NORM}[^.;]{{0,30}}?((?:Euclidean|weighted|\S*[12p]\$?)[ -]norm)|(any norm)"),
    words(r"(?:max\w*|sup\w*|infinity|\S*infty\S*)[ -]norm"),
    "norm",
)
_KINDS = (
    _Kind(
        words(
            rf"(?:{_LEADS})({_NOT_DISCOUNTED})"
            r"|(discount(?: factor)? (?:of|is|equal to) (?:one|\$?1\$?)(?![ -]half|[./]\d))"
        ),
        words(r"infinite[ -]+horizons?|(?<!not )discounted(?! sum| return| reward)|^discount\w*"),
        "values",
        words(_NOT_DISCOUNTED),
    ),
    _Kind(
        words(r"(?:use|with|all) (normali[sz]ed (?:values?|returns?))"),
        words("unnormali[sz]ed"),
        "values",
    ),
    _NORM,
    _Kind(
        words(r"log\w*[^.;]{0,30}?(base (?:two|ten|\$?(?:2|10)\$?))"),
        words("natural log\\w*"),
        "log",
    ),
    _Kind(
        words(
            r"\$\\hat [VQ]\^[^$]*\$ (?:be|is|denotes?) (?:\w+ ){0,4}?(Monte[ -]Carlo|neural network"
            r"|sample (?:mean|average)|regression)|(estimate both (?:the )?(?:rewards|transitions))"
        ),
        words(r"\$\\hat r\S*"),
        "hat",
    ),
)


class Departures:
    """Follows the headings and sentences in order. What a section sets ends with it."""

    def __init__(self) -> None:
        self._said: dict[_Kind | Var, str] = {}
        self._outer: list[tuple[int, dict[_Kind | Var, str]]] = []  # for each open heading

    def heading(self, name: str, level: int) -> None:
        while self._outer and self._outer[-1][0] >= level:
            self._said = self._outer.pop()[1]
        self._outer.append((level, dict(self._said)))
        for kind in _KINDS:
            if found := kind.heads and kind.heads.search(name):
                self._said[kind] = found[0]
            elif kind.restores.search(name):
                self._said.pop(kind, None)

    def sentence(self, text: str) -> None:
        for kind in _KINDS:
            found, back = kind.sets.search(text), kind.restores.search(text)
            if found and not back:
                self._said[kind] = next(filter(None, found.groups())).replace("$", "")
            elif back and not (kind.heads or kind.sets).search(text):
                self._said.pop(kind, None)
        for found in _DESCRIBED.finditer(text):
            self._said[STANDARD[found["letter"]]] = found["kind"]

    @property
    def described(self) -> dict[Var, str]:
        return {letter: said for letter, said in self._said.items() if isinstance(letter, Var)}

    @property
    def is_finite(self) -> bool:
        """Whether the text has set a finite horizon."""
        return "horizon" in self._said.get(_KINDS[0], "").lower()

    def own(self, operators: Collection[str]) -> frozenset[str]:
        """The kinds of notation that are not standard here."""
        kinds = {kind.affects for kind in self._said if isinstance(kind, _Kind)}
        return frozenset([*kinds, *(operators if "values" in kinds else ())])
