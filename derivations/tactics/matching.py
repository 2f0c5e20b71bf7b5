"""Matching a lemma's pattern against a term."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..kernel import normal_form
from ..terms import App, Bound, Lam, Sort, SortError, Term, Var, as_term, ops, unbind
from .matrix_form import as_vector
from .views import contracted


@dataclass(slots=True)
class Bindings:
    """Values for a lemma's variables, and the index sets that those imply."""

    values: dict[Var, Term] = field(default_factory=dict)
    sorts: dict[Sort, Sort] = field(default_factory=dict)

    def matching(self, pattern: Term, term: Term) -> Bindings | None:
        """These bindings, extended so that the pattern becomes the term."""
        extended = Bindings(self.values.copy(), self.sorts.copy())
        return extended if extended._match(pattern, term) else None

    def giving(self, values: Mapping[Var, object]) -> Bindings:
        """These bindings, with some variables set anew. Old ones that no longer fit are dropped."""
        extended = Bindings()
        for variable, value in values.items():
            if not extended._bind(variable, as_term(value)):
                raise SortError(f"{variable.name} is {variable.sort}, so it cannot be {value}")
        for variable, term in self.values.items():
            if variable not in values:
                extended = extended.matching(variable, term) or extended
        return Bindings(extended.values, self.sorts | extended.sorts)

    def key(self) -> frozenset[tuple[object, object]]:
        return frozenset([*self.values.items(), *self.sorts.items()])

    def _bind(self, variable: Var, term: Term) -> bool:
        if term.loose or not variable.sort.match(term.sort, self.sorts):
            return False
        earlier = self.values.setdefault(variable, term)
        return earlier is term or earlier == term or normal_form(earlier) is normal_form(term)

    def _match(self, pattern: Term, term: Term) -> bool:
        # The search spends more time here than anywhere else, and `match` statements are slow.
        if type(pattern) is Var:
            return self._bind(pattern, term)
        if pattern.loose and (function := _applied_to_bound(pattern)):
            domain = pattern.args[1].sort.substitute(self.sorts)
            return self._bind(function, _plainest(Lam("x", domain, term)))
        if type(pattern) is App:
            if term.op is not pattern.op or len(term.args) != len(pattern.args):
                return False
            for wanted, found in zip(pattern.over, term.over, strict=True):
                if not wanted.match(found, self.sorts):
                    return False
            return all(map(self._match, pattern.args, term.args))
        if type(pattern) is Lam:
            if type(term) is not Lam or not pattern.sort.match(term.sort, self.sorts):
                return False
            if function := _applied_to_bound(pattern.body):  # so that the variable keeps its name
                return self._bind(function, _plainest(term))
            return self._match(pattern.body, term.body)
        if type(pattern) is Bound:
            return type(term) is Bound and term.index == pattern.index
        return pattern == term


def _applied_to_bound(pattern: Term) -> Var | None:
    """The f of f(x), where x is the innermost bound variable."""
    if pattern.op is not ops.APPLY:
        return None
    function, argument = pattern.args
    innermost = type(argument) is Bound and argument.index == 0
    return function if innermost and type(function) is Var else None


def _plainest(function: Lam) -> Term:
    if function.sort.is_vector and not function.loose:
        return as_vector(*unbind(function))
    return contracted(function)
