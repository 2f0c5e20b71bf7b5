"""`notes`, `formula` and `show`."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from ..api.catalogue import File, collection, result, select
from ..api.verification import Verification, VerificationError, verify_exactly
from ..library import Result
from ..library.bounds import bound_of
from ..runtime.errors import UsageError
from ..runtime.options import INSTANCES, Progress
from ..runtime.outputs import check_replaceable, write_output
from ..syntax import Notation, latex
from ..syntax.notation_file import STANDARD_LETTERS, load_notation
from ..syntax.printing import written_in
from ..tactics import ProofError
from ..terms.build import all_of
from ..verdicts.prose import listed
from . import chapter
from .appendices import axioms_among
from .as_html import as_html
from .as_latex import as_latex
from .as_markdown import as_markdown
from .as_pdf import as_pdf, find_pdflatex
from .as_text import as_text
from .document import ChainBlock, CheckerComment, Display, Items, Notes, Paragraph, words
from .phrases import phrase
from .proofs import proof_of
from .running_order import needed_by
from .snippets import macro_file
from .statements import statement_of

FORMATS: dict[str, Callable[[Notes], bytes]] = {
    ".tex": lambda document: as_latex(document).encode(),
    ".pdf": as_pdf,
    ".md": lambda document: as_markdown(document).encode(),
    ".html": lambda document: as_html(document).encode(),
}


def _in_letters(notation: Notation, results: Sequence[Result]) -> AbstractContextManager[None]:
    """Prose and bound variables use letters too, so each that the author takes counts as used."""
    used = chapter.letters_of(results) | set(notation.displaced) if notation.meanings else set()
    return written_in(notation.with_room(used - STANDARD_LETTERS))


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
    with _in_letters(letters, shown):
        if macros:
            content = macro_file(wanted).encode()
        elif fragment:
            content = render(chapter.fragment(wanted, last))
        else:
            content = render(chapter.chapter(wanted, checks, last, seed, solutions, title))
    write_output(path, content)
    return checks


class Text(str):
    """A string that a Python prompt shows as it is printed."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


def _axioms_of(proved: Result) -> frozenset[str]:
    try:
        return frozenset(proved.proof.axioms)
    except ProofError as error:
        failure = Verification(proved.name, "failed", problems=(f"not proved: {error}",))
        raise VerificationError([failure]) from error


def formula(id: str, *, bound: bool = False, results: File = None, notation: File = None) -> Text:
    """The claim of a result, or its `bound` alone, in LaTeX for math mode. It is proved first."""
    letters, found = load_notation(notation).notation, result(id, results)
    term = bound_of(found.statement) if bound else found.statement.claim
    if term is None:
        raise UsageError(f"{found.name} gives no bound: it says {found.statement.claim}")
    _axioms_of(found)
    with _in_letters(letters, [found]):
        return Text(latex(term))


def _exposition(
    shown: Result,
) -> Iterator[Paragraph | Display | ChainBlock | CheckerComment | Items]:
    axioms = axioms_among(_axioms_of(shown))
    yield Paragraph((f"{shown.name}: ", *words(shown.title), " (cited)" * shown.cited))
    yield Paragraph(())
    yield from statement_of(shown, alone=True)
    if shown.statement.ranges:
        yield Paragraph(words("As always, ", phrase(all_of(*shown.statement.ranges)), "."))
    if shown.meaning:
        yield Paragraph(words(shown.meaning), new=True)
    yield Paragraph((chapter.CITED if shown.cited else "Proof.",), new=True)
    yield from () if shown.cited else proof_of(shown)
    if axioms.items:
        yield Paragraph(("It rests on these axioms:",), new=True)
        yield axioms
    else:
        yield Paragraph(("It rests on no axiom.",), new=True)


def show(id: str, *, results: File = None, notation: File = None) -> Text:
    """A result and its parts, with hypotheses, proof, and the axioms that the kernel used."""
    letters, found = load_notation(notation).notation, select([id], results)
    with _in_letters(letters, found):
        return Text("\n\n\n".join(as_text(_exposition(each)) for each in found))
