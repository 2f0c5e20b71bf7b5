"""Whether a letter is used as a whole number, and the same terms with it real where it is not."""

from collections.abc import Collection, Iterable

from . import ops
from .analysis import EULER, LOG_BASE
from .nodes import Term, Var
from .sorts import INTEGER, SortError


def as_real(term: Term, letters: Collection[Var]) -> Term:
    """Raises SortError if one of the letters stands where only an integer can."""
    if term.free.isdisjoint(letters):
        return term
    if isinstance(term, Var):
        return Var(term.name, traits=term.traits)
    return term.with_args(tuple(as_real(part, letters) for part in term.args))


def must_be_whole(letter: Var, terms: Iterable[Term]) -> bool:
    """Whether it is an index, a limit of a sum, or the power of a matrix or an operator."""
    try:
        for term in terms:
            as_real(term, [letter])
    except SortError:
        return True
    return False


def may_count(letter: Var, terms: Iterable[Term]) -> bool:
    """Whether it stands where a count often does: as in γ^t, or compared with another count."""
    for part in (part for term in terms for part in term.subterms() if letter in part.free):
        if part.op is ops.POW and part.args[0].op is not EULER:
            exponent = part.args[1]
            if exponent.sort == INTEGER and letter in exponent.free:
                return True
        among_counts = part.op in ops.RELATIONS and all(x.sort == INTEGER for x in part.args)
        if among_counts and (len(part.free) > 1 or part.loose):
            return True
    return False


def positions(term: Term) -> list[Term]:
    """The indices at which it takes terms of sequences."""
    entries = (part for part in term.subterms() if part.op is ops.APPLY)
    return [entry.args[1] for entry in entries if entry.args[0].sort.is_sequence]


def is_singular(body: Term, index: Var) -> bool:
    """Whether it divides by the index or takes its logarithm, and so cannot start at 0."""

    def vanishes(term: Term) -> bool:
        factors = term.args if term.op is ops.MUL else term.args[:1]
        return term == index or (
            term.op in (ops.MUL, ops.POW, ops.SQRT) and any(map(vanishes, factors))
        )

    return any(
        (part.op in (ops.DIV, ops.LOG, LOG_BASE) and vanishes(part.args[-1]))
        or (part.op is ops.POW and part.args[1].op is ops.NEG and vanishes(part.args[0]))
        for part in body.subterms()
    )
