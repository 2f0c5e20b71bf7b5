"""Results that are kept between runs, by all that they depend on."""

from __future__ import annotations

import dataclasses
import hashlib
import pickle
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import platformdirs

from ..terms import Lam, Term, Var

_LIBRARIES = ("sympy", "z3-solver", "python-flint", "numpy")
_DAYS_KEPT = 60


@cache
def _program() -> bytes:
    """Any change to our code, or to a library that decides, makes every kept result stale."""
    digest = hashlib.sha256(repr([version(name) for name in _LIBRARIES]).encode())
    package = Path(__file__).parents[1]
    witness = package.with_name("numeric_check").glob("*.py")
    for file in sorted([*package.rglob("*.py"), *package.rglob("*.txt"), *witness]):
        digest.update(file.read_bytes())
    return digest.digest()


def _described(value: Any, seen: dict[int, bytes]) -> bytes:
    """The same in every process, which a pickle is not."""
    if isinstance(value, Term) and id(value) in seen:
        return seen[id(value)]
    if isinstance(value, Term):
        own = (
            (value.name, value.sort)
            if isinstance(value, Var | Lam)
            else value.__getnewargs__()[::2]
        )
        parts = [
            repr((type(value).__name__, own, value.sort)).encode(),
            *(_described(x, seen) for x in value.args),
        ]
        return seen.setdefault(id(value), hashlib.sha256(b"".join(parts)).digest())
    if isinstance(value, partial):
        return _described((value.func.__name__, value.args), seen)
    if dataclasses.is_dataclass(value):
        return _described(tuple(vars(value).items()), seen)
    if isinstance(value, dict):
        return _described(frozenset(map(repr, value.items())), seen)
    if isinstance(value, list | tuple | set | frozenset):
        parts = [_described(part, seen) for part in value]
        return b"(%b)" % b",".join(parts if isinstance(value, list | tuple) else sorted(parts))
    return repr(value).encode()


def key_of(task: partial[Any], seed: int) -> bytes:
    return hashlib.sha256(_program() + _described((task, seed), {})).digest()


class Cache:
    """A cache that cannot be read or written is no cache, and no error."""

    def __init__(self, enabled: bool) -> None:
        self.file = platformdirs.user_cache_path("derive") / "steps.sqlite" if enabled else None

    @contextmanager
    def _table(self) -> Iterator[sqlite3.Connection]:
        assert self.file is not None
        self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.file, timeout=2)) as connection, connection:
            connection.execute("create table if not exists results (key primary key, value, day)")
            yield connection

    def get(self, keys: list[bytes]) -> dict[bytes, Any]:
        if self.file and keys:
            with (
                suppress(OSError, sqlite3.Error, pickle.UnpicklingError, EOFError),
                self._table() as table,
            ):
                rows = (
                    table.execute("select key, value from results where key = ?", [key]).fetchone()
                    for key in keys
                )
                return {key: pickle.loads(value) for key, value in filter(None, rows)}
        return {}

    def put(self, results: dict[bytes, Any]) -> None:
        today = int(time.time() // 86_400)
        if self.file and results:
            with suppress(OSError, sqlite3.Error), self._table() as table:
                rows = [(key, pickle.dumps(value), today) for key, value in results.items()]
                table.executemany("replace into results values (?, ?, ?)", rows)
                table.execute("delete from results where day < ?", [today - _DAYS_KEPT])
