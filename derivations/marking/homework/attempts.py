"""Which of a student's rows is the last. Some platforms list the newest first."""

import re
import warnings
from collections.abc import Sequence
from datetime import UTC, datetime

from .tables import Row, folded

_ORDER_HEADERS = (  # the surest first
    r"attempt(number|no|nr)?|versuch|tentative|intento",
    r"(date|time)?(submitted|completed|finished)(at|on|date|time)?|(submission|completion|end)"
    r"(date|time)|timestamp|zeitstempel|horodateur|marcatemporal",
    r"started(at|on)?|starttime|date",
)
_SHORT_DATE = re.compile(r"(\d\d?)([/.-])(\d\d?)\2\d\d")


def _moment(cell: str, day_first: bool) -> float | None:
    from dateutil import parser

    if re.fullmatch(r"\d+(?:\.\d+)?", cell):
        return float(cell)
    # In "GMT+2", the parser would take the sign as POSIX does, the other way round.
    written = re.sub(r"(?:GMT|UTC)(?=[-+]\d)", "", cell)
    try:
        with warnings.catch_warnings(action="ignore"):  # of the name of a time zone
            swapped = day_first and bool(_SHORT_DATE.match(cell))
            moment = parser.parse(written, default=datetime(2000, 1, 1), dayfirst=swapped)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None


class Attempts:
    """By the number of the attempt, or else its time, or else the order of the rows."""

    def __init__(self, header: Row, rows: Sequence[Row], answers: Sequence[int]) -> None:
        self._columns = [
            at
            for pattern in _ORDER_HEADERS
            for at, cell in enumerate(header.cells)
            if re.fullmatch(pattern, folded(cell)) and at not in answers
        ]
        dates = [m for row in rows for at in self._columns if (m := _SHORT_DATE.match(row.at(at)))]
        self._day_first = {True, False}
        if any(int(date[1]) > 12 or date[2] == "." for date in dates):
            self._day_first = {True}
        elif any(int(date[3]) > 12 for date in dates):
            self._day_first = {False}

    def last(self, rows: Sequence[Row]) -> list[Row]:
        """Of one student's rows, the last; or all that may be, where their times do not tell."""
        column = next((at for at in self._columns if len({row.at(at) for row in rows}) > 1), None)
        if column is None:
            return [rows[-1]]
        numbers = set()
        for day_first in self._day_first:
            moments = [(_moment(row.at(column), day_first), row.number) for row in rows]
            if any(moment is None for moment, _ in moments):
                return list(rows)
            numbers.add(max(moments)[1])
        return [row for row in rows if row.number in numbers]
