"""Side conditions, such as "P^π is stochastic", settled by working backwards through lemmas."""

from collections.abc import Iterable, Iterator, Mapping

from ..kernel.forms import Form
from ..terms import Term, ops, unbind
from ..terms.build import conjuncts
from .facts import Fact, specialised
from .instantiation import sequence_entries
from .lemmas import Instance, Lemma
from .matching import Bindings
from .views import ascending, clauses, is_predicate, is_scalar_relation, shifted

DEEPEST = 10
Rules = dict[object, list[tuple[Term, Lemma]]]  # conclusions, by their outermost operation


def _is_about_a_sequence(statement: Term) -> bool:
    counted = statement.op is ops.FORALL and statement.args[0].sort.is_sequence
    return counted and any(map(is_predicate, statement.subterms()))


def _conditions(facts: Iterable[Fact]) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(condition for fact in facts for condition in fact.conditions))


def backward_rules(lemmas: Iterable[Lemma]) -> Rules:
    rules: Rules = {}
    for lemma in lemmas:
        for head in map(ascending, conjuncts(lemma.conclusion)) if lemma.backward else ():
            rules.setdefault(head.op, []).append((head, lemma))
    return rules


class Backward:
    """Whatever is left to real arithmetic stays behind as a condition of the fact found."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._general: list[tuple[Fact, Term, int]] = []  # properties of every x_{k+c}
        self._known: dict[Form, Fact] = {}
        self._settled: dict[Term, Fact | None] = {}

    def learn(self, fact: Fact) -> None:
        statement = fact.conclusion
        if _is_about_a_sequence(statement):
            self._general += [
                (fact, *entry) for entry in sequence_entries(*unbind(statement.args[0]))
            ]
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
            if is_predicate(goal):
                self._learn_about(goal)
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

    def _learn_about(self, goal: Term) -> None:
        """What is given for all k, at the entries of sequences that the goal speaks of."""
        for general, sequence, offset in self._general:
            for arg in goal.args:
                if arg.op is ops.APPLY and arg.args[0] == sequence:
                    fact = specialised(general, shifted(arg.args[1], -offset))
                    if fact.conclusion.op is ops.IMPLIES:
                        guard, conclusion = fact.conclusion.args
                        fact = Fact(conclusion, (*fact.conditions, *conjuncts(guard)), (fact,))
                    for part in clauses(fact.conclusion):
                        self._known.setdefault(part, fact)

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
        ways = self._ways(goal, using, depth)
        first = next(ways, None)
        if first is None or not is_predicate(goal) or not _only_defers(first):
            return first
        return next((way for way in ways if not _only_defers(way)), first)

    def _ways(self, goal: Term, using: Mapping[Term, Fact], depth: int) -> Iterator[Fact]:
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
                yield Fact(goal, _conditions(parents), tuple(parents), instance.theorem, instance)


def _only_defers(fact: Fact) -> bool:
    """Whether it leaves all to arithmetic, having used nothing that is known."""
    return bool(fact.parents) and all(x.conditions == (x.conclusion,) for x in fact.parents)
