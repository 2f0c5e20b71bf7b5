"""What the automation is handed: lemmas, tagged with when each is worth trying."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..kernel import Theorem, instantiate
from ..terms import Sort, SortError, Term, Var, substitute, substitute_sorts
from ..terms.build import all_of, conjuncts, implies
from .matching import Bindings
from .matrix_form import in_matrix_form
from .views import ascending

Proposer = Callable[..., Iterable[Mapping[str, object]] | bool]


@dataclass(frozen=True)
class Trigger:
    patterns: tuple[Term, ...]
    cost: int
    propose: Proposer | None
    quiet: bool = False
    wanted: bool = False
    stated: bool = False

    @cached_property
    def asks_for(self) -> set[str]:
        names = inspect.signature(self.propose).parameters if self.propose else ()
        return {"goal", "given"}.intersection(names)


def when(
    *patterns: Term,
    cost: int = 1,
    propose: Proposer | None = None,
    quiet: bool = False,
    wanted: bool = False,
    stated: bool = False,
) -> Trigger:
    """Try the lemma once the search has seen a term for each pattern.

    A search goes in rounds, and `cost` is how many rounds the instance waits; 0 suits only lemmas
    that cannot feed each other for ever. `propose` is called with the matched terms by name. It
    returns whether to go on, or any number of mappings that give other variables their values.
    If it has a parameter `goal` or `given`, that gets the goal or the statements assumed.
    The terms of a `quiet` instance call for no further lemmas. With `wanted`, a pattern matches
    only a statement that is to be proved. With `stated`, the first pattern matches only what the
    author wrote, and not what lemmas brought.
    """
    return Trigger(patterns, cost, propose, quiet, wanted, stated)


@dataclass(eq=False, kw_only=True)
class Lemma:
    """Premises imply a conclusion. The proof is run only when something rests on it."""

    name: str
    title: str  # how a proof refers to it in words
    premises: tuple[Term, ...]
    conclusion: Term
    prove: Callable[[], Theorem]  # gives `formula`, without hypotheses
    triggers: tuple[Trigger, ...] = ()
    backward: bool = False  # settles a side condition that has the shape of its conclusion
    narrows: bool = False  # its premises may replace a goal that has the shape of its conclusion
    routine: bool = False  # bookkeeping: used without being cited, and left out of proofs
    _by_sorts: dict[frozenset[tuple[Sort, Sort]], list[Term]] = field(
        default_factory=dict, repr=False
    )

    @cached_property
    def formula(self) -> Term:
        return (
            implies(all_of(*self.premises), self.conclusion) if self.premises else self.conclusion
        )

    @cached_property
    def heads(self) -> list[Term]:
        """What the conclusion says, in the shape in which the search states its goals."""
        return [ascending(in_matrix_form(part)) for part in conjuncts(self.conclusion)]

    @cached_property
    def theorem(self) -> Theorem:
        return self.prove()

    @cached_property
    def _variables(self) -> dict[str, Var]:
        return {variable.name: variable for variable in self.formula.free}

    def named(self, values: Mapping[str, object]) -> dict[Var, object]:
        variables = self._variables
        if unknown := sorted(values.keys() - variables.keys()):
            raise SortError(f"{self.name} has no variable {unknown[0]}")
        return {variables[name]: value for name, value in values.items()}

    def __call__(self, **values: object) -> Instance:
        """The lemma at given values of its variables, to cite in a proof."""
        return Instance(self, Bindings().giving(self.named(values)))


@dataclass(frozen=True, eq=False)
class Instance:
    lemma: Lemma
    bindings: Bindings

    @cached_property
    def _values(self) -> dict[Var, Term]:
        sorts, wanted = self.bindings.sorts, self.lemma.formula.free
        return {
            Var(variable.name, variable.sort.substitute(sorts)): value
            for variable, value in self.bindings.values.items()
            if variable in wanted
        }

    @cached_property
    def parts(self) -> tuple[list[Term], Term]:
        """The premises and the conclusion."""
        lemma, sorts = self.lemma, self.bindings.sorts
        key = frozenset(sorts.items())
        if key not in lemma._by_sorts:
            general = (*lemma.premises, lemma.conclusion)
            lemma._by_sorts[key] = [substitute_sorts(part, sorts) for part in general]
        *premises, conclusion = (substitute(part, self._values) for part in lemma._by_sorts[key])
        return premises, conclusion

    def theorem(self) -> Theorem:
        return instantiate(self.lemma.theorem, self._values, self.bindings.sorts)
