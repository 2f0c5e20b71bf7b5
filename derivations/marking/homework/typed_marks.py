"""What a person has typed into a gradebook, as against what a spreadsheet does in saving it."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from .damage import damage
from .feedback import FOLDER, gradebook
from .points import Marking, figure
from .submissions import some
from .tables import delimited, folded, without_guard

Rows = list[list[str]]  # the header first
_Entry = dict[str, str]  # a row, by its headers

_SUMS = ("total", "so far")
_FRAME = ("student", *_SUMS, "out of", "feedback")


def rows_of(content: bytes) -> Rows:
    """Nothing, unless it has the columns of a gradebook."""
    for table in delimited(content.decode("utf-8-sig", "replace")):
        rows = [[without_guard(cell) for cell in row.cells] for row in table.rows]
        if rows and not table.fault and {*map(folded, _FRAME)} <= {*map(folded, rows[0])}:
            return rows
    return []


def _plain(cell: str) -> str:
    """One form for `0,50` and `0.5`, and for `007` and `7`."""
    return figure(float(cell.replace(",", "."))) if _is_number(cell) else cell


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"\d+(?:[.,]\d+)?", cell))


def _may_be_resaved(cell: str, student: str) -> bool:
    """Whether a spreadsheet can make this of an id: a rounded number, a date, another encoding."""
    with suppress(ValueError):
        share = 0.05 if "E+" in cell else 1e-14
        return math.isclose(float(cell.replace(",", ".")), float(student), rel_tol=share)
    own, theirs = (re.sub(r"[^a-z0-9]", "", each.lower()) for each in (cell, student))
    return own == theirs or bool(damage(cell))


def _entries(rows: Rows) -> Iterator[_Entry]:
    known = {folded(name): name for name in _FRAME}
    names = [known.get(folded(cell), cell) for cell in rows[0]] if rows else []
    for row in rows[1:]:
        cells = (
            (("".join(names[at : at + 1]) or f"column {at + 1}"), c) for at, c in enumerate(row)
        )
        yield {name: cell for name, cell in cells if cell}


def _by_letter(rows: Rows) -> dict[str, _Entry]:
    """A spreadsheet may change an id, but not the name of the student's letter."""
    return {entry.get("feedback", ""): entry for entry in _entries(rows)}


def _as_first_written(entry: _Entry, folder: Path) -> _Entry:
    """With no record of a row, the student's letter tells its marks, or else its sums do."""
    letter = entry.get("feedback", "")
    if not re.fullmatch(rf"{FOLDER}/[^/\\]+\.txt", letter):
        return {}
    frame = {name: cell for name, cell in entry.items() if name in _FRAME}
    marks = {name: cell for name, cell in entry.items() if name not in _FRAME}
    with suppress(OSError, ValueError):
        text = (folder / letter).read_text("utf-8")
        marks = dict(re.findall(r"(?m)^Problem (.*): (\S+) of \S+$", text))
    numbers = {name: cell for name, cell in marks.items() if _is_number(cell)}
    so_far = figure(sum(float(_plain(cell)) for cell in numbers.values()))
    sums = {"so far": so_far, "total": so_far if numbers == marks else ""}
    adds_up = _plain(entry.get("so far", "")) == so_far
    return frame | sums | (numbers if adds_up else {})


def typed_into(path: Path, recorded: Sequence[Rows], marking: Marking) -> Iterator[str]:
    """Each cell that no run wrote, and that this run would not write either."""
    rows = rows_of(path.read_bytes())
    if not rows:
        yield f"{path} is not a gradebook that derive wrote"
        return
    coming, earlier = _by_letter(rows_of(gradebook(marking))), [*map(_by_letter, recorded)]
    students = dict(zip(coming, marking.students, strict=True))
    for entry in _entries(rows):
        letter = entry.get("feedback", "")
        known = [each.get(letter, {}) for each in earlier]
        known = [*(known or [_as_first_written(entry, path.parent)]), coming.get(letter, {})]
        who = f"{path}, student {some([entry.get('student', '')])}"
        if not any(known):
            yield f"{who}: derive did not write this row"
            continue
        for name, cell in entry.items():
            ours = {"review", *(_plain(each.get(name, "")) for each in known)}
            resaved = name == "student" and any(
                _may_be_resaved(cell, each[name]) for each in known if name in each
            )
            if not resaved and _plain(cell) not in ours:
                mark = students[letter].marks.get(name) if letter in students else None
                key = f" (the answer's key is {mark.key})" if mark else ""
                yield f"{who}: {some([cell])} under {some([name])}{key}"
