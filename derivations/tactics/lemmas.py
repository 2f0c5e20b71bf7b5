"""What the automation is handed: lemmas, tagged with when each is worth trying."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Flag, auto
from functools import cached_property

from ..kernel import Theorem, instantiate
from ..terms import Sort, SortError, Term, Var, ops, substitute, substitute_sorts
from ..terms.build import all_of, conjuncts, implies
from .matching import Bindings
from .matrix_form import in_matrix_form
from .views import ascending

Proposals = Iterator[Mapping[str, object]]
Proposer = Callable[..., Iterable[Mapping[str, object]] | bool]


@dataclass(frozen=True)
class Trigger:
    patterns: tuple[Term, ...]
    cost: int
    propose: Proposer | None
    quiet: bool = False
    wanted: bool = False
    stated: bool = False
    apart: bool = False

    @cached_property
    def asks_for(self) -> set[str]:
        """The names of the parameters of `propose`; "**" if it takes all the matched terms."""
        parameters = inspect.signature(self.propose).parameters.values() if self.propose else ()
        return {"**" if each.kind is each.VAR_KEYWORD else each.name for each in parameters}


def when(
    *patterns: Term,
    cost: int = 1,
    propose: Proposer | None = None,
    quiet: bool = False,
    wanted: bool = False,
    stated: bool = False,
    apart: bool = False,
) -> Trigger:
    """Try the lemma once the search has seen a term for each pattern. Without patterns, they are
    inferred from its conclusion.

    A search goes in rounds, and `cost` is how many rounds the instance waits; 0 suits only lemmas
    that cannot feed each other for ever. `propose` gets the matched terms that it names. It
    returns whether to go on, or any number of mappings that give other variables their values.
    If it has a parameter `goal` or `given`, that gets the goal or the statements assumed.
    The terms of a `quiet` instance call for no further lemmas. With `wanted`, a pattern matches
    only a statement that is to be proved. With `stated`, the first pattern matches only what the
    author wrote, and not what lemmas brought. With `apart`, each premise has a search of its own,
    and the instance is dropped if one fails.
    """
    return Trigger(patterns, cost, propose, quiet, wanted, stated, apart)


def if_stated(
    patterns: Sequence[Term], cost: int, propose: Proposer | None = None, quiet: bool = False
) -> Trigger:
    """Like `when`, but the author must have written what the first pattern matches."""
    return when(*patterns, cost=cost, propose=propose, quiet=quiet, stated=True)


_LOGIC = (ops.AND, ops.OR, ops.NOT, ops.IMPLIES, ops.IFF, ops.FORALL, ops.EXISTS, *ops.RELATIONS)
_ARITHMETIC = (ops.ADD, ops.SUB, ops.MUL, ops.DIV, ops.NEG, ops.FILL)


def _subjects(term: Term) -> Iterator[Term]:
    """The largest terms within it that logic and arithmetic cannot see into."""
    if term.op in (*_LOGIC, *_ARITHMETIC, None) or (term.op is ops.ABS and term.sort.is_scalar):
        for part in term.args:
            yield from _subjects(part)
    elif not term.loose:
        yield term


def usual_patterns(conclusion: Term) -> tuple[Term, ...]:
    """Its first subject that has all its variables, or else each subject that brings a new one."""
    patterns, missing = [], conclusion.free
    for subject in _subjects(conclusion):
        if conclusion.free <= subject.free:
            return (subject,)
        if missing & subject.free:
            patterns.append(subject)
            missing -= subject.free
    return () if missing else tuple(patterns)


class Weight(Flag):
    """What a lemma counts as, when the size of a written step is measured."""

    NONE = 0
    EVIDENT = auto()  # goes without saying, as a sign does; such a lemma is routine
    DEFINING = auto()  # says what a norm, a maximum or an absolute value is
    TRIANGLE = auto()  # the triangle inequality, or what the prover rebuilds it from
    AVERAGING = auto()  # an average is no larger than its largest term
    SCALAR_RULE = auto()
    ESTIMATE = auto()  # such as 1 - x ≤ exp(-x)
    CANCELLATION = auto()  # of an inverse
    HORIZON_BOUND = auto()  # ‖(I − γP^π)⁻¹ v‖ ≤ ‖v‖/(1 − γ)
    HORIZON_PART = auto()  # with norms and averaging, these together give that bound


@dataclass(eq=False, kw_only=True)
class Lemma(ABC):
    """Premises imply a conclusion. The proof is run only when something rests on it."""

    name: str
    title: str  # how a proof refers to it in words
    use: Trigger | Sequence[Trigger] | bool | None = None  # True, or routine, for the usual one
    backward: bool = False  # settles a side condition that has the shape of its conclusion
    narrows: bool = False  # its premises may replace a goal that has the shape of its conclusion
    routine: bool = False  # bookkeeping: used without being cited, and left out of proofs
    counts_as: Weight = Weight.NONE
    _by_sorts: dict[frozenset[tuple[Sort, Sort]], list[Term]] = field(
        default_factory=dict, repr=False
    )

    def __post_init__(self) -> None:
        self.routine |= Weight.EVIDENT in self.counts_as
        if self.use is None and self.routine and not (self.backward or self.narrows):
            self.use = when(cost=0)

    @property
    @abstractmethod
    def premises(self) -> tuple[Term, ...]: ...

    @property
    @abstractmethod
    def conclusion(self) -> Term: ...

    @property
    @abstractmethod
    def theorem(self) -> Theorem:
        """It says `formula`, and has no hypotheses."""

    @cached_property
    def triggers(self) -> tuple[Trigger, ...]:
        stated = when() if self.use is True else self.use
        use = (stated,) if isinstance(stated, Trigger) else tuple(stated or ())
        if all(trigger.patterns for trigger in use):
            return use
        if not (usual := usual_patterns(self.conclusion)):
            raise ValueError(f"no trigger can be inferred for {self.name}: give `when` a pattern")
        return tuple(replace(each, patterns=each.patterns or usual) for each in use)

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
