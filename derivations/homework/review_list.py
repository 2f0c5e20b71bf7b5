"""The review list: what awaits a person, and the only record of what that person decided."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import UsageError
from ..prose import counted
from .marks import Mark, Marking, Ruling, figure
from .submissions import shortened, some
from .tables import as_csv, folded, read_tables, without_guard

Entry = dict[str, str]  # a row, by its headers

COLUMNS = (
    "key", "problem", "answer", "verdict", "why", "suggested", "out of", "points", "comment",
    "students",
)  # fmt: skip
_KEY = re.compile(r"k[0-9a-f]{20}")
_LONGEST_CELL = 20_000  # a cell of Excel holds 32,767 characters
_OBSOLETE = "Not in use: the answer, or the problem's key, givens or points, has changed."


class ReviewList:
    """The file as a person left it. A mistake in it stops the run, so that nothing is lost."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._entries: dict[str, Entry] = {}
        self._places: dict[str, str] = {}
        self._own_columns: list[str] = []
        self.rulings: dict[str, Ruling] = {}
        for place, entry in self._rows() if path.exists() else ():
            if any(entry[name] for name in ("points", "comment", *self._own_columns)):
                self._add(place, entry)

    def _rows(self) -> Iterator[tuple[str, Entry]]:
        known = {folded(name): name for name in COLUMNS}
        for table in read_tables(self._path):
            names = [known.get(folded(c), c) for c in table.rows[0].cells] if table.rows else []
            if {"key", "points", "comment"} <= set(names):
                break
        else:
            raise UsageError(
                f"{self._path} is not a review list: its first row must have key, points and "
                "comment. Mend it, or move it away to start afresh"
            )
        if table.fault:
            raise UsageError(f"{self._path}: {table.fault}")
        self._own_columns = [name for name in names if name and name not in COLUMNS]
        for row in table.rows[1:]:
            place = f"{self._path}, row {row.number}"
            if any(cell and not any(names[at : at + 1]) for at, cell in enumerate(row.cells)):
                raise UsageError(f"{place}: a cell has no header; put text with a comma in quotes")
            yield place, {name: without_guard(row.at(at)) for at, name in enumerate(names)}

    def _add(self, place: str, entry: Entry) -> None:
        keys = entry["key"].lower().split()
        if not keys or not all(map(_KEY.fullmatch, keys)):
            raise UsageError(f"{place}: {some([entry['key']])} is not the key of an answer")
        ruling = Ruling(_points(place, entry["points"]), entry["comment"])
        for key in keys:
            if self.rulings.setdefault(key, ruling) != ruling:
                raise UsageError(f"{place}: {self._places[key]} decides {key} otherwise")
            self._entries[key], self._places[key] = entry | {"key": key}, place

    def check_against(self, most: dict[str, float]) -> None:
        """`most` has the points that each answer can get, by its key."""
        for key, ruling in self.rulings.items():
            if (ruling.points or 0) > most.get(key, math.inf):
                raise UsageError(
                    f"{self._places[key]}: {figure(ruling.points)} points are more than the "
                    f"{figure(most[key])} that the problem has"
                )

    def _obsolete(self, marking: Marking) -> list[Entry]:
        current = {mark.key for mark in marking.marks}
        return [e | {"why": _OBSOLETE} for key, e in self._entries.items() if key not in current]

    def notes(self, marking: Marking) -> Iterator[str]:
        if obsolete := self._obsolete(marking):
            yield (
                f"{self._path.name} ends with {counted(len(obsolete), 'decision')} not in use, "
                "as the answer or the problem has changed"
            )

    def updated(self, marking: Marking) -> bytes:
        """What is waiting, then what is decided, then decisions that are no longer in use."""
        decided = [m for m in marking.marks if m.points is not None and m.key in self._entries]
        entries = [self._entries.get(m.key, {}) | _entry(m) for m in marking.waiting + decided]
        names = [*COLUMNS, *self._own_columns]
        rows = ([e.get(name, "") for name in names] for e in entries + self._obsolete(marking))
        return as_csv([names, *rows])


def _points(place: str, cell: str) -> float | None:
    if cell and not re.fullmatch(r"\d{1,9}[.,]?|\d{0,9}[.,]\d+", cell):
        raise UsageError(f"{place}: the points must be a number from 0 up, not {some([cell])}")
    return float(cell.replace(",", ".")) if cell else None


def _entry(mark: Mark) -> Entry:
    return {
        "key": mark.key,
        "problem": mark.problem.id,
        "answer": shortened(mark.answer.text, _LONGEST_CELL),
        "verdict": mark.verdict,
        "why": f"{mark.reason} {mark.finding.detail or mark.finding.feedback}".strip(),
        "suggested": figure(mark.suggested),
        "out of": figure(mark.problem.points),
        "points": figure(mark.ruling.points),
        "comment": mark.ruling.comment,
        "students": shortened(", ".join(mark.students), _LONGEST_CELL),
    }
