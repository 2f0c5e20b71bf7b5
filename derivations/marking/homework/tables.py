"""Rows of text from CSV and XLSX files, and CSV that a spreadsheet shows without computing it."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...runtime.errors import UsageError

MAX_BYTES = 256 * 2**20  # of a table; for XLSX, once it is unpacked
_MAX_COLUMNS = 2000
_CONTROLS = re.compile("[\0-\b\v-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")


class Row(NamedTuple):
    number: int  # as a spreadsheet counts them
    cells: list[str]

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Table(NamedTuple):
    rows: list[Row]  # without the empty ones
    sheet: str = ""
    fault: str = ""  # why the rows stop before the file does


def cleaned(text: str) -> str:
    """With one kind of line end, and nothing that steers a terminal or reorders a line."""
    return _CONTROLS.sub("", re.sub(r"\r\n?|[\v\f]", "\n", text)).replace("\xa0", " ").strip()


def folded(header: str) -> str:
    """A header without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", header.casefold())


def _delimited(text: str, delimiter: str) -> Table:
    csv.field_size_limit(MAX_BYTES)
    lines = io.StringIO(text, newline="")
    rows, number = [], 0
    try:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        for number, cells in enumerate(reader, start=1):
            if any(texts := [cleaned(cell) for cell in cells]):
                rows.append(Row(number, texts))
    except csv.Error:
        return Table(rows, fault=f"row {number + 1} has a quotation mark that is not paired")
    return Table(rows)


def delimited(text: str) -> list[Table]:
    """The text as each delimiter splits it."""
    return [_delimited(text, delimiter) for delimiter in ",;\t|"]


def _as_typed(cell: Any) -> str:
    value = getattr(cell.value, "text", cell.value)  # an array formula is an object
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    if type(value) is int and re.fullmatch("0+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else cleaned(str(value))


def _sheets(path: Path, computed: bool) -> Iterator[Table]:
    import openpyxl

    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > MAX_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_BYTES // 2**20} MiB")
        book: Any = openpyxl.load_workbook(file, read_only=True, data_only=computed)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs record a wrong size
            rows = (
                Row(number, [_as_typed(cell) for cell in cells[:_MAX_COLUMNS]])
                for number, cells in enumerate(sheet.iter_rows(), start=1)
            )
            yield Table([row for row in rows if any(row.cells)], cleaned(sheet.title))


def read_tables(path: Path, *, computed: bool = False) -> list[Table]:
    """The sheets of a workbook, or a text file as each delimiter splits it.

    The caller knows its header, and so which to take. A formula in a workbook is given as its
    text, or as the value that was saved with it if `computed`.
    """
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise UsageError(f"cannot read {path}: save it as CSV or XLSX")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"cannot read {path}: it is larger than {MAX_BYTES // 2**20} MiB")
        if suffix != ".xlsx":
            return delimited(path.read_bytes().decode("utf-8-sig"))
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(f'{path}: line {line} is not UTF-8; save it as "CSV UTF-8"') from error
    try:
        return list(_sheets(path, computed))
    except Exception as error:  # a damaged workbook raises whatever its zip or XML reader does
        raise UsageError(f"cannot read {path} as a workbook: {error}") from error


def _inert(cell: str) -> str:
    """Also after a semicolon or tab, where a spreadsheet set to that delimiter starts a cell."""
    return re.sub(r"""(^|[;\t\n])(?=[ "]{0,20}[-=+@])""", r"\1'", cell)


def without_guard(cell: str) -> str:
    """A cell that `as_csv` wrote, as it was before."""
    return re.sub(r"""(^|[;\t\n])'(?=[ "]{0,20}[-=+@])""", r"\1", cell)


def as_csv(rows: Iterable[Sequence[str]]) -> bytes:
    """With a byte order mark, without which Excel does not take it for UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")
