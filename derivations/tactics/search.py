"""The search for a proof of one goal: gather facts in rounds until some of them give it.

Nothing here is trusted. The facts found go to the kernel, which proves each and then the goal.
"""

import heapq
import itertools
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from ..kernel import choice, counterexample_to, normal_form
from ..terms import BOOL, Definition, Lam, Term, linear, mdp, open_with, ops, unfold
from ..terms.build import conjuncts
from ..terms.declaration import Trait, has
from .backward import Backward, Rules
from .budget import Budget
from .facts import Fact, specialised
from .instantiation import Quantifiers, Universal
from .lemmas import Instance, Lemma
from .matrix_form import in_matrix_form
from .naming import Names
from .polarity import BOTH, DOWN, UP, parts
from .probes import Probes
from .rewriting import Rewriter
from .selection import Selector
from .triggers import Firing, Index, Triggers
from .views import (
    as_universal,
    ascending,
    is_array_relation,
    is_plain,
    is_predicate,
    is_scalar_relation,
    unfolded_application,
    without_common_terms,
)
from .words import is_ones

Origin = frozenset[Term]  # the terms that called for a fact, and that it should not call on again
Aside = Callable[[Term, list[Fact]], Fact | None]  # a search for one premise, with further facts
Task = Callable[[], None]
_NO_ORIGIN: Origin = frozenset()
_CONNECTIVES = (ops.AND, ops.OR, ops.NOT, ops.IMPLIES, ops.IFF)
_ENTRYWISE = (ops.ABS, ops.MAX, ops.MIN, ops.SQRT)
WRONG_WAY_COST = 2


