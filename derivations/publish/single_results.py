"""The commands `formula` and `show`."""

from collections.abc import Iterator

from ..library import Result
from ..library.bounds import bound_of
from ..results.catalogue import explained, result
from ..results.verification import Verification, VerificationError
from ..runtime.errors import UsageError
from ..runtime.options import File
from ..syntax import latex
from ..syntax.notation_file import load_notation
from ..tactics import ProofError
from ..terms.build import all_of
from .appendices import axioms_among
from .as_text import as_text
from .document import ChainBlock, CheckerComment, Display, Items, Paragraph, words
from .phrases import phrase
from .proofs import CITED, proof_of
from .relettering import in_letters
from .statements import statement_of


class Text(str):
    """A string that a Python prompt shows as it is printed."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


def axioms_of(proved: Result) -> frozenset[str]:
    try:
        return proved.axioms
    except ProofError as error:
        failure = Verification(proved.name, "failed", problems=(f"not proved: {error}",))
        raise VerificationError([failure]) from error


def formula(id: str, *, bound: bool = False, results: File = None, notation: File = None) -> Text:
    """The claim of a result, or its `bound` alone, in LaTeX for math mode. It is proved first."""
    letters, found = load_notation(notation).notation, result(id, results)
    term = bound_of(found.statement) if bound else found.statement.claim
    if term is None:
        raise UsageError(f"{found.name} gives no bound: it says {found.statement.claim}")
    axioms_of(found)
    with in_letters(letters, [found]):
        return Text(latex(term))


def _exposition(
    shown: Result,
) -> Iterator[Paragraph | Display | ChainBlock | CheckerComment | Items]:
    axioms = axioms_among(axioms_of(shown))
    yield Paragraph((f"{shown.name}: ", *words(shown.title), " (cited)" * shown.cited))
    yield Paragraph(())
    yield from statement_of(shown, alone=True)
    if shown.statement.ranges:
        yield Paragraph(words("As always, ", phrase(all_of(*shown.statement.ranges)), "."))
    if shown.meaning:
        yield Paragraph(words(shown.meaning), new=True)
    yield Paragraph((CITED if shown.cited else "Proof.",), new=True)
    yield from () if shown.cited else proof_of(shown)
    if axioms.items:
        yield Paragraph(("It rests on these axioms:",), new=True)
        yield axioms
    else:
        yield Paragraph(("It rests on no axiom.",), new=True)


def show(id: str, *, results: File = None, notation: File = None) -> Text:
    """A result and its parts, with hypotheses, proof, and the axioms that the kernel used.

    `id` may also be the id or the title of a standard fact.
    """
    letters, found = load_notation(notation).notation, explained(id, results)
    with in_letters(letters, found):
        return Text("\n\n\n".join(as_text(_exposition(each)) for each in found))
