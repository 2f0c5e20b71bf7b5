"""Submissions in a table with a row for each student, as forms and spreadsheets export it."""

import re
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from ...runtime.errors import UsageError
from .assignment import Homework
from .attempts import Attempts
from .columns import answer_columns, further_columns, student_columns
from .platforms import account_in
from .submissions import Response, Submission, answer_of, perhaps_in, some
from .tables import Row, Table, folded, read_tables

_HEADER_WITHIN = 30  # rows
# What Moodle and Blackboard write for no answer, by how the header starts.
_NO_ANSWER = {"response": ("-", "'-"), "answer": ("<Unanswered>",)}
_NO_ID = re.compile(r"anon(ymous|ym)?(user)?|unknown|guest|none|null|na|tbd|0*")
_PERSONAL = re.compile(r".*(?:name|mail|mailaddress)")


class _Header(NamedTuple):
    table: Table
    row: Row
    ids: list[int]  # the columns that may name the student, the likeliest first
    columns: dict[str, list[int]]  # the best candidates for each problem that has any


def _header(homework: Homework, table: Table, row: Row, id_column: str | None) -> _Header:
    ids = student_columns(row.cells, id_column)
    columns = answer_columns(homework, row.cells, ids[0] if ids else None)
    answers = {at for each in columns.values() for at in each}
    return _Header(table, row, [at for at in ids if at not in answers], columns)


def _likelihood(header: _Header) -> tuple[int, ...]:
    """A row of answers such as "1/32" and "2 eps" seems to name problems too, but no student."""
    ids, filled = bool(header.ids), sum(map(bool, header.row.cells))
    return ids and bool(header.columns), ids and filled > 2, len(header.columns), ids, filled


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
    header = max(headers, key=_likelihood)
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
    if not header.ids:
        wanted = f'is called "{id_column}"' if id_column else "names the student: use --id-column"
        raise UsageError(f"{place}: no column {wanted}. {seen}")
    for name, columns in header.columns.items():
        if len(columns) > 1:
            raise UsageError(
                f"{place}: the columns {some([cells[at] for at in columns])} are all for problem "
                f'{name}. Rename all but one, or give one as its "column" in the homework file'
            )
    for (name, columns), (other, theirs) in combinations(header.columns.items(), 2):
        if columns == theirs:
            raise UsageError(
                f"{place}: the column {some([cells[columns[0]]])} is for both problem {name} and "
                f"problem {other}. Start each problem's header with its id"
            )
    sheets = (h.table.sheet for h in headers if h.columns and h.ids)
    return header, [sheet for sheet in dict.fromkeys(sheets) if sheet != header.table.sheet]


def _computed_ids(path: Path, sheet: str, column: int) -> dict[int, str]:
    """An id that is a formula is the assistant's own, where an answer is what a student typed."""
    (table,) = (table for table in read_tables(path, computed=True) if table.sheet == sheet)
    return {row.number: row.at(column) for row in table.rows}


def _answer(cell: str, title: str) -> Response:
    blank = any(title.startswith(start) and cell in signs for start, signs in _NO_ANSWER.items())
    return Response("", stand_in=cell) if blank else answer_of(cell)


def _are_one_person(rows: list[Row], titles: list[str]) -> bool:
    columns = (at for at, title in enumerate(titles) if _PERSONAL.fullmatch(title))
    return all(len({folded(row.at(at)) for row in rows} - {""}) < 2 for at in columns)


def read_table(
    homework: Homework, path: Path, id_column: str | None, notes: list[str]
) -> list[Submission]:
    (table, header, ids, columns), other_sheets = _find_header(homework, path, id_column)
    titles = [folded(cell) for cell in header.cells]
    rows = [
        row
        for row in table.rows
        if row.number > header.number and [folded(cell) for cell in row.cells] != titles
    ]
    student, *other_ids = [at for at in ids if any(row.at(at) for row in rows)] or ids
    used = [student, *(column for (column,) in columns.values())]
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
    submissions, by_student = {}, dict[str, list[Row]]()
    further = {problem: further_columns(homework, header.cells, problem) for problem in columns}
    for row in rows:
        name = computed.get(row.number) or row.at(student)
        answers = {problem: _answer(row.at(at), titles[at]) for problem, (at,) in columns.items()}
        for problem, answer in answers.items():
            cells = [row.at(at) for at in further[problem] if at not in used]
            if answer == Response("") and any(map(folded, cells)):
                answers[problem] = perhaps_in(" ".join(cells))
        if _NO_ID.fullmatch(folded(name)) and name != "0":
            # Two students may have one name, but not one address.
            others = (row.at(at) for at in other_ids if "@" in row.at(at))
            name = next(others, f"(row {row.number})")
            notes.append(f"row {row.number} has no id, and is marked as {some([name])}")
        if not table.sheet and any(row.cells[len(titles) :]):
            notes.append(f"row {row.number} has more cells than the header, and goes to review")
            whole = Response("\n".join(row.cells), "The cells of this row do not fit the header.")
            answers = dict.fromkeys(answers, whole)
        submissions[row.number] = Submission(name, answers, account=account_in(row, titles))
        by_student.setdefault(name, []).append(row)
    attempts = Attempts(header, rows, used)
    last = set[int]()
    for name, own in by_student.items():
        if not (alone := _are_one_person(own, titles)):
            notes.append(f"the rows of {some([name])} differ in name or address: check their ids")
        last |= {row.number for row in (attempts.last(own) if alone else own)}
    return [replace(each, superseded=at not in last) for at, each in submissions.items()]
