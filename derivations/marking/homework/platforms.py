"""Canvas and Moodle: whose a downloaded file is, and the marks in a file that each imports."""

import html
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from ...runtime.errors import UsageError
from .points import Marking, Student, figure
from .submissions import Account, some
from .tables import Row, as_csv, cleaned, folded, read_tables

CANVAS, MOODLE = "canvas.csv", "moodle.csv"
MAX_UNPACKED, MAX_MEMBERS = 4 * 2**30, 100_000
# The name, "late", the user's id, and then the id and the name of the file. A name may hold
# combining marks, which are no word characters to Python.
_IN_CANVAS = re.compile(
    r"(?i)([\w\x80-\U0010ffff]+?)(_late)?_(\d+)_(?:\d+_.+|text\.html|link\.html)"
)
_IN_MOODLE = re.compile(r"([^_]+)_(\d+)_assignsubmission_.+")


def _are_users(accounts: Mapping[str, Account]) -> bool:
    """Not so in `ann_2026_10_01.tex` and `bob_2026_10_02.tex`, where two names have one number, nor
    in `hw_3_17_ann.tex` and `hw_3_18_bob.tex`, where one user would have the whole class's work."""
    users = {(account.name, account.id) for account in accounts.values()}
    if len(users) == 1:
        return len({PurePosixPath(entry).suffix for entry in accounts}) == len(accounts)
    return len({number for _, number in users}) == len(users)


def owners(names: Sequence[str]) -> dict[str, Account]:
    """For the entries of a download, if most are named as one platform names them. Staff may have
    added others."""
    composed = {name: unicodedata.normalize("NFC", name) for name in names}  # macOS parts accents
    moodle = {
        entry: Account("moodle assignment", x[1], x[2])
        for entry, name in composed.items()
        if (x := _IN_MOODLE.fullmatch(name))
    }
    canvas = {
        entry: Account("canvas", x[1], x[3], late=bool(x[2]))
        for entry, name in composed.items()
        if (x := _IN_CANVAS.fullmatch(name))
    }
    if 2 * len(moodle) > len(names):
        return moodle
    return canvas if 2 * len(canvas) > len(names) and _are_users(canvas) else {}


def account_in(row: Row, titles: Sequence[str]) -> Account | None:
    """For a row of a quiz's export. The `titles` are folded."""
    cells = {title: row.at(at) for at, title in reversed([*enumerate(titles)])}
    if {"name", "id", "ncorrect"} <= cells.keys() and cells["id"].isdigit():
        return Account("canvas", cells["name"], cells["id"])
    if "response1" in cells and "@" in cells.get("emailaddress", ""):
        return Account("moodle quiz", "", cells["emailaddress"])
    return None


