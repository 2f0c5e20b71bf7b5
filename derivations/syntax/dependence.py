"""What the givens make depend on what, as a derivative has to know."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ..terms import BOOL, Lam, Term, Var, mdp, ops
from ..terms.definition import Definition
from ..theories.gradients import DERIVATIVES, GRADIENTS
from .environment import Reader


def note_equations(r: Reader, fact: Term) -> None:
    """The first `y = …` says what y is. Every other equation only ties its symbols together."""
    if fact.op is ops.EQ and not _has(fact, DERIVATIVES):
        left, right = fact.args
        if isinstance(left, Var) and left not in right.free and left not in r.symbols.equations:
            r.symbols.equations[left] = right
            return
    r.symbols.ties[fact] = None


def meanings(r: Reader) -> dict[Var, Term]:
    return r.symbols.equations | r.symbols.definitions


def rests_on(r: Reader, term: Term) -> set[Var]:
    """Its symbols, and those from which givens define them."""
    seen, waiting, meant = set(term.free), list(term.free), meanings(r)
    while waiting:
        variable = waiting.pop()
        more = meant[variable].free - seen if variable in meant else frozenset()
        seen.update(more)
        waiting += more
    return seen


def depends(r: Reader, term: Term, roots: set[Var]) -> bool:
    return not rests_on(r, term).isdisjoint(roots)


def tied_symbol(
    r: Reader, value: Term, roots: set[Var], may_follow: Callable[[Var], bool]
) -> Var | None:
    """A symbol of the value that may change with the roots, by a law that no definition gives.

    In `V(s) = …` that can only be V. In `x + y = 1` it is whichever symbol `may_follow`.
    """
    used = rests_on(r, value)
    ranges = [fact for variable in used for fact in r.symbols.range_of(variable) or ()]
    facts = [*r.symbols.ties, *r.premises, *ranges, *r.model.implied(used)]
    facts += [ops.EQ(x, y) for x, y in r.symbols.equations.items() if x in roots]
    ties = [tie for fact in facts for tie in _ties(fact)]
    tied: set[Var] = set()
    while True:
        found: set[Var] = set()
        for tie in ties:
            head, moving = _head(tie.args[0]), roots | tied
            if head is None or (head in roots and not may_follow(head)):
                symbols = rests_on(r, tie)
                found.update(filter(may_follow, symbols) if symbols & moving else ())
            elif head not in r.symbols.definitions and depends(r, tie.args[1], moving):
                found.update([head] * (r.symbols.equations.get(head) != tie.args[1]))
        if found <= tied:
            return min(tied & used, key=str, default=None)
        tied |= found


def _has(term: Term, forms: list[Definition]) -> bool:
    return any(part.op in forms for part in term.subterms())


def _ties(fact: Term) -> Iterator[Term]:
    """The equations and greedy choices in it. One about a derivative holds at a single point."""
    if fact.op in (ops.EQ, mdp.GREEDY):
        if not _has(fact, [*DERIVATIVES, *GRADIENTS]):
            yield fact
    elif isinstance(fact, Lam) or fact.sort == BOOL:
        yield from (tie for part in fact.args for tie in _ties(part))


def _head(entry: Term) -> Var | None:
    """The V of V(s)."""
    while entry.op is ops.APPLY:
        entry = entry.args[0]
    return entry if isinstance(entry, Var) else None
