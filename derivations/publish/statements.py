"""A result's declarations, hypotheses and claim, as a lecturer would word them."""

from collections.abc import Sequence

from ..library import Result
from ..tactics.naming import named_by
from ..terms import INTEGER, REAL, Statement, Term, Var, linear, open_with, ops
from ..terms.build import all_of
from ..terms.sampling import is_random
from ..terms.standard import RANGES
from ..theories.horizon import EPISODIC, h
from .directives import givens
from .document import Passage, Words, joined, words
from .introductions import abbreviated, introductions
from .passages import Writer
from .phrases import declarations


def _introduces(given: Term) -> Var | None:
    """The number or vector that the given defines, or declares as "b > 0" does."""
    if given.op is linear.DISTRIBUTION:
        subject: Term | None = given.args[0]
    else:
        bounded = (
            given.op in ops.RELATIONS and not given.args[1].free and given.args[0].sort == REAL
        )
        subject = named_by(given) or (given.args[0] if bounded else None)
    is_new = isinstance(subject, Var) and subject.sort != INTEGER and subject not in RANGES
    return subject if is_new and not is_random(given) else None


def _context(statement: Statement) -> tuple[tuple[Words, ...], tuple[Term, ...]]:
    """What follows "Let", and what is supposed. The setting declares the standard symbols."""
    rest, told, letters = list(statement.given), list[Words](), set[str]()
    for each in introductions():
        if all(given in rest for given in each.givens):
            rest = [given for given in rest if given not in each.givens]
            told, letters = [*told, words(each.words)], letters | each.letters
    named = {variable: given for given in reversed(rest) if (variable := _introduces(given))}
    unusual = [
        v
        for v in statement.free
        if not (v in RANGES or v in named or is_random(v) or v.name in letters)
    ]
    introduced = [words(given) for given in rest if given in named.values()]
    supposed = tuple(given for given in rest if given not in named.values())
    declared = [*declarations(unusual), *introduced]
    # Without its own "let", the d of "μ ∈ Δ(S) and d be the occupancy" seems to share the verb.
    told = [words("let " * bool(declared or at), each) for at, each in enumerate(told)]
    return (*declared, *told), supposed


def _at_every_stage(given: Term) -> Term | None:
    """What the given says of each stage, if it is about them all."""
    if given.op is not ops.FORALL or given.args[0].sort.domain != INTEGER:
        return None
    body = open_with(given.args[0], h)
    every = body.op is ops.IMPLIES and body.args[0] == all_of(*EPISODIC.within(h))
    return body.args[1] if every else None


def with_context(statement: Statement) -> Writer:
    writer, (introduced, supposed) = Writer(), _context(statement)
    if introduced:
        writer.begin("let")
        writer.say(joined(introduced))
    # What holds for every k has a sentence of its own, apart from what is supposed of one k.
    staged = {given: body for given in supposed if (body := _at_every_stage(given)) is not None}
    always = [given for given in supposed if given.op is ops.FORALL and given not in staged]
    others = [given for given in supposed if given.op is not ops.FORALL]
    opening = "and suppose that" if introduced else "Suppose that"
    for hypotheses, scope in (
        (always, ""),
        (others, ""),
        ([*staged.values()], ", at every stage,"),
    ):
        if hypotheses:
            writer.prose(opening + scope)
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
    statement = abbreviated(result.statement)
    writer = with_context(statement)
    if not writer.is_empty:
        writer.begin("then")
    elif alone:
        writer.begin("", _generality(statement.claim))
    writer.state(statement.claim, displayed=alone)
    return (*givens(statement), *writer.finished())


def statements_of(results: Sequence[Result]) -> tuple[Passage, list[Passage]]:
    """An opening with the hypotheses, if all the results share some, and each one's own part."""
    statements = [abbreviated(result.statement) for result in results]
    opening = with_context(statements[0])
    if opening.is_empty or len(set(map(_context, statements))) > 1:
        return (), [statement_of(result, alone=False) for result in results]
    parts = []
    for statement in statements:
        writer = Writer()
        writer.state(statement.claim)
        parts.append((*givens(statement), *writer.finished()))
    return (*givens(statements[0]), *opening.finished()), parts
