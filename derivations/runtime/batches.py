"""Batch files: one JSON object a line in, one a line out, and a bad line costs only itself."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from .files import read_input
from .options import Progress

Record = dict[str, Any]


@dataclass(frozen=True)
class Item:
    """A line of a batch. It has the `given` and `texts` that were asked for, or a `problem`."""

    id: Any
    texts: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    problem: str = ""


def _parsed(line: bytes) -> Record:
    try:
        record = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text") from None
    except json.JSONDecodeError as error:
        hint = " (in JSON, a backslash is written twice)" if "escape" in error.msg else ""
        raise ValueError(f"it is not JSON: {error.msg} at column {error.colno}{hint}") from None
    except (RecursionError, ValueError):
        raise ValueError("it is nested too deeply, or a number in it is too long") from None
    if not isinstance(record, dict):
        raise ValueError("it is not a JSON object")
    try:
        json.dumps(record.get("id"), allow_nan=False)
    except (RecursionError, ValueError):
        raise ValueError('its "id" cannot be written as JSON') from None
    return record


def _given(record: Record) -> tuple[str, ...]:
    given = record.get("given")
    parts = [] if given is None else [given] if isinstance(given, str) else given
    if not isinstance(parts, list) or not all(isinstance(part, str) for part in parts):
        raise ValueError('"given" must be a list of strings')
    return tuple(part for part in parts if part.strip())


def _text(record: Record, field: str) -> str:
    if not isinstance(record.get(field), str):
        raise ValueError(f'"{field}" ' + ("must be a string" if field in record else "is missing"))
    return record[field]


def _item(number: int, line: bytes, fields: Sequence[str]) -> Item:
    record: Record = {}
    try:
        record = _parsed(line)
        record = {name.lower(): value for name, value in record.items()} | record
        # To overlook it would be to judge the claim without its hypotheses.
        if "givens" in record and "given" not in record:
            raise ValueError('the field is called "given", not "givens"')
        return Item(record.get("id"), tuple(_text(record, f) for f in fields), _given(record))
    except ValueError as error:
        return Item(record.get("id"), problem=f"line {number}: {error}")


def read_batch(file: str | os.PathLike[str], fields: Sequence[str]) -> list[Item]:
    """The items of a file, or of standard input for "-". Blank lines are not items."""
    content = read_input(file)
    lines = enumerate(content.removeprefix(b"\xef\xbb\xbf").splitlines(), start=1)
    return [_item(number, line, fields) for number, line in lines if line.strip()]


def answered(
    items: Sequence[Item],
    judge: Callable[[list[Item]], Iterator[tuple[Record, float]]],
    progress: Progress | None = None,
) -> Iterator[Record]:
    """A record for each item, in order. `judge` gives the fields and seconds of the good ones."""
    outcomes = judge([item for item in items if not item.problem])
    for done, item in enumerate(items):
        if progress:
            progress(done, len(items))
        unreadable = {"verdict": "unreadable", "message": item.problem}
        fields, seconds = (unreadable, 0.0) if item.problem else next(outcomes)
        yield {"id": item.id, "verdict": fields["verdict"], "seconds": round(seconds, 4)} | fields
