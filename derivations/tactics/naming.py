"""Givens that only name something, as w = Q - Q* does. The search works without the names."""

from collections.abc import Iterable
from functools import partial

from ..kernel import congruence
from ..terms import Term, Var, lam, ops, substitute
from ..terms.build import conjuncts
from .facts import Fact
from .lemmas import Instance


def named_by(statement: Term) -> Var | None:
    """The x of a statement x = value, if the value could stand wherever x does."""
    if statement.op is not ops.EQ:
        return None
    name, value = statement.args
    fits = isinstance(name, Var) and name not in value.free and name.sort.accepts(value.sort)
    return name if fits else None


def replacement(equation: Term) -> dict[Var, Term]:
    name = named_by(equation)
    return {name: equation.args[1]} if name else {}


class Names:
    def __init__(self, facts: Iterable[Fact]) -> None:
        self._equations: list[Fact] = []
        others: list[Fact] = []
        for fact in facts:
            for part in conjuncts(fact.conclusion):
                plain = self.expanded(fact.giving(part))
                naming = not plain.conditions and named_by(part) and named_by(plain.conclusion)
                (self._equations if naming else others).append(plain)
        self.facts = [self.expanded(fact) for fact in others]

    def expanded(self, fact: Fact) -> Fact:
        for equation in self._equations:
            name, value = equation.conclusion.args
            if name in fact.formula.free:
                conclusion, *conditions = (
                    substitute(part, {name: value}) for part in (fact.conclusion, *fact.conditions)
                )
                rule = partial(congruence, lam(name, fact.formula), name, value)
                fact = Fact(conclusion, tuple(conditions), (fact, equation), rule)
        return fact

    def term(self, term: Term) -> Term:
        for equation in self._equations:
            term = substitute(term, replacement(equation.conclusion))
        return term

    def instance(self, instance: Instance) -> Instance:
        """The instance without the names, be they in its values or among its own variables."""
        if not self._equations:
            return instance
        values = {variable: variable for variable in instance.lemma.formula.free}
        values |= instance.bindings.values
        changed = {v: plain for v, value in values.items() if (plain := self.term(value)) != value}
        sorts = instance.bindings.sorts
        fitting = {v: x for v, x in changed.items() if v.sort.substitute(sorts).accepts(x.sort)}
        return Instance(instance.lemma, instance.bindings.giving(fitting)) if fitting else instance

    def restored(self, goal: Term, fact: Fact) -> Fact:
        """The goal, from the fact that it holds without the names."""
        if not self._equations:
            return fact
        stages = [goal]
        for equation in self._equations:
            stages.append(substitute(stages[-1], replacement(equation.conclusion)))
        for equation, stage in zip(reversed(self._equations), reversed(stages[:-1]), strict=True):
            name, value = equation.conclusion.args
            if name in stage.free:
                rule = partial(congruence, lam(name, stage), name, value)
                fact = Fact(stage, (), (fact, equation), rule)
        return fact
