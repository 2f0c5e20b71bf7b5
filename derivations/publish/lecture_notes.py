"""The command `notes`."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..documents.checker import check
from ..documents.findings import Report
from ..library import Result
from ..results.catalogue import collection, select
from ..results.verification import Verification, VerificationError, verify_exactly
from ..runtime.errors import UsageError
from ..runtime.options import INSTANCES, File, Progress
from ..runtime.outputs import check_replaceable, write_output
from ..syntax.notation_file import load_notation, symbol_macros
from ..verdicts.prose import listed
from . import chapter
from .as_html import as_html
from .as_latex import as_latex
from .as_markdown import as_markdown
from .as_pdf import as_pdf, find_pdflatex
from .document import Notes
from .lecture import Lecture, lecture_among, with_appendix
from .relettering import in_letters, remarks_on, with_macros
from .running_order import needed_by
from .single_results import axioms_of
from .snippets import macro_file

Verifier = Callable[..., list[Verification]]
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


class Published(list[Verification]):
    """The verifications of what was written, with what an author should know besides."""

    cited = 0  # of those results, how many are taken from the literature
    report: Report | None = None  # on a lecture's own formulas
    remarks: Sequence[str] = ()


def _passed(checks: Sequence[Verification], shown: Sequence[Result]) -> Published:
    if failures := [check for check in checks if not check.passed]:
        raise VerificationError(failures)
    published = Published(checks)
    published.cited = sum(result.cited for result in shown)
    return published


def _own_formulas(lecture: Lecture, seed: int) -> Report:
    notation = lecture.notation_file if lecture.own_letters else None
    report = check(lecture.path, macros=lecture.notation.macros, notation=notation, seed=seed)
    # The kernel has the last word on the lecture's own results.
    outside = [x for x in report if x.place.line not in lecture.lines_of_results]
    report = replace(report, findings=outside)
    problems = [f"\n{finding.as_text()}" for finding in report if finding.verdict == "refuted"]
    problems += [f"{crash.place}: {crash.message}" for crash in report.crashes]
    if problems:
        raise VerificationError([Verification(str(lecture.path), "failed", problems=(*problems,))])
    return report


def _lecture(
    lecture: Lecture, title: str | None, solutions: bool, seed: int, verify: Verifier
) -> tuple[Notes, Published]:
    """What is printed is proved afresh and cross-checked. What is only cited may be on record."""
    shown, letters = lecture.pulled("result", "proof"), lecture.notation.notation
    with in_letters(letters, shown):
        composer = lecture.composer(seed, solutions)
        document = lecture.document(composer, title)
        cited = lecture.cited(composer)
        for result in cited:
            axioms_of(result)
        with_lines = [result.name for result in lecture.pulled("proof")]
        checks = verify([x.name for x in shown], results=lecture.results, printed=with_lines)
        published = _passed(checks, shown)
        published.report = _own_formulas(lecture, seed)
        typed = [] if lecture.own_letters else lecture.formulas
        published.remarks = remarks_on(letters, shown, typed)
        return with_appendix(document, checks, cited, seed), published


def notes(
    *ids: str | os.PathLike[str],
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
) -> Published:
    """Prove and cross-check a lecture, or results and all that they cite, and write the notes.

    A lecture is a Markdown file, or the name of a shipped one. With no ids, the notes have all of
    the file `results`, or else the whole library. The suffix of `output` chooses the format. A
    `fragment` has the results alone, for another document to take in, and `macros` gives their
    formulas by id. If a result fails or a lecture's own formula is refuted, nothing is written and
    `VerificationError` is raised.
    """
    path, names = Path(output), [os.fspath(id) for id in ids]
    file = lecture_among(names)
    if file and (fragment or macros):
        raise UsageError("a fragment or macros are made of results: give their ids, not a lecture")
    if file and file.resolve() == path.resolve():
        raise UsageError(f"{path} is the lecture itself: choose another name for what is written")
    _check_request(path, fragment, macros)
    render = FORMATS[path.suffix.lower()]
    verify = partial(
        verify_exactly, instances=instances, seed=seed, timeout=timeout, progress=progress
    )
    if file:
        document, published = _lecture(
            Lecture(file, results, notation), title, solutions, seed, verify
        )
        write_output(path, render(document))
        return published
    own, last = load_notation(notation), collection(results)
    wanted = select(names, results, exactly=fragment)
    shown = wanted if fragment or macros else needed_by(wanted, last)
    published = _passed(verify([each.name for each in shown], results=results), shown)
    with in_letters(own.notation, shown):
        published.remarks = remarks_on(own.notation, shown, [])
        if macros:
            content = macro_file(wanted).encode()
        elif fragment:
            content = render(chapter.fragment(wanted, last))
        else:
            content = render(chapter.chapter(wanted, published, last, seed, solutions, title))
    if (fragment or macros) and path.suffix.lower() == ".tex":
        content = with_macros(content.decode(), symbol_macros(own.macros)).encode()
    write_output(path, content)
    return published
