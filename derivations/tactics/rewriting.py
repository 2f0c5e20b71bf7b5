"""Equals for equals, inside the terms that are opaque to linear reasoning."""

from collections.abc import Iterator
from functools import partial

from ..kernel import congruence
from ..terms import Lam, Term, fresh, lam, ops
from ..terms.declaration import Trait, has
from .facts import Fact


def replaced(term: Term, old: Term, new: Term) -> Term:
    """The term with a closed subterm replaced wherever it stands."""
    if term == old:
        return new
    if term.depth <= old.depth or not old.free <= term.free or term.op is ops.CHOOSE:
        return term
    if isinstance(old, Lam) and term.op is not None and term.op.binds and old in term.args:
        return term  # a binder's function has to stay written out
    args = tuple(replaced(arg, old, new) for arg in term.args)
    return term if args == term.args else term.with_args(args)


class Rewriter:
    """Each method yields new equations, with what they cost."""

    def __init__(self) -> None:
        self._equations: list[Fact] = []
        self._terms: list[Term] = []

    def equation(self, fact: Fact) -> Iterator[tuple[Fact, int]]:
        if fact.conclusion.op is ops.EQ:
            self._equations.append(fact)
            for term in list(self._terms):
                yield from _rewritten(term, fact)

    def term(self, term: Term) -> Iterator[tuple[Fact, int]]:
        operator = term.op is ops.APPLY and term.args[0].op is ops.ITERATE
        if operator or (has(term, Trait.OPAQUE) and not term.args[-1].sort.is_scalar):
            self._terms.append(term)
            for fact in list(self._equations):
                yield from _rewritten(term, fact)


def _rewritten(term: Term, fact: Fact) -> Iterator[tuple[Fact, int]]:
    left, right = fact.conclusion.args
    hole = fresh("x", left.sort, [term, fact.conclusion])
    for old, new in ((left, right), (right, left)):
        context = replaced(term, old, hole) if old.op is not ops.FILL else term
        if hole in context.free and context != hole:
            rule = partial(congruence, lam(hole, context), left, right)
            yield fact.giving(ops.EQ(term, replaced(term, old, new)), rule), 1
