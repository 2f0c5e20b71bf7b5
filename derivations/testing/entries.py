"""The lock file: JSON that holds each bound as text. It is parsed, and never executed."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock

from ..runtime.errors import UsageError
from ..runtime.files import write_atomically

FORMAT = 1  # every release reads every earlier format
_PATIENCE = 60  # seconds; an update holds the file only to read it and write it


@dataclass(frozen=True)
class Entry:
    formula: str
    symbols: tuple[str, ...] = ()  # declarations of those that have no standard meaning here
    given: tuple[str, ...] = ()
    axioms: tuple[str, ...] | None = None  # None unless the formula is a proved statement

    @property
    def wording(self) -> tuple[object, ...]:
        return self.formula, self.symbols, self.given

    def as_dict(self) -> dict[str, Any]:
        lists = {"symbols": self.symbols, "given": self.given}
        proof = {} if self.axioms is None else {"axioms": " ".join(self.axioms)}
        return {"formula": self.formula, **{k: v for k, v in lists.items() if v}, **proof}


def _entry(fields: object) -> Entry | None:
    if not isinstance(fields, dict) or not fields.keys() <= vars(Entry("")).keys():
        return None
    formula, axioms = fields.get("formula"), fields.get("axioms")
    symbols, given = fields.get("symbols", []), fields.get("given", [])
    if not (isinstance(symbols, list) and isinstance(given, list)):
        return None
    if not all(isinstance(part, str) for part in (*symbols, *given)):
        return None
    if not (isinstance(formula, str) and isinstance(axioms, str | None)):
        return None
    names = None if axioms is None else tuple(axioms.split())
    return Entry(formula, tuple(symbols), tuple(given), names)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A merge can leave two entries with one name, of which JSON would keep the last."""
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise ValueError(f"{name} stands twice")
        fields[name] = value
    return fields


def _content(path: Path) -> dict[str, Any]:
    try:
        written = path.read_text("utf-8-sig")
        if not written.strip():
            return {"bounds": {}}
        content = json.loads(written, object_pairs_hook=_without_repeats)
    except FileNotFoundError:
        return {"bounds": {}}
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is damaged, and was left as it is: {error}") from None
    version = content.get("format") if isinstance(content, dict) else None
    if type(version) is int and version > FORMAT:
        raise UsageError(f"{path} has format {version}, which needs a later release of derive")
    if version != FORMAT or not isinstance(content.get("bounds"), dict):
        raise UsageError(f'{path} is not a lock file: it needs "format" and "bounds"')
    return content


def load(path: Path) -> dict[str, Entry]:
    """The entries by name. A file that does not exist has none."""
    return _entries(path, _content(path))


def _entries(path: Path, content: dict[str, Any]) -> dict[str, Entry]:
    entries = {}
    for name, fields in content["bounds"].items():
        if (entry := _entry(fields)) is None:
            raise UsageError(f"{path} is damaged at the entry {name}, and was left as it is")
        entries[name] = entry
    return entries


def update(path: Path, name: str, entry: Entry | None) -> dict[str, Entry]:
    """Set or remove one entry, taking turns with other processes. Returns all the entries."""
    target = path.resolve()
    turn = target.with_name(f".{target.name}.busy")  # it is there only during the update
    try:
        with filelock.SoftFileLock(turn, timeout=_PATIENCE):
            content = _content(path)
            current = _entries(path, content) | {name: entry}
            entries = {each: kept for each in sorted(current) if (kept := current[each])}
            bounds = {each: kept.as_dict() for each, kept in entries.items()}
            content = {"format": FORMAT} | content | {"bounds": bounds}
            text = json.dumps(content, indent=2, ensure_ascii=False) + "\n"
            write_atomically(path, text.encode())
    except filelock.Timeout:
        raise UsageError(f"another run is updating {path}; if none is, delete {turn}") from None
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
    return entries
