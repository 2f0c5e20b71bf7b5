"""`notes` and `show`."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from ..catalogue import select
from ..errors import UsageError
from ..files import check_writable, write_atomically
from ..library import Result
from ..options import INSTANCES, Progress
from ..prose import listed
from ..terms.build import all_of
from ..verification import Verification, VerificationError, verify_exactly
from .as_latex import as_latex
from .as_pdf import as_pdf, find_pdflatex
from .as_text import as_text
from .chapter import axioms_among, chapter, with_prerequisites
from .document import Chain, Display, Document, Items, Paragraph, words
from .phrases import phrase
from .proofs import proof_of
from .statements import statement_of

FORMATS: dict[str, Callable[[Document], bytes]] = {
    ".tex": lambda document: as_latex(document).encode(),
    ".pdf": as_pdf,
}


def notes(
    *ids: str,
    output: str | os.PathLike[str],
    instances: int = INSTANCES,
    seed: int = 0,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> list[Verification]:
    """Prove and cross-check the results and all that they cite, then write them as lecture notes.

    With no ids, that is the whole library. The suffix of `output` chooses the format. If a result
    fails, nothing is written and `VerificationError` is raised.
    """
    path = Path(output)
    render = FORMATS.get(path.suffix.lower())
    if render is None:
        raise UsageError(f"cannot write {path}: the formats are {listed(list(FORMATS))}")
    if render is as_pdf:
        find_pdflatex()
    check_writable(path)
    results = with_prerequisites(select(ids))
    names = [result.name for result in results]
    checks = verify_exactly(names, instances, seed, timeout, progress)
    if failures := [check for check in checks if not check.passed]:
        raise VerificationError(failures)
    write_atomically(path, render(chapter(results, checks, seed)))
    return checks


class Text(str):
    """A string that a Python prompt shows as it is printed."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


def _exposition(result: Result) -> Iterator[Paragraph | Display | Chain | Items]:
    axioms = axioms_among(result.proof.axioms)
    yield Paragraph((f"{result.name}: ", *words(result.title)))
    yield Paragraph(())
    yield from statement_of(result, alone=True)
    if result.statement.ranges:
        yield Paragraph(words("As always, ", phrase(all_of(*result.statement.ranges)), "."))
    if result.meaning:
        yield Paragraph(words(result.meaning), new=True)
    yield Paragraph(("Proof.",), new=True)
    yield from proof_of(result)
    if axioms.items:
        yield Paragraph(("It rests on these axioms:",), new=True)
        yield axioms
    else:
        yield Paragraph(("It rests on no axiom.",), new=True)


def show(id: str) -> Text:
    """A result and its parts, with hypotheses, proof, and the axioms that the kernel used."""
    return Text("\n\n\n".join(as_text(_exposition(result)) for result in select([id])))
