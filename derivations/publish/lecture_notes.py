"""The command `notes`."""

import os
from collections.abc import Callable
from pathlib import Path

from ..api.catalogue import File, collection, select
from ..api.verification import Verification, VerificationError, verify_exactly
from ..runtime.errors import UsageError
from ..runtime.options import INSTANCES, Progress
from ..runtime.outputs import check_replaceable, write_output
from ..syntax.notation_file import load_notation
from ..verdicts.prose import listed
from . import chapter
from .as_html import as_html
from .as_latex import as_latex
from .as_markdown import as_markdown
from .as_pdf import as_pdf, find_pdflatex
from .document import Notes
from .relettering import in_letters
from .running_order import needed_by
from .snippets import macro_file

FORMATS: dict[str, Callable[[Notes], bytes]] = {
    ".tex": lambda document: as_latex(document).encode(),
    ".pdf": as_pdf,
    ".md": lambda document: as_markdown(document).encode(),
    ".html": lambda document: as_html(document).encode(),
}


def _check_request(path: Path, fragment: bool, macros: bool) -> None:
    suffix = path.suffix.lower()
    if suffix not in FORMATS:
        raise UsageError(f"cannot write {path}: the formats are {listed(list(FORMATS))}")
    if macros and (fragment or suffix != ".tex"):
        raise UsageError("macros go in a .tex file of their own, not in a fragment")
    if fragment and suffix == ".pdf":
        raise UsageError("a fragment is for another document: write it as .tex, .md or .html")
    if suffix == ".pdf":
        find_pdflatex()
    check_replaceable(path)


def notes(
    *ids: str,
    output: str | os.PathLike[str],
    results: File = None,
    notation: File = None,
    title: str | None = None,
    solutions: bool = True,
    fragment: bool = False,
    macros: bool = False,
    instances: int = INSTANCES,
    seed: int = 0,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> list[Verification]:
    """Prove and cross-check the results and all that they cite, then write them as lecture notes.

    With no ids, that is all of the Python file `results`, or else the whole library. The suffix of
    `output` chooses the format. A `fragment` has the results alone, for another document to take
    in, and `macros` gives their formulas by id. If a result fails, nothing is written and
    `VerificationError` is raised.
    """
    path = Path(output)
    _check_request(path, fragment, macros)
    letters, last, wanted = (
        load_notation(notation).notation,
        collection(results),
        select(ids, results),
    )
    shown = wanted if fragment or macros else needed_by(wanted, last)
    checks = verify_exactly(
        [each.name for each in shown], instances, seed, timeout, progress, results
    )
    if failures := [check for check in checks if not check.passed]:
        raise VerificationError(failures)
    render = FORMATS[path.suffix.lower()]
    with in_letters(letters, shown):
        if macros:
            content = macro_file(wanted).encode()
        elif fragment:
            content = render(chapter.fragment(wanted, last))
        else:
            content = render(chapter.chapter(wanted, checks, last, seed, solutions, title))
    write_output(path, content)
    return checks
