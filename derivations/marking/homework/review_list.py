"""The review list: what awaits a person, and the only record of what that person decided."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...runtime.errors import UsageError
from ...runtime.outputs import checksum
from ...verdicts.prose import counted
from .assignment import Homework
from .points import Award, Marking, Ruling, figure, key_of
from .submissions import Response, Submission, shortened, some
from .tables import Row, Table, as_csv, delimited, folded, read_tables, without_guard

Entry = dict[str, str]  # a row, by its headers

COLUMNS = (
    "key", "problem", "answer", "verdict", "why", "suggested", "out of", "points", "comment",
    "students",
)  # fmt: skip
_REWRITTEN = ("problem", "answer", "verdict", "why", "suggested", "outof", "students")
_KEY = re.compile(r"k[0-9a-f]{20}")
_LONGEST_CELL = 20_000  # a cell of Excel holds 32,767 characters
_OBSOLETE = "Not in use: the answer, or the problem's key, givens or points, has changed."


def _header(table: Table) -> Row | None:
    """It may stand below a title, or among the rows if they were sorted with it."""
    needed = {"key", "points", "comment"}
    return next((row for row in table.rows if needed <= {*map(folded, row.cells)}), None)


def _is_a_title(row: Row, header: Row) -> bool:
    has_a_key = any(_KEY.search(cell.lower()) for cell in row.cells)
    return row.number < header.number and not has_a_key and sum(map(bool, row.cells)) < 3


class ReviewList:
    """The file as a person left it. A mistake in it stops the run, so that nothing is lost."""

    def __init__(self, path: Path, homework: Homework, submissions: Sequence[Submission]) -> None:
        self._path = path
        self._entries: dict[str, Entry] = {}
        self._places: dict[str, str] = {}
        self._own_columns: list[str] = []
        self.rulings: dict[str, Ruling] = {}
        self._rows_of: dict[str, list[Entry]] = {}
        self._withdrawn: list[str] = []
        for place, entry in self._rows() if path.exists() and path.stat().st_size else ():
            decided = any(entry[name] for name in ("points", "comment", *self._own_columns))
            if decided or not _KEY.match(entry["key"].lower()):
                self._add(place, entry)
        most: dict[str, float] = {}
        owned: dict[str, dict[str, Response]] = {}
        for problem in homework.problems:
            for answer in dict.fromkeys(each.answers[problem.id] for each in submissions):
                most[key := key_of(problem, answer)] = problem.points
                if answer.owner:
                    text = Response(answer.stand_in or answer.text)
                    owned.setdefault(key_of(problem, text), {})[key] = answer
        for shared, answers in owned.items():
            if shared in self._entries:
                self._hand_on(shared, answers, in_use=shared in most)
        self._check_against(most)

    def _rows(self) -> Iterator[tuple[str, Entry]]:
        for table in read_tables(self._path):
            if header := _header(table):
                break
        else:
            raise UsageError(
                f"{self._path} is not a review list: its header must have key, points and "
                "comment. Mend it, or move it away to start afresh"
            )
        if table.fault:
            raise UsageError(f"{self._path}: {table.fault}")
        known = {folded(name): name for name in COLUMNS}
        names = [known.get(folded(cell), cell) for cell in header.cells]
        self._own_columns = [name for name in names if name and name not in COLUMNS]
        for row in table.rows:
            if row is header or _is_a_title(row, header):
                continue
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
            self._rows_of.setdefault(key, []).append(entry)

    def _hand_on(self, shared: str, answers: dict[str, Response], in_use: bool) -> None:
        """A decision on a text goes to the students that its row names, under their own keys."""
        rows = self._rows_of[shared]
        # Points for an empty file once reached every blank answer, as a second row with its key.
        meant = [row for row in rows if row.get("verdict") != "blank"] or rows
        named = [row.get("students", "") for row in meant]
        if len(meant) < len(rows):
            self._withdrawn += [row.get("students", "") for row in rows if row not in meant]
        if all(named):
            heirs = [k for k, a in answers.items() if any(_names(n, a.owner[0]) for n in named)]
        else:
            doubted = [key for key, answer in answers.items() if answer.doubt]
            heirs = [] if in_use else doubted or list(answers)
        for key in heirs:
            if key not in self._entries:
                self._entries[key] = meant[-1] | {"key": key}
                self.rulings[key], self._places[key] = self.rulings[shared], self._places[shared]
        absent = f", {', '.join(filter(None, named))}, "
        for key in heirs:
            absent = absent.replace(f", {answers[key].owner[0]}, ", ", ")
        self._entries[shared] = meant[-1] | {"key": shared, "students": absent.strip(", ")}
        if heirs and not in_use and not absent.strip(", "):
            del self._entries[shared], self.rulings[shared]

    def _check_against(self, most: dict[str, float]) -> None:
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
        if self._withdrawn:
            yield (
                "points for an empty file had also gone to the blank answers of "
                f"{some([*dict.fromkeys(', '.join(self._withdrawn).split(', '))])}, which now get 0"
            )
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


def remarks_in(content: bytes) -> set[str]:
    """A checksum for each cell that a run rewrites, and in which a person may yet have typed."""
    for table in delimited(content.decode("utf-8-sig", "replace")):
        if header := _header(table):
            names = [*map(folded, header.cells)]
            rows = [row for row in table.rows if row is not header]
            titles = ["".join(row.cells) for row in rows if _is_a_title(row, header)]
            columns = [at for at, name in enumerate(names) if name in _REWRITTEN]
            key = names.index("key")
            cells = (
                row.at(key) + names[at] + row.at(at) for row in rows for at in columns if row.at(at)
            )
            # A spreadsheet may change spaces, decimal marks and guards.
            return {checksum(re.sub(r"[\s.,']", "", cell).encode()) for cell in (*titles, *cells)}
    return set()


def _names(students: str, student: str) -> bool:
    """Whether a cell of ids has this one, or may have had it before a spreadsheet saved it."""
    if students.endswith("…") or re.fullmatch(r"[\d.,]+E\+\d+|(?:\(row \d+\)(?:, )?)+", students):
        return True
    # A platform's file once gave its whole name as the id, and that starts with the account.
    file = re.search(
        rf"(?:^|, ){re.escape(student)}_(?:\d+_|assignsubmission)",
        re.sub("(?i)_late_", "_", students),
    )
    return f", {student}, " in f", {students}, " or bool(file) or students == student.lstrip("0")


def _points(place: str, cell: str) -> float | None:
    if cell and not re.fullmatch(r"\d{1,9}[.,]?|\d{0,9}[.,]\d+", cell):
        raise UsageError(f"{place}: the points must be a number from 0 up, not {some([cell])}")
    return float(cell.replace(",", ".")) if cell else None


def _entry(mark: Award) -> Entry:
    return {
        "key": mark.key,
        "problem": mark.problem.id,
        "answer": shortened(mark.answer.text, _LONGEST_CELL),
        "verdict": mark.verdict,
        "why": " ".join(
            filter(None, [mark.reason, mark.finding.detail or mark.finding.feedback, mark.account])
        ),
        "suggested": figure(mark.suggested),
        "out of": figure(mark.problem.points),
        "points": figure(mark.ruling.points),
        "comment": mark.ruling.comment,
        "students": shortened(", ".join(mark.students), _LONGEST_CELL),
    }
