"""A result's declarations, hypotheses and claim, as a lecturer would word them."""

from collections.abc import Sequence

from ..library import Result
from ..tactics.naming import named_by
from ..terms import REAL, Statement, Term, Var, ops
from ..terms.build import all_of
from ..terms.sampling import is_random
from ..terms.standard import RANGES
from .directives import givens
from .document import Passage, Words, joined, words
from .passages import Writer
from .phrases import declarations


def _introduces(given: Term) -> Var | None:
    """The real number that the given defines, or declares as "b > 0" does."""
    bounded = given.op in ops.RELATIONS and not given.args[1].free
    subject = named_by(given) or (given.args[0] if bounded else None)
    is_new = isinstance(subject, Var) and subject.sort == REAL and subject not in RANGES
    return subject if is_new else None


def _context(statement: Statement) -> tuple[tuple[Words, ...], tuple[Term, ...]]:
    """What follows "Let", and what is supposed. The setting declares the standard symbols."""
    named = {variable: given for given in statement.given if (variable := _introduces(given))}
    unusual = [v for v in statement.free if not (v in RANGES or v in named or is_random(v))]
    supposed = tuple(given for given in statement.given if given not in named.values())
    return (*declarations(unusual), *map(words, named.values())), supposed


def with_context(statement: Statement) -> Writer:
    writer, (introduced, supposed) = Writer(), _context(statement)
    if introduced:
        writer.begin("let")
        writer.say(joined(introduced))
    # What holds for every k has a sentence of its own, apart from what is supposed of one k.
    always = [given for given in supposed if given.op is ops.FORALL]
    others = [given for given in supposed if given.op is not ops.FORALL]
    opening = "and suppose that" if introduced else "Suppose that"
    for hypotheses in filter(None, (always, others)):
        writer.prose(opening)
        writer.state(all_of(*hypotheses))
        opening = "Suppose also that"
    return writer


def _generality(claim: Term) -> Words:
    """What is arbitrary in a claim without hypotheses."""
    names = {variable.name: variable for variable in claim.free}
    if "pi" in names:
        return words(r"For every policy $\pi$,")
    arbitrary = [names[n] for n in ("Q", "Q_prime", "V", "V_prime", "k", "n") if n in names]
    if claim.free and all(map(is_random, claim.free)):
        return words("For any events,")
    if not arbitrary:
        return words("In every model,")
    return words("For all ", joined(map(words, arbitrary)), ",")


def statement_of(result: Result, *, alone: bool) -> Passage:
    """A result that stands `alone` has its claim displayed; one in a list is kept short."""
    writer, claim = with_context(result.statement), result.statement.claim
    if not writer.is_empty:
        writer.begin("then")
    elif alone:
        writer.begin("", _generality(claim))
    writer.state(claim, displayed=alone)
    return (*givens(result.statement), *writer.finished())


def statements_of(results: Sequence[Result]) -> tuple[Passage, list[Passage]]:
    """An opening, with the hypotheses if all the results share them, and each one's own part."""
    shared = len({_context(result.statement) for result in results}) == 1
    opening = with_context(results[0].statement) if shared else Writer()
    opening.prose("The following hold." if opening.is_empty else "Then the following hold.")
    if not shared:
        return opening.finished(), [statement_of(result, alone=False) for result in results]
    writers = [Writer() for _ in results]
    for writer, result in zip(writers, results, strict=True):
        writer.state(result.statement.claim)
    parts = [(*givens(r.statement), *w.finished()) for w, r in zip(writers, results, strict=True)]
    return (*givens(results[0].statement), *opening.finished()), parts
