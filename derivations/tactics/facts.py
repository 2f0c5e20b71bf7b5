"""Facts: statements that the search could have the kernel prove, should they turn out to matter."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from ..kernel import Theorem, arithmetic, assume, discharge, generalise, specialise
from ..terms import Term, Var, open_with, ops, unbind
from ..terms.build import all_of, forall, implies
from .lemmas import Instance
from .views import as_universal


@dataclass(frozen=True, eq=False)
class Fact:
    """The conditions imply the conclusion, by logic from the parents and what `rule` gives."""

    conclusion: Term
    conditions: tuple[Term, ...] = ()
    parents: tuple[Fact, ...] = ()
    rule: Callable[[], Theorem] | None = None
    instance: Instance | None = None  # the lemma that this fact comes straight from
    inner: Fact | None = None  # the fact that `rule` generalises or frees of a hypothesis

    @cached_property
    def formula(self) -> Term:
        if not self.conditions:
            return self.conclusion
        return implies(all_of(*self.conditions), self.conclusion)

    @cached_property
    def theorem(self) -> Theorem:
        reasons = [parent.theorem for parent in self.parents] + ([self.rule()] if self.rule else [])
        if len(reasons) == 1 and reasons[0].conclusion == self.formula:
            return reasons[0]
        return arithmetic(self.formula, reasons)

    def giving(self, conclusion: Term, rule: Callable[[], Theorem] | None = None) -> Fact:
        """A consequence, under the same conditions."""
        return Fact(conclusion, self.conditions, (self,), rule)


class InductionFact(Fact):
    """A fact whose parents are the base case and the step."""


def known(theorem: Theorem) -> Fact:
    return Fact(theorem.conclusion, rule=lambda: theorem)


def specialised(fact: Fact, value: Term) -> Fact:
    universal = as_universal(fact.conclusion)
    assert universal is not None
    return fact.giving(open_with(universal.args[0], value), partial(specialise, universal, value))


def supposing(premise: Term, fact: Fact) -> Fact:
    """That the premise implies a fact which was proved by assuming it."""
    statement = implies(premise, fact.formula)
    return Fact(statement, rule=lambda: discharge(premise, fact.theorem), inner=fact)


def for_all(variable: Var, fact: Fact) -> Fact:
    statement = forall(variable, fact.formula)
    return Fact(statement, rule=lambda: generalise(variable, fact.theorem), inner=fact)


def apart(fact: Fact, taken: Sequence[Term] = ()) -> list[Fact]:
    """∀x (A ∧ B) as ∀x A and ∀x B, also under further quantifiers and premises."""
    statement = fact.conclusion
    if statement.op is ops.AND:
        return [fact.giving(part) for part in statement.args]
    if statement.op is ops.FORALL:
        variable, _ = unbind(statement.args[0], taken)
        parts = apart(specialised(fact, variable), [*taken, statement, variable])
        return [for_all(variable, part) for part in parts] if parts[1:] else [fact]
    if statement.op is ops.IMPLIES:
        premise, conclusion = statement.args
        parts = apart(Fact(conclusion, parents=(fact, known(assume(premise)))), [*taken, premise])
        return [supposing(premise, part) for part in parts] if parts[1:] else [fact]
    return [fact]


def ancestors(facts: Iterable[Fact]) -> Iterator[Fact]:
    """The facts and all that they rest on, each once and after its parents."""
    seen: set[Fact] = set()

    def visit(fact: Fact) -> Iterator[Fact]:
        if fact not in seen:
            seen.add(fact)
            for parent in (*fact.parents, *filter(None, [fact.inner])):
                yield from visit(parent)
            yield fact

    for fact in facts:
        yield from visit(fact)
