"""Checking open documents in the background, one at a time, and only their latest texts."""

from __future__ import annotations

import asyncio
import re
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..documents import Place
from ..documents.cache import Cache
from ..documents.checker import checked
from ..documents.findings import Finding, Report
from ..documents.workers import Workers
from ..runtime.errors import UsageError, internal_error
from ..runtime.options import check_options
from ..runtime.workers import AbandonedError

_PAUSE_SECONDS = 0.25  # in typing, after which a check starts


@dataclass(frozen=True)
class CheckOptions:
    macros: Sequence[str]
    notation: Path | None
    seed: int
    timeout: float

    def __post_init__(self) -> None:
        check_options(self.seed, self.timeout)


@dataclass(eq=False)
class Draft:
    """One version of a document, and what is known of it."""

    file: str
    text: str
    version: int | None = None
    stale: threading.Event = field(default_factory=threading.Event)
    report: Report | None = None
    failure: str = ""  # why it has no report

    @cached_property
    def starts(self) -> list[int]:
        """The offset of each line."""
        first = int(self.text.startswith("\ufeff"))
        return [first, *(found.end() for found in re.finditer(r"\r\n?|\n", self.text))]

    def offset(self, place: Place) -> int:
        return self.starts[place.line - 1] + place.column - 1

    def span(self, finding: Finding) -> tuple[int, int]:
        """The offsets at which a step starts and ends."""
        extent = finding.relation and finding.relation.extent
        first, last = extent or (finding.place, finding.place)
        return self.offset(first), self.offset(last) + last.width

    @property
    def findings(self) -> list[Finding]:
        """Those of an included file are shown when that file is open."""
        return [x for x in self.report or () if x.place.file == self.file]


class Session:
    def __init__(self, settings: CheckOptions, show: Callable[[str, Draft], None]) -> None:
        self.settings, self._show = settings, show
        self.drafts: dict[str, Draft] = {}  # by URI
        self._tasks: set[asyncio.Task[None]] = set()
        self.thread = ThreadPoolExecutor(1)  # reading is not safe in several threads at once

    def edited(self, uri: str, draft: Draft) -> None:
        self.closed(uri)
        self.drafts[uri] = draft
        task = asyncio.create_task(self._check_soon(uri, draft))
        self._tasks.add(task)  # the loop keeps only a weak reference
        task.add_done_callback(self._tasks.discard)

    def closed(self, uri: str) -> None:
        if earlier := self.drafts.pop(uri, None):
            earlier.stale.set()

    def end(self) -> None:
        for uri in list(self.drafts):
            self.closed(uri)
        self.thread.shutdown(wait=False, cancel_futures=True)

    async def _check_soon(self, uri: str, draft: Draft) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        if not draft.stale.is_set():
            await asyncio.wrap_future(self.thread.submit(self.check, draft))
        if not draft.stale.is_set():
            self._show(uri, draft)

    def check(self, draft: Draft) -> None:
        if draft.stale.is_set():
            return
        own = self.settings
        workers = Workers(own.seed, own.timeout, Cache(enabled=True), stale=draft.stale)
        try:
            with suppress(AbandonedError):
                draft.report = checked(draft.file, draft.text, own.macros, own.notation, workers)
        except UsageError as error:
            draft.failure = str(error)
        except Exception as error:  # the next edit gets another try
            draft.failure = internal_error(error)
