"""A document as a test file, with a test for each step."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

import pytest

from ..documents import DocumentError, Place, relations, split_file
from ..documents.checker import check
from ..documents.findings import SETTLED, Finding, Outcome, Report, diagnostic
from ..runtime.errors import UsageError
from ..runtime.options import TIMEOUT
from ..verdicts.prose import listed

_CHECKED = ("proved", "follows")
_SKIPPABLE = [verdict for verdict in get_args(Outcome) if verdict not in (*SETTLED, "refuted")]


class DocumentFile(pytest.File):
    """Collecting only splits the text. The first step that runs has the whole document checked."""

    def collect(self) -> Iterator[pytest.Item]:
        self.skipped = [word.strip(",").lower() for word in self.config.getini("derive_skip")]
        if unknown := [verdict for verdict in self.skipped if verdict not in _SKIPPABLE]:
            choices = listed(_SKIPPABLE)
            raise self.CollectError(f"derive_skip cannot hold {unknown[0]}: it takes {choices}")
        try:
            self.timeout = float(self.config.getini("derive_timeout") or TIMEOUT)
        except ValueError:
            raise self.CollectError("derive_timeout must be a number of seconds") from None
        try:
            pieces = split_file(self.path, self.config.getini("derive_macros"))
        except DocumentError as error:
            raise self.CollectError(str(error)) from None
        self.places = dict.fromkeys(relation.place for relation in relations(pieces))
        counts = Counter[str]()
        for place in self.places:
            included = "" if Path(place.file) == self.path else f"{Path(place.file).name}-"
            name = f"{included}line-{place.line}"
            counts[name] += 1
            repeat = f".{counts[name]}" if counts[name] > 1 else ""
            yield StepItem.from_parent(self, name=name + repeat, place=place)
        yield StepItem.from_parent(self, name="rest", place=None)

    @cached_property
    def report(self) -> Report:
        return check(self.path, macros=self.config.getini("derive_macros"), timeout=self.timeout)


class StepItem(pytest.Item):
    """The relation at a place, or else all that has none, such as a file that was not found."""

    parent: DocumentFile

    def __init__(self, *, place: Place | None, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.place = place

    def _findings(self) -> list[Finding]:
        report, places = self.parent.report, self.parent.places
        return [f for f in report if (f.place if f.place in places else None) == self.place]

    def runtest(self) -> None:
        try:
            findings = self._findings()
        except UsageError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        unsettled: list[tuple[str, str]] = [
            (f.verdict, f.as_text()) for f in findings if f.verdict not in SETTLED
        ]
        if self.place is None:
            unsettled += [
                ("unreadable", diagnostic(f"note[unreadable]: {notice.message}", notice.place))
                for notice in self.parent.report.notices
            ]
            unsettled += [
                ("crashed", diagnostic(f"error: {crash.message}", crash.place))
                for crash in self.parent.report.crashes
            ]
        if failures := [
            shown for verdict, shown in unsettled if verdict not in self.parent.skipped
        ]:
            pytest.fail("\n\n".join(failures), pytrace=False)
        if unsettled:
            pytest.skip(unsettled[0][1].partition("\n")[0])
        if self.place is not None and not any(f.verdict in _CHECKED for f in findings):
            reasons = [f"{finding.verdict}: {finding.headline}" for finding in findings]
            pytest.skip(reasons[0] if reasons else "it is not a step")

    def reportinfo(self) -> tuple[Path, int, str]:
        path, line = (Path(self.place.file), self.place.line) if self.place else (self.path, 1)
        return path, line - 1, f"{self.name} of {self.path.name}"
