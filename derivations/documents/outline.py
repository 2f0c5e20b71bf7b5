"""Sections, results and proofs, whether environments mark them or only a word in bold."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Literal

from .lines import Spot
from .source.pieces import Structure

_RESULTS = (
    "theorem|thm|lemma|lem|proposition|prop|claim|fact|conjecture|corollary|cor|problem|exercise"
    "|question|example|remark|definition|defn|assumption|observation|result"
)
_STATES = re.compile("theorem|thm|lem|prop|claim|fact|conjecture|cor|observation|result")
_GOES_ON = re.compile("cor|remark|def|assumption")  # these keep the hypotheses before them
_PROOFS = "proof|solution|answer"
_OPENING = re.compile(rf"({_RESULTS}|{_PROOFS})\b(?: ?[\dA-Z][\d.]*| ?[.:(]| of\b|$)", re.I)


class Outline:
    def __init__(self) -> None:
        self.spot = Spot()
        self.proves_last = False  # whether the proof just begun is that of the result before it
        self._open: list[str] = []
        self._blocks = self._last = 0
        self._fresh = True  # nothing has been said yet in this paragraph
        self._kind = self.heading = ""

    @property
    def in_algorithm(self) -> bool:
        return any(name.startswith("algorithm") for name in self._open)

    @property
    def in_assumption(self) -> bool:
        return self._kind == "assumption"

    @property
    def in_proof(self) -> bool:
        return bool(re.fullmatch(_PROOFS, self._kind))

    def new_section(self) -> None:
        self.spot, self._last, self._kind = Spot(self.spot.section + 1), 0, ""

    def structure(self, piece: Structure) -> Literal["result", "proof", "end", ""]:
        """Whether this begins a result or a proof, or ends one."""
        name, self._fresh = piece.name, True
        if piece.kind == "heading":
            if not re.match(rf"\W*(?:{_PROOFS})", name, re.IGNORECASE):
                self.new_section()
                self.heading = name
            self.prose(name.strip("*_ "))
            self._fresh = True
        elif piece.kind == "begin":
            self._open.append(name)
            if re.fullmatch(f"{_RESULTS}|{_PROOFS}|frame", name):
                self._begin(name)
                return "proof" if self.in_proof else "result" * (name != "frame")  # type: ignore[return-value]
        elif piece.kind == "end" and name in self._open:
            del self._open[len(self._open) - 1 - self._open[::-1].index(name) :]
            if re.fullmatch(f"{_RESULTS}|{_PROOFS}", name):
                self._last = 0 if self.in_proof and not self.spot.block else self.spot.block
                self.proves_last, self._kind = not self.in_proof, ""
                block = self.spot.block if "frame" in self._open else 0
                self.spot = Spot(self.spot.section, block)
                return "end"
        return ""

    def prose(self, text: str) -> None:
        found = _OPENING.match(text.lstrip("[_ ")) if self._fresh else None
        self._fresh = False
        if found and not any(re.fullmatch(_RESULTS, name) for name in self._open):
            self._begin(found[1].lower())
            self._last = self.spot.block
            if self.in_proof and found[0].endswith("of"):
                self.spot = replace(self.spot, far=True)

    def _begin(self, kind: str) -> None:
        self._kind = kind
        if self.in_proof or _GOES_ON.match(kind):
            block = self.spot.block or self._last * (not kind.startswith("def"))
        else:
            block = 0
        if not block and not kind.startswith(("def", "assumption")):
            self._blocks = block = self._blocks + 1
        self.spot = Spot(self.spot.section, block, bool(_STATES.match(kind)))