def unpack(archive: Path, folder: Path) -> Path:
    """The folder that holds an entry for each student. A link becomes a plain file."""
    try:
        with zipfile.ZipFile(archive) as source:
            members = source.infolist()
            if len(members) > MAX_MEMBERS or sum(x.file_size for x in members) > MAX_UNPACKED:
                raise ValueError(f"it has over {MAX_MEMBERS:,} files or {MAX_UNPACKED >> 30} GiB")
            if len({x.filename for x in members}) < len(members):
                raise ValueError("two of its files have one name")
            source.extractall(folder)  # it drops ".." and the root from each name
    except (
        OSError,
        ValueError,
        RuntimeError,
        EOFError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise UsageError(
            f"cannot read {archive}: {getattr(error, 'strerror', None) or error}"
        ) from error
    tops = {PurePosixPath(x.filename).parts[0] for x in members if x.filename.strip("/")} - {
        "__MACOSX"
    }
    inner = folder / min(tops, default="")
    wrapped = len(tops) == 1 and inner.is_dir() and not owners([inner.name])
    return inner if wrapped and inner.resolve().is_relative_to(folder.resolve()) else folder


def _as_html(letter: str) -> str:
    """With nothing in it that a spreadsheet could take for a formula."""
    escaped = re.sub("[-=+@\t]", lambda sign: f"&#{ord(sign[0])};", html.escape(letter.strip()))
    return f"<pre>{escaped}</pre>".replace("\n", "<br>")


class Worksheet:
    """Moodle's grading worksheet. Its headers are in the site's language, so the columns are found
    by what they hold: the first names the participant, and the grade precedes its maximum."""

    def __init__(self, path: Path) -> None:
        for table in read_tables(path):
            header, *rows = table.rows or [Row(0, [])]
            columns = range(2, len(header.cells))
            maxima = [at for at in columns if _is_a_maximum({row.at(at) for row in rows})]
            named = [at for at in columns if folded(header.at(at)) == "maximumgrade"]
            if maxima and not table.fault and all(re.fullmatch(r"\D+\d+", x.at(0)) for x in rows):
                self.header, self.rows, self.grade = header, rows, (named or maxima)[-1] - 1
                self.maximum = float(rows[0].at(self.grade + 1).replace(",", "."))
                return
        raise UsageError(f"{path} is not a grading worksheet of Moodle, with grades in points")

    def rows_for(self, account: Account) -> list[Row]:
        """The number in a file's name is a participant's or a group's, so the name must fit too."""
        name = folded(account.name)
        named = [x for x in self.rows if name in map(folded, x.cells[1 : self.grade])]
        own = [x for x in self.rows if re.fullmatch(rf"\D+{account.id}", x.at(0))]
        anonymous = [x for x in own if folded(x.at(0)) == name + account.id]
        as_a_group = [x for x in named if folded(x.at(1)) != name]
        return [x for x in own if x in named and x not in as_a_group] or anonymous or as_a_group

    def filled(
        self, students: Mapping[Account, Student], letters: Mapping[str, str], notes: list[str]
    ) -> bytes:
        titles, rows = [*map(folded, self.header.cells)], []
        for account, student in students.items():
            if not (own := self.rows_for(account)):
                notes.append(f"the worksheet has no row for {some([student.id])}")
            for row in own:
                cells = [row.at(at) for at in range(len(titles))]
                cells[self.grade] = figure(student.total)
                if "feedbackcomments" in titles:
                    at = titles.index("feedbackcomments")
                    cells[at] += _as_html(letters[student.id]) * ("<pre>" not in cells[at])
                rows.append(["" if cell == "-" else cell for cell in cells])
        return as_csv([self.header.cells, *rows])


def _is_a_maximum(cells: set[str]) -> bool:
    return len(cells) == 1 and re.fullmatch(r"\d+[.,]\d+", min(cells)) is not None


def imports(
    marking: Marking,
    accounts: Mapping[str, Account],
    letters: Mapping[str, str],
    worksheet: Worksheet | None,
) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file. A student whose total awaits a person has no row,
    since an empty cell would erase a grade."""
    homework, notes = marking.homework, marking.notes
    done = {accounts[x.id]: x for x in marking.students if x.id in accounts and x.total is not None}
    platforms, title = {x.platform for x in accounts.values()}, cleaned(homework.title)
    if late := [name for name, account in accounts.items() if account.late]:
        notes.append(f"marked late by Canvas, with nothing taken off: {some(late)}")
    if accounts and (unknown := [x.id for x in marking.students if x.id not in accounts]):
        notes.append(f"not in the file for import, as their account is not known: {some(unknown)}")
    if "canvas" in platforms:
        header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title]
        rows = [[x.name, x.id, "", "", "", figure(student.total)] for x, student in done.items()]
        yield CANVAS, as_csv([header, *rows])
    if "moodle quiz" in platforms:
        rows = [[x.id, figure(student.total)] for x, student in done.items()]
        yield MOODLE, as_csv([["Email address", title], *rows])
    if "moodle assignment" in platforms and worksheet is None:
        notes.append("for a file that Moodle imports, give its grading worksheet with --worksheet")
    elif "moodle assignment" in platforms and worksheet is not None:
        if worksheet.maximum != homework.points:
            notes.append(
                f"the homework has {figure(homework.points)} points, and the worksheet "
                f"{figure(worksheet.maximum)}: the marks are not scaled"
            )
        yield MOODLE, worksheet.filled(done, letters, notes)
    elif worksheet is not None:
        notes.append("the worksheet is not used, as the submissions are not a download from Moodle")
