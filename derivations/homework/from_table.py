"""Submissions in a table with a row for each student, as forms and spreadsheets export it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import UsageError
from .assignment import Homework
from .labels import named
from .submissions import Answer, Submission, answer_of, some
from .tables import Row, Table, folded, read_tables

_HEADER_WITHIN = 30  # rows
_ID_HEADERS = (  # the likeliest first
    r"(whatis)?(your)?student(id|number|no|nr)(number)?|sid|idnumber|matriculationnumber",
    r"(sis)?(user|login|net)id",
    "id",
    "student|username|login",
    r"(your|student)?email(address)?",
    r"(your|student|full)?name",
)


class _Header(NamedTuple):
    table: Table
    row: Row
    student: int | None
    columns: dict[str, list[int]]  # the best candidates for each problem that has any


def _student_column(row: Row, wanted: str | None) -> int | None:
    headers = [folded(cell) for cell in row.cells]
    if "completiontime" in headers and not wanted:  # Microsoft Forms numbers its rows under "ID"
        headers = [header if header != "id" else "" for header in headers]
    for pattern in [re.escape(folded(wanted))] if wanted else _ID_HEADERS:
        for column, header in enumerate(headers):
            if re.fullmatch(pattern, header):
                return column
    return None


def _candidates(homework: Homework, header: str) -> Iterator[tuple[str, int]]:
    """The problems that a header may name, each with a rank: the lower, the surer."""
    for problem in homework.problems:
        if header and folded(header) == folded(problem.column) != "":
            yield problem.id, 0
        if header and folded(header) == folded(problem.question) != "":
            yield problem.id, 3
    found = named(header, [problem.id for problem in homework.problems if not problem.column])
    if found and folded(found.rest) not in ("score", "points", "feedback", "comment", "comments"):
        # Quiz exports put "Response 1" or "Question 1 Response" beside other columns for it.
        response = header.lower().startswith("response") or folded(found.rest) == "response"
        yield found.id, 1 if response else 4 if found.rest else 2


def _header(homework: Homework, table: Table, row: Row, id_column: str | None) -> _Header:
    student = _student_column(row, id_column)
    ranked: dict[str, dict[int, list[int]]] = {}
    for column, cell in enumerate(row.cells):
        for name, rank in _candidates(homework, cell) if column != student else ():
            ranked.setdefault(name, {}).setdefault(rank, []).append(column)
    return _Header(table, row, student, {name: at[min(at)] for name, at in ranked.items()})


def _find_header(
    homework: Homework, path: Path, id_column: str | None
) -> tuple[_Header, list[str]]:
    """The header, and the sheets that have one too."""
    tables = read_tables(path)
    headers = [
        _header(homework, table, row, id_column)
        for table in tables
        for row in table.rows[:_HEADER_WITHIN]
    ]
    if not headers:
        fault = next((table.fault for table in tables if table.fault), "it has no rows")
        raise UsageError(f"{path}: {fault}")
    header = max(headers, key=lambda h: (len(h.columns), h.student is not None, len(h.row.cells)))
    cells = header.row.cells
    place = f"{path}, row {header.row.number}"
    seen = f"The columns are {some([cell for cell in cells if cell][:40])}"
    if header.table.fault:
        raise UsageError(f"{path}: {header.table.fault}")
    if missing := [p.id for p in homework.problems if p.id not in header.columns]:
        raise UsageError(
            f"{place}: no column is for problem {some(missing)}. Start a header with the problem's "
            f'id, or give the header as its "column" in the homework file. {seen}'
        )
    if header.student is None:
        wanted = f'is called "{id_column}"' if id_column else "names the student: use --id-column"
        raise UsageError(f"{place}: no column {wanted}. {seen}")
    for name, columns in header.columns.items():
        if len(columns) > 1:
            raise UsageError(
                f"{place}: the columns {some([cells[at] for at in columns])} are all for problem "
                f'{name}. Rename all but one, or give one as its "column" in the homework file'
            )
    sheets = (h.table.sheet for h in headers if h.columns and h.student is not None)
    return header, [sheet for sheet in dict.fromkeys(sheets) if sheet != header.table.sheet]


def _computed_ids(path: Path, sheet: str, column: int) -> dict[int, str]:
    """An id that is a formula is the assistant's own, where an answer is what a student typed."""
    (table,) = (table for table in read_tables(path, computed=True) if table.sheet == sheet)
    return {row.number: row.at(column) for row in table.rows}


def read_table(
    homework: Homework, path: Path, id_column: str | None, notes: list[str]
) -> list[Submission]:
    (table, header, student, columns), other_sheets = _find_header(homework, path, id_column)
    assert student is not None
    titles = [folded(cell) for cell in header.cells]
    rows = [
        row
        for row in table.rows
        if row.number > header.number and [folded(cell) for cell in row.cells] != titles
    ]
    used = {student, *(column for (column,) in columns.values())}
    unknown = [
        cell or f"column {at + 1}"
        for at, cell in enumerate(header.cells)
        if at not in used and (cell or any(row.at(at) for row in rows))
    ]
    if unknown:
        notes.append(f"ids are from {some([header.cells[student]])}; not used: {some(unknown)}")
    if other_sheets:
        notes.append(f"only the sheet {some([table.sheet])} is read, not {some(other_sheets)}")
    formulas = table.sheet and any(row.at(student).startswith("=") for row in rows)
    computed = _computed_ids(path, table.sheet, student) if formulas else {}
    submissions = []
    for row in rows:
        name = computed.get(row.number) or row.at(student)
        answers = {problem: answer_of(row.at(at)) for problem, (at,) in columns.items()}
        if not name:
            name = f"(row {row.number})"
            notes.append(f'row {row.number} has no id, and is marked as "{name}"')
        if not table.sheet and any(row.cells[len(titles) :]):
            notes.append(f"row {row.number} has more cells than the header, and goes to review")
            whole = Answer("\n".join(row.cells), "The cells of this row do not fit the header.")
            answers = dict.fromkeys(answers, whole)
        submissions.append(Submission(name, answers))
    return submissions
