"""Looking through a project's files, within bounds and never outside its folder."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from .pieces import DocumentError
from .tokens import Source

MAX_FILES = 400  # that are opened in a search, and folders that are listed
MAX_ENTRIES = 2000  # of one folder
MAX_SIZE = 500_000
MAX_HEIGHT = 8
_BUILT = ("node_modules", "_build", "_site", "site-packages")


class Project:
    """The repository that holds the file, or else the working folder, or else the file's own."""

    def __init__(self, file: Path) -> None:
        folders = file.resolve().parents or [file.resolve()]
        repository = next((folder for folder in folders if (folder / ".git").exists()), None)
        self.folder = repository or (Path.cwd() if Path.cwd() in folders else folders[0])
        self._opened: set[Path] = set()
        self._listed: dict[Path, list[Path]] = {}

    def above(self, file: Path) -> list[Path]:
        """The file's folder and those around it, from the nearest. They are named as it is."""
        folders = [f for f in file.resolve().parents if f.is_relative_to(self.folder)][:MAX_HEIGHT]
        return folders if file.is_absolute() else [Path(os.path.relpath(f)) for f in folders]

    def folders(self, folder: Path) -> list[Path]:
        return [p for p in self._entries(folder) if p.name not in _BUILT and os.path.isdir(p)]

    def sources(self, folder: Path, suffixes: tuple[str, ...]) -> Iterator[Source]:
        for path in self._entries(folder):
            if path.suffix.lower() in suffixes and (source := self.source(path)):
                yield source

    def source(self, path: Path) -> Source | None:
        """None for a file that was given before, or that cannot or may not be read."""
        with suppress(OSError, ValueError, RuntimeError, DocumentError):
            real = path.resolve()
            fresh = real not in self._opened and len(self._opened) < MAX_FILES
            if fresh and real.is_relative_to(self.folder) and real.is_file():
                self._opened.add(real)
                return Source.of(path, path.as_posix()) if real.stat().st_size <= MAX_SIZE else None
        return None

    def _entries(self, folder: Path) -> list[Path]:
        if folder not in self._listed and len(self._listed) < MAX_FILES:
            self._listed[folder] = []
            with suppress(OSError, RuntimeError), os.scandir(folder) as entries:
                if folder.resolve().is_relative_to(self.folder):
                    self._listed[folder] = sorted(map(Path, islice(entries, MAX_ENTRIES)))
        return self._listed.get(folder, [])
