"""The pieces of a Jupyter notebook's Markdown cells, at their places in the JSON file."""

from __future__ import annotations

import json
import re
from json.decoder import scanstring  # type: ignore[attr-defined]
from json.scanner import py_make_scanner  # type: ignore[attr-defined]
from typing import Any

from .from_markdown import read_markdown
from .gathering import Gathered
from .pieces import DocumentError, Structure
from .sites import inherit_from_header
from .tokens import Excerpt, Source

_CHARACTER = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.|.", re.DOTALL)


class _Text(str):
    """A string that knows where it stands in the file, without its quotes."""

    span: tuple[int, int]


def _located(text: str, start: int, strict: bool) -> tuple[_Text, int]:
    value, end = scanstring(text, start, strict)
    found = _Text(value)
    found.span = start, end - 1
    return found, end


def read_notebook(source: Source, into: Gathered) -> None:
    for cell in _cells(source):
        content = cell.get("source", [])
        lines = content if isinstance(content, list) else [content]
        if not all(isinstance(line, _Text) for line in lines):
            raise DocumentError(f"cannot read {source.name}: a cell's source is not text")
        spans = (_CHARACTER.finditer(source.text, *line.span) for line in lines)
        origins = [found.start() for each in spans for found in each]
        # Half of a surrogate pair cannot be printed.
        text = re.sub("[\r\ufeff\ud800-\udfff]", " ", "".join(lines))
        if text:
            cut = Excerpt(source, text, [*origins, lines[-1].span[1]])
            into.add(Structure("paragraph", cut.place(0)))
            inherit_from_header(cut, into.macros)
            read_markdown(cut, into)


def _cells(source: Source) -> list[dict[str, Any]]:
    decoder = json.JSONDecoder()
    decoder.parse_string = _located  # type: ignore[attr-defined]
    decoder.scan_once = py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        notebook = decoder.decode(source.text)
    except json.JSONDecodeError as error:
        raise DocumentError(f"{source.place(error.pos)}: this is not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        notebook = None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
        raise DocumentError(f"cannot read {source.name}: it is not a notebook of format 4")
    return [cell for cell in cells if cell.get("cell_type") == "markdown"]