class ProofSearch:
    def __init__(
        self,
        goal: Term,
        rules: Index,
        backward: Rules,
        names: Names,
        aside: Aside | None = None,
    ) -> None:
        self._aside, self._shown_apart = aside, list[Fact]()
        self._goal, self._names = goal, names
        self._agenda: list[tuple[int, int, Iterator[Task]]] = []
        self._serial = itertools.count()
        self._backward = Backward(backward)
        self._given: list[Term] = []
        self._triggers = Triggers(rules, in_matrix_form(goal), self._given)
        self._quantifiers = Quantifiers()
        self._probes = Probes(self._backward, self._later, self._add, self._see_both_ways)
        self._rewriter = Rewriter()
        self._selector = Selector(goal)
        self._tried = -1  # how many facts there were at the last selection
        self._found: list[Fact] | None = None
        self._seen: dict[Term, int] = {}
        self._added: set[Term] = set()
        self._concluded: set[tuple[Lemma, Term]] = set()

    def assume(self, facts: Iterable[Fact]) -> None:
        restated = [fact.giving(in_matrix_form(fact.conclusion)) for fact in facts]
        for fact in restated:
            self._given.append(fact.conclusion)
            self._backward.learn(fact)
        for fact in restated:
            self._later(-1, partial(self._add, fact, 0, _NO_ORIGIN, rewrites=True))

    def cite(self, instance: Instance) -> None:
        fact = self._backward.apply(instance)
        if fact is None:  # let the search try for the missing property from its definition
            premises, conclusion = instance.parts
            fact = Fact(conclusion, tuple(premises), (), instance.theorem, instance)
        self.assume([fact])

    def run(self, rounds: int, most_facts: int, budget: Budget) -> list[Fact] | None:
        """Facts from which the goal follows by arithmetic. A later call goes on from this one."""
        if self._tried < 0:
            self._see(without_common_terms(in_matrix_form(self._goal)), DOWN, 0, _NO_ORIGIN)
        for depth in range(-1, rounds + 1):  # the first round has only what was assumed
            while self._agenda and self._agenda[0][0] <= depth and len(self._selector) < most_facts:
                if (task := next(self._agenda[0][2], None)) is None:
                    heapq.heappop(self._agenda)
                    continue
                task()
                budget.spend()
                # A long round may have found enough early.
                if len(self._selector) >= 2 * max(self._tried, 20) and self._select(budget):
                    return self._found
            if self._select(budget, last=depth == rounds):
                return self._found
        return None

    def pruned(self, facts: list[Fact]) -> list[Fact]:
        return self._selector.pruned(facts)

    def _select(self, budget: Budget, *, last: bool = False) -> bool:
        worthwhile = last or not self._selector.hopeless
        if self._found is None and len(self._selector) > self._tried and worthwhile:
            self._found = self._selector.select(budget)
            self._tried = len(self._selector)
        return self._found is not None

    def _later(self, depth: int, task: Task) -> None:
        self._each_later(depth, iter([task]))

    def _each_later(self, depth: int, tasks: Iterator[Task]) -> None:
        """Most are never reached, so they are worked out only when their turn comes."""
        heapq.heappush(self._agenda, (depth, next(self._serial), tasks))

    def _add(self, fact: Fact, depth: int, origin: Origin, rewrites: bool = False) -> None:
        statement = ascending(fact.conclusion)
        if statement != fact.conclusion:
            fact = fact.giving(statement)
        if statement.op is ops.AND:
            for part in conjuncts(statement):
                self._add(fact.giving(part), depth, origin, rewrites)
        elif statement.op is ops.IMPLIES:
            premise, conclusion = statement.args
            conditions = tuple(dict.fromkeys([*fact.conditions, *conjuncts(premise)]))
            self._add(Fact(conclusion, conditions, (fact,)), depth, origin, rewrites)
        elif fact.formula not in self._added:
            self._added.add(fact.formula)
            if is_array_relation(statement):
                self._add_array_fact(fact, depth, origin, rewrites)
            else:
                self._add_ground_fact(fact, depth, origin)

    def _add_array_fact(self, fact: Fact, depth: int, origin: Origin, rewrites: bool) -> None:
        """It lies dormant until an entry calls for it, unless it is one of the premises."""
        self._probes.register(fact, depth, origin)
        words = self._probes.speller.difference(fact.conclusion)
        alone = [word[0] for word in words if len(word) == 1]
        bounded = rewrites or any(map(is_ones, alone))
        if any(isinstance(x, Lam) or (bounded and x.op in _ENTRYWISE) for x in alone):
            self._instantiate(self._quantifiers.add(fact, depth, origin))
        elif rewrites and any(letter.op is linear.INVERSE for word in words for letter in word):
            # Its words may cancel down to ones that matter.
            self._instantiate(self._quantifiers.add(fact, depth + 1, origin))
        if rewrites:
            self._fire(fact.conclusion, UP, depth)
            for side in fact.conclusion.args:
                self._later(depth + 1, partial(self._see_both_ways, side, depth + 1))
            for rewritten, cost in self._rewriter.equation(fact):
                self._later(depth + cost, partial(self._add, rewritten, depth + cost, _NO_ORIGIN))

    def _add_ground_fact(self, fact: Fact, depth: int, origin: Origin) -> None:
        statement = fact.conclusion
        self._selector.add(fact)
        for condition in fact.conditions:
            self._see(condition, DOWN, depth, origin)
        if is_predicate(statement):
            self._backward.learn(fact)
            self._see_parts(statement, UP, depth, origin)
            if unfold(statement).op is ops.AND:
                for part in conjuncts(unfold(statement)):
                    if not (part.op is ops.FORALL and self._is_sealed(statement)):
                        self._add(fact.giving(part), depth, origin)
        elif as_universal(statement) is not None:
            self._instantiate(self._quantifiers.add(fact, depth, origin))
            self._see_parts(statement, UP, depth, origin)
        else:
            self._see(statement, UP, depth, origin)

    def _is_sealed(self, predicate: Term) -> bool:
        return has(predicate, Trait.SEALED) and self._triggers.index.speaks_of(predicate.op)

    def _see_both_ways(self, term: Term, depth: int) -> None:
        self._see(term, BOTH, depth, _NO_ORIGIN)

    def _see(self, term: Term, direction: int, depth: int, origin: Origin) -> None:
        """Take note of a term that the proof may have to bound, or a statement it may need."""
        before = self._seen.get(term, 0)
        if term in origin and before:
            return
        if term.sort != BOOL and not term.sort.is_scalar and not _carries_direction(term):
            direction = BOTH
        if before | direction == before:
            return
        self._seen[term] = before | direction
        if term.sort == BOOL:
            self._see_statement(term, direction & ~before, depth, origin)
        elif term.sort.is_scalar and self._seen[term] != BOTH and term.args:
            later = depth + WRONG_WAY_COST
            self._later(later, partial(self._see_both_ways, term, later))
        if term.op is not ops.CHOOSE:
            self._see_parts(term, direction, depth, origin)
        if term.sort.is_scalar and (view := self._other_view(term)) is not None:
            self._see(view, direction, depth, origin)
        if not before:
            self._see_first_time(term, depth)

    def _other_view(self, scalar: Term) -> Term | None:
        """The same number, written so that more lemmas apply."""
        if scalar.op is ops.APPLY:
            array, index = scalar.args
            if array.op in _ENTRYWISE:
                return array.op(*(arg(index) for arg in array.args))
            return (
                unfolded_application(scalar) if array.op in (mdp.STATE_MAX, mdp.ADVANTAGE) else None
            )
        opaque = scalar.op is linear.DOT or self._triggers.index.speaks_of(scalar.op)
        return unfold(scalar) if isinstance(scalar.op, Definition) and not opaque else None

    def _see_parts(self, term: Term, direction: int, depth: int, origin: Origin) -> None:
        self._fire(ascending(term), direction, depth)
        if isinstance(term, Lam):
            for part in _closed_parts(term.body):
                self._see(part, BOTH, depth, origin)
        elif not is_array_relation(term):
            for part, inner in parts(term, direction):
                self._see(part, inner, depth, origin)

    def _see_first_time(self, term: Term, depth: int) -> None:
        self._instantiate(self._quantifiers.offer(term, depth))
        for rewritten, cost in self._rewriter.term(term):
            self._later(depth + cost, partial(self._add, rewritten, depth + cost, _NO_ORIGIN))
        if term.sort.kind == "product":
            for part in (ops.FIRST, ops.SECOND) if term.op is not ops.PAIR else ():
                self._see_both_ways(part(term), depth)
        if term.sort.is_scalar:
            for array, at in _entries_read(term):
                self._probes.read(array, at, depth)

    def _see_statement(self, statement: Term, direction: int, depth: int, origin: Origin) -> None:
        """Open up what hides a quantifier: name its worst case, or look for instances."""
        if statement.op in _CONNECTIVES:
            return
        if statement.op is ops.NE and statement.args[0].sort.is_function:
            self._see(~ops.EQ(*statement.args), direction, depth, origin)
        if (
            direction & DOWN
            and not is_scalar_relation(statement)
            and (settled := self._backward.settle(statement))
        ):
            self._selector.add(settled)
            for condition in settled.conditions:
                self._see(condition, DOWN, depth, origin)
            if direction == DOWN and not (settled.conditions and is_array_relation(statement)):
                return
        if is_predicate(statement):
            if statement == self._goal or not self._is_sealed(statement):
                self._see(in_matrix_form(unfold(statement)), direction, depth, origin)
            return
        negated = statement.op is ops.EXISTS
        universal = as_universal(~statement if negated else statement)
        if universal is None:
            return
        if direction & (UP if negated else DOWN):
            worst = in_matrix_form(open_with(universal.args[0], counterexample_to(universal)))
            self._selector.add(Fact(universal, (worst,), rule=partial(choice, universal)))
            self._later(depth, partial(self._see, worst, DOWN, depth, origin))
        if direction & (DOWN if negated else UP):
            general = universal if negated else statement
            self._later(depth, partial(self._use_if_true, general, depth, origin))

    def _use_if_true(self, statement: Term, depth: int, origin: Origin) -> None:
        fact = Fact(ascending(statement), (statement,))
        if is_array_relation(statement):
            self._add_array_fact(fact, depth, origin, rewrites=False)
        else:
            self._instantiate(self._quantifiers.add(fact, depth, origin))

    def _fire(self, term: Term, direction: int, depth: int) -> None:
        for firing in self._triggers.offer(term, direction, depth):
            if firing.depth == depth and (firing.rule.lemma, term) in self._concluded:
                firing = firing._replace(depth=depth + 1)  # or it could feed itself for ever
            self._each_later(firing.depth, self._uses(firing))

    def _uses(self, firing: Firing) -> Iterator[Task]:
        for instance in self._triggers.instances(firing):
            yield partial(self._use_lemma, firing, instance)

    def _use_lemma(self, firing: Firing, proposed: Instance) -> None:
        instance, trigger = self._names.instance(proposed), firing.rule.trigger
        if self._triggers.is_new(instance) and (fact := self._applied(instance, trigger.apart)):
            if trigger.quiet:
                for part in conjuncts(fact.conclusion):
                    self._selector.add(fact.giving(part))
            else:
                self._concluded.add((instance.lemma, ascending(fact.conclusion)))
                self._add(fact, firing.depth, firing.terms)

    def _applied(self, instance: Instance, apart: bool) -> Fact | None:
        """What is known of a worst case is known only here, so a premise about one stays."""
        fact = self._backward.apply(instance)
        if fact is None or not apart or self._aside is None:
            return fact
        if fact.conclusion.op is ops.IMPLIES:
            premise, conclusion = fact.conclusion.args
            fact = Fact(conclusion, (*fact.conditions, *conjuncts(premise)), (fact,))
        left, shown = [], []
        for condition in sorted(fact.conditions, key=lambda each: not is_scalar_relation(each)):
            if any(part.op is ops.CHOOSE for part in condition.subterms()):
                left.append(condition)
            elif found := self._aside(condition, self._shown_apart):
                shown.append(found)
            else:
                return None
        fact = Fact(fact.conclusion, tuple(left), (fact, *shown))
        parts = [] if left else conjuncts(fact.conclusion)
        self._shown_apart += [fact.giving(part) for part in parts if part.op is ops.EQ]
        return fact

    def _instantiate(self, instances: Iterable[tuple[Universal, Term, int]]) -> None:
        for universal, value, depth in list(instances):
            self._later(depth, partial(self._use_universal, universal, value, depth))

    def _use_universal(self, universal: Universal, value: Term, depth: int) -> None:
        if normal_form(value) not in universal.used:
            universal.used.add(normal_form(value))
            fact = specialised(universal.fact, value)
            restated = fact.giving(in_matrix_form(fact.conclusion))
            self._add(restated, depth, universal.origin, rewrites=not universal.origin)


def _carries_direction(array: Term) -> bool:
    return array.op is ops.FILL or any(
        _carries_direction(arg) for arg in array.args if arg.sort.is_array
    )


def _closed_parts(term: Term) -> Iterator[Term]:
    if not term.loose:
        if term.sort != BOOL:
            yield term
    elif term.op is not ops.CHOOSE:
        for arg in term.args:
            yield from _closed_parts(arg)


def _entries_read(scalar: Term) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    if scalar.op is linear.DOT:
        weights, values = scalar.args
        while weights.op is linear.VEC_MAT:
            weights, values = weights.args[0], weights.args[1] @ values
        yield values, (weights,)
    elif scalar.op is ops.APPLY and scalar.args[0].sort.is_vector:
        vector, index = scalar.args
        matrix = (
            vector.args[0] if vector.op is ops.APPLY and vector.args[0].sort.is_matrix else None
        )
        if matrix is not None:
            yield matrix, (vector.args[1], index)
        if matrix is None or is_plain(matrix):
            yield vector, (index,)
