"""Side conditions, such as "P^π is stochastic", settled by working backwards through lemmas."""

from collections.abc import Iterable, Mapping

from ..kernel.forms import Form
from ..terms import Term, ops
from ..terms.build import conjuncts
from .facts import Fact
from .lemmas import Instance, Lemma
from .matching import Bindings
from .shapes import ascending, clauses, is_predicate, is_scalar_relation

DEEPEST = 10


def _conditions(facts: Iterable[Fact]) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(condition for fact in facts for condition in fact.conditions))


class Backward:
    """Whatever is left to real arithmetic stays behind as a condition of the fact found."""

    def __init__(self, lemmas: Iterable[Lemma]) -> None:
        self._rules: dict[object, list[tuple[Term, Lemma]]] = {}
        for lemma in lemmas:
            for head in map(ascending, conjuncts(lemma.conclusion)):
                self._rules.setdefault(head.op, []).append((head, lemma))
        self._known: dict[Form, Fact] = {}
        self._settled: dict[Term, Fact | None] = {}

    def learn(self, fact: Fact) -> None:
        for part in clauses(fact.conclusion):
            if part not in self._known or (self._known[part].conditions and not fact.conditions):
                self._known[part] = fact
        self._settled = {goal: found for goal, found in self._settled.items() if found}

    def settle(
        self, goal: Term, using: Mapping[Term, Fact] | None = None, depth: int = 0
    ) -> Fact | None:
        goal = ascending(goal)
        if using and goal in using:
            return using[goal]
        if goal not in self._settled:
            self._settled[goal] = None  # also stops a goal from resting on itself
            found = None if using else self._recall(goal)
            self._settled[goal] = found or self._derive(goal, using or {}, depth)
        return self._settled[goal]

    def apply(self, instance: Instance) -> Fact | None:
        """The conclusion of a lemma, unless it needs a property that nothing here can give."""
        premises, conclusion = instance.parts
        parents, conditions = [], []
        for premise in premises:
            if found := self._premise(premise, {}, 0):
                parents.append(found)
            elif is_predicate(premise) or premise.op is ops.IID:
                return None
            else:
                conditions.append(premise)
        left = tuple(dict.fromkeys([*_conditions(parents), *conditions]))
        return Fact(conclusion, left, tuple(parents), instance.theorem, instance)

    def _recall(self, goal: Term) -> Fact | None:
        parts = clauses(goal)
        if not all(part in self._known for part in parts):
            return None
        parents = tuple(dict.fromkeys(self._known[part] for part in parts))
        return Fact(goal, _conditions(parents), parents)

    def _premise(self, premise: Term, using: Mapping[Term, Fact], depth: int) -> Fact | None:
        if is_scalar_relation(premise):
            found = self._recall(premise)
            return found if found and not found.conditions else Fact(premise, (premise,))
        return self.settle(premise, using if ascending(premise) in using else None, depth + 1)

    def _derive(self, goal: Term, using: Mapping[Term, Fact], depth: int) -> Fact | None:
        for head, lemma in self._rules.get(goal.op, []) if depth < DEEPEST else []:
            bindings = Bindings().matching(head, goal)
            if bindings is None:
                continue
            instance, parents = Instance(lemma, bindings), []
            for premise in instance.parts[0]:
                if (found := self._premise(premise, using, depth)) is None:
                    break
                parents.append(found)
            else:
                return Fact(goal, _conditions(parents), tuple(parents), instance.theorem, instance)
        return None
