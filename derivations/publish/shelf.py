"""The files that are shipped: the lectures, and the parts that any lecture can pull in."""

import difflib
import os
from functools import cache
from pathlib import Path

from ..documents.source.tokens import Source
from ..runtime.errors import UsageError
from ..runtime.outputs import write_output
from .markup import Element, Manuscript

FOLDER = Path(__file__).with_name("lectures")


@cache
def part_file(name: str) -> Manuscript:
    return Manuscript(Source.of(FOLDER / "parts" / f"{name}.md", f"{name}.md"))


def parts(kind: str) -> dict[str, Element]:
    """The exercises, shortcuts, figures, algorithms or outlines, by id."""
    blocks = part_file(f"{kind}s").elements
    return {block.tag.label: block for block in blocks if block.kind == "block"}


def shipped_lectures() -> dict[str, Path]:
    """By name, in the order of the course. A file is called 1-name.md."""
    return {path.stem.partition("-")[2]: path for path in sorted(FOLDER.glob("*.md"))}


def unknown(noun: str, name: str, known: list[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    hint = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known) or 'none'}"
    return f"there is no {noun} called {name}: {hint}"


def lectures(
    name: str | None = None, *, output: str | os.PathLike[str] | None = None
) -> dict[str, str]:
    """The titles of the shipped lectures, by name. With a `name`, copy that one to `output`."""
    files = shipped_lectures()
    if (name is None) != (output is None):
        raise UsageError("to copy a lecture, give both its name and a file to write")
    if name is not None and output is not None:
        if (name := name.strip().lower()) not in files:
            raise UsageError(unknown("lecture", name, list(files)))
        if Path(output).suffix.lower() != ".md":
            raise UsageError(f"a lecture is copied to a .md file; `derive notes` writes {output}")
        files = {name: files[name]}
        write_output(Path(output), files[name].read_bytes())
    return {name: Manuscript(Source.of(path, name)).header["title"] for name, path in files.items()}
