"""Writing the gradebook, the letters and the page, but never over what a person wrote.

A gradebook or a letter has no room for a comment, so a hidden file records what was written.
"""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

from ...runtime.errors import UsageError
from ...runtime.files import check_writable, read_input, write_atomically
from ...runtime.outputs import checksum
from .feedback import FOLDER
from .points import Marking
from .review_list import remarks_in
from .typed_marks import Rows, rows_of, typed_into

GRADEBOOK, REVIEW, PAGE = "gradebook.csv", "review.csv", "answers.html"
_RECORD = ".derive-written.json"
_MOST_FAULTS = 20  # that are shown
_LETTER = re.compile(r"(?s:.*?)\nStudent .*: [\d.]+ of .*\n(?:(?:Problem .*: \S+ of \S+|  .*|)\n)+")
_PAGE = re.compile(r"(?s)<!doctype html>.*it is for the staff.*</html>\s*")


class MarksFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._checksums: dict[str, list[str]] = {}  # two for a file, if a run was cut short
        self._gradebooks: list[Rows] = []
        self._remarks: set[str] = set()
        self._copies: Path | None = None
        try:
            record = json.loads((path / _RECORD).read_bytes())
            self._checksums, self._gradebooks = dict(record["files"]), list(record["gradebooks"])
            self._remarks = set(record["remarks"])
        except (OSError, ValueError, KeyError, TypeError):
            pass  # then every file is treated as one that may have been edited

    def prepare(self) -> None:
        try:
            (self.path / FOLDER).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            message = f"cannot make the folder {error.filename}: {error.strerror}"
            raise UsageError(message) from error
        for name in (GRADEBOOK, REVIEW, PAGE):
            check_writable(self.path / name)

    def _content(self, name: str) -> bytes:
        return read_input(self.path / name) if (self.path / name).is_file() else b""

    def _is_a_persons(self, name: str) -> bool:
        """Of a file with no record, only the form can tell."""
        content = self._content(name)
        if not content.strip():
            return False
        if name in self._checksums:
            return checksum(content) not in self._checksums[name]
        text = content.decode(errors="replace").replace("\r\n", "\n")
        return not (_PAGE if name == PAGE else _LETTER).fullmatch(text)

    def _stays(self, name: str, content: bytes) -> bool:
        """A letter that a person has added to stays, for as long as there is no news for it."""
        unchanged = name != GRADEBOOK and self._checksums.get(name) == [checksum(content)]
        return unchanged and self._is_a_persons(name)

    def _faults(self, marking: Marking, files: Mapping[str, bytes | None]) -> Iterator[str]:
        for name, content in files.items():
            if content is not None and (
                self._stays(name, content) or content == self._content(name)
            ):
                continue
            if name != GRADEBOOK:
                if self._is_a_persons(name):
                    yield f"{self.path / name} has been edited, or derive did not write it"
            elif self._content(name).strip():
                yield from typed_into(self.path / name, self._gradebooks, marking)

    def check(self, marking: Marking, files: Mapping[str, bytes | None]) -> None:
        """`files` has None for a content that is not known yet."""
        if faults := list(self._faults(marking, files)):
            more = [f"and {len(faults) - _MOST_FAULTS:,} more"] * (len(faults) > _MOST_FAULTS)
            raise UsageError(
                "\n  ".join(
                    ["this run would erase a person's work:", *faults[:_MOST_FAULTS], *more]
                )
                + f"\nPut points and comments in {self.path / REVIEW}, with the answer's key. "
                "Move away a file that has other changes, or choose another folder"
            )

    def write_review(self, marking: Marking, content: bytes) -> None:
        """The new list has the old one's decisions, but not what was typed in other columns."""
        old, remarks = self._content(REVIEW), remarks_in(content)
        if not remarks_in(old) <= remarks | self._remarks:
            self._keep_copy(REVIEW, old, marking.notes)
        write_atomically(self.path / REVIEW, content)
        self._remarks = remarks

    def write(self, marking: Marking, files: Mapping[str, bytes]) -> None:
        self.check(marking, files)
        files = {name: new for name, new in files.items() if not self._stays(name, new)}
        old = {name: self._content(name) for name in files}
        changed = [name for name, new in files.items() if new != old[name]]
        for name in changed:
            if old[name].strip() and name not in self._checksums:
                self._keep_copy(name, old[name], marking.notes)
        # First both versions, so that a run that is cut short leaves nothing that looks edited.
        self._checksums |= {name: [checksum(old[name]), checksum(files[name])] for name in files}
        if GRADEBOOK in files:
            before = rows_of(old[GRADEBOOK])
            self._gradebooks = [before, rows_of(files[GRADEBOOK])]
        self._save_record()
        for name in changed:
            # They can be made again, and to wait for the disk for each letter is slow.
            write_atomically(self.path / name, files[name], sync=False)
        self._checksums |= {name: [checksum(new)] for name, new in files.items()}
        self._gradebooks = self._gradebooks[-1:]
        self._save_record()

    def _keep_copy(self, name: str, content: bytes, notes: list[str]) -> None:
        if self._copies is None:
            names = (self.path / f"earlier-{number}" for number in count(1))
            self._copies = next(path for path in names if not path.exists())
            notes.append(f"files that may have been edited are kept in {self._copies}")
        (self._copies / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self._copies / name, content)

    def _save_record(self) -> None:
        record: dict[str, object] = {"files": self._checksums, "gradebooks": self._gradebooks}
        record["remarks"] = sorted(self._remarks)
        write_atomically(self.path / _RECORD, json.dumps(record).encode())
