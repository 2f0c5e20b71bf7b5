"""The problem that a proof answers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ....documents.lines import DETERMINED
from ....syntax import Notation, Scope
from ....syntax.names import letter_of
from ....syntax.scope import scope_for
from ....terms import Statement, Term, Var, ops, state, substitute
from ....terms.build import all_of, forall, implies

_MODEL_LETTERS = ("P", "r", "gamma")


@dataclass(frozen=True)
class Exercise:
    scope: Scope
    stated: Statement
    statement: Statement  # with the names that the givens define written out
    names: dict[Var, Term]
    texts: tuple[str, ...]
    results: tuple[Term, ...] = ()  # of earlier problems

    def read(self, text: str) -> Term:
        return substitute(self.scope.read(text), self.names)


def _alias(given: str | Term) -> tuple[str, str] | None:
    """`p := P` holds of the letter, with whatever is written around it."""
    written, _, meant = (
        (x.strip() for x in given.partition(":=")) if isinstance(given, str) else "   "
    )
    with suppress(ValueError):
        if letter_of(meant) in _MODEL_LETTERS and letter_of(written):
            return written, meant
    return None


def _as_a_result(earlier: Statement, here: Statement) -> Term:
    """For all values of the letters that the givens of both problems do not tie down."""
    shared = [fact for fact in earlier.given if fact in here.given]
    own = [fact for fact in earlier.given if fact not in shared]
    fact = implies(all_of(*own), earlier.claim) if own else earlier.claim
    tied = DETERMINED.union(*(each.free for each in shared))
    for variable in sorted(fact.free - tied, key=str, reverse=True):
        ranges = [x for x in earlier.ranges if variable in x.free and x.free <= tied | {variable}]
        fact = forall(variable, implies(all_of(*ranges), fact) if ranges else fact)
    return fact


def read_exercise(
    claim: str | Term,
    given: Sequence[str | Term],
    notation: Notation,
    earlier: Sequence[tuple[str, Sequence[str]]] = (),
) -> Exercise:
    """Raises `ReadError` or `SortError`."""
    others = [read_exercise(*each, notation).statement for each in earlier]
    aliases = dict(filter(None, map(_alias, given)))
    notation = Notation(notation.symbols, {**notation.aliases, **aliases})
    rest = [each for each in given if not _alias(each)]
    scope = scope_for(claim, rest, notation)
    scope.settle(claim)
    stated = scope.state(claim)
    names: dict[Var, Term] = {}
    facts = []
    for fact in stated.given:
        name, value = fact.args if fact.op is ops.EQ else (fact, fact)
        defines = isinstance(name, Var) and name in scope.replaced and name not in names
        if isinstance(name, Var) and defines and name not in value.free and name.sort == value.sort:
            value = substitute(value, names)
            names = {old: substitute(x, {name: value}) for old, x in names.items()} | {name: value}
        else:
            facts.append(fact)
    facts = [substitute(fact, names) for fact in facts]
    statement = state(substitute(stated.claim, names), facts, scope.replaced) if names else stated
    texts = tuple(each for each in (claim, *rest) if isinstance(each, str))
    results = tuple(_as_a_result(other, statement) for other in others)
    return Exercise(scope, stated, statement, names, texts, results)
