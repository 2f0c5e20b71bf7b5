"""Proving a goal: take it apart, and search for the facts that give each piece."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from ..kernel import assume
from ..terms import Term, Var, fresh, open_with, ops
from ..terms.build import all_of, conjuncts, implies
from .backward import Backward, Rules, backward_rules
from .budget import Budget, OutOfBudget
from .facts import Fact, for_all, known, supposing
from .lemmas import Instance, Lemma
from .matching import Bindings
from .matrix_form import in_matrix_form
from .naming import Names
from .search import Aside, ProofSearch
from .selection import Selector
from .triggers import Index, TaggedLemma
from .views import as_universal, clauses, is_predicate, is_scalar_relation


@dataclass(frozen=True)
class Effort:
    """How many rounds a search has, and how many facts it may hand to arithmetic."""

    rounds: int
    facts: int


AT_SIGHT = Effort(rounds=-1, facts=0)
_ASIDE, _ASIDE_STEPS = Effort(rounds=3, facts=150), 2_000  # for a premise that is proved apart


class Toolbox:
    """The lemmas that a proof may use, and the searches that have been begun with them."""

    def __init__(self, lemmas: Sequence[Lemma], cited: Sequence[Instance] = ()) -> None:
        self.lemmas, self.cited = tuple(lemmas), cited
        self.sets_aside = not cited  # a written proof takes small steps, which need no parting
        self.deadline: float | None = None  # that of the search under way
        self.searches: dict[tuple[Term, ...], tuple[Names, ProofSearch]] = {}


@lru_cache(maxsize=16)
def _arranged(lemmas: tuple[Lemma, ...], cited: tuple[Instance, ...]) -> tuple[Index, Rules]:
    instances = [Instance(lemma, Bindings()) for lemma in lemmas] + list(cited)
    rules = (
        TaggedLemma(each.lemma, t, each.bindings) for each in instances for t in each.lemma.triggers
    )
    return Index(rules), backward_rules(each.lemma for each in instances)


def _applications(instance: Instance, goal: Term, mentioned: frozenset[Var]) -> Iterator[Instance]:
    """A cited lemma is used as it stands, and wherever one of its sides occurs in the goal."""
    lemma = instance.lemma
    if instance.bindings.values or lemma.conclusion.free <= mentioned:
        yield instance
    relations = [part for part in conjuncts(lemma.conclusion) if part.op in ops.RELATIONS]
    for side in (side for relation in relations for side in relation.args):
        if side.args and side.op is not ops.FILL and lemma.conclusion.free - side.free <= mentioned:
            for term in goal.subterms():
                if not term.loose and (bindings := instance.bindings.matching(side, term)):
                    yield Instance(lemma, bindings)


def prove(
    goal: Term, facts: Sequence[Fact], tools: Toolbox, effort: Effort, budget: Budget
) -> Fact | None:
    """A fact whose theorem is the goal, or None. The kernel has not been asked yet."""
    attempt = partial(prove, tools=tools, effort=effort, budget=budget)
    said = {
        clause: fact for fact in facts if not fact.conditions for clause in clauses(fact.conclusion)
    }
    if all(clause in said for clause in clauses(goal)):
        return Fact(goal, parents=tuple(dict.fromkeys(said[clause] for clause in clauses(goal))))
    for instance in tools.cited:
        premises, conclusion = instance.parts
        if set(clauses(goal)) <= set(clauses(conclusion)):
            others = Toolbox(
                tools.lemmas, [other for other in tools.cited if other is not instance]
            )
            if found := prove(all_of(*premises), facts, others, effort, budget):
                return Fact(goal, (), (found,), instance.theorem, instance)
    if goal.op in (ops.AND, ops.IFF):
        pieces = (
            goal.args if goal.op is ops.AND else (implies(*goal.args), implies(*goal.args[::-1]))
        )
        proved: list[Fact] = []
        for piece in pieces:
            if (found := attempt(piece, facts)) is None:
                return None
            proved.append(found)
        return Fact(goal, parents=tuple(proved))
    if goal.op is ops.IMPLIES:
        premise, conclusion = goal.args
        found = attempt(conclusion, [*facts, known(assume(premise))])
        return found and supposing(premise, found)
    universal = as_universal(in_matrix_form(goal))
    if universal is not None:
        function = universal.args[0]
        variable = fresh(
            function.name, function.sort.domain, [goal, *(fact.formula for fact in facts)]
        )
        found = attempt(open_with(function, variable), facts)
        return found and for_all(variable, found).giving(goal)
    return _search(goal, facts, tools, effort, budget)


def _search(
    goal: Term, facts: Sequence[Fact], tools: Toolbox, effort: Effort, budget: Budget
) -> Fact | None:
    if effort == AT_SIGHT:
        return _at_sight(goal, facts, tools, budget)
    key = (goal, *(fact.formula for fact in facts))
    if key not in tools.searches:
        tools.searches[key] = _started(goal, facts, tools)
    names, search = tools.searches[key]
    tools.deadline = budget.deadline
    selected = search.run(effort.rounds, effort.facts, budget)
    if selected is None:
        return None
    if not tools.cited:  # a reader will be shown which lemmas were used
        selected = search.pruned(selected)
    return names.restored(goal, Fact(names.term(goal), parents=tuple(selected)))


def _at_sight(goal: Term, facts: Sequence[Fact], tools: Toolbox, budget: Budget) -> Fact | None:
    """From side conditions and the signs that are assumed, which is how most terms are defined."""
    useful = [fact for fact in facts if is_scalar_relation(fact.conclusion)]
    if is_predicate(goal):
        backward = Backward(_arranged(tools.lemmas, ())[1])
        for fact in facts:
            backward.learn(fact)
        if (settled := backward.settle(in_matrix_form(goal))) is None:
            return None
        if not settled.conditions:
            return settled.giving(goal)
        useful.append(settled)
    selector = Selector(goal)
    for fact in useful:
        selector.add(fact)
    selected = None if selector.hopeless else selector.select(budget)
    return None if selected is None else Fact(goal, parents=tuple(selected))


def _aside(facts: Sequence[Fact], outer: Toolbox) -> Aside:
    """The searches for premises, which part no further."""
    tools = Toolbox(outer.lemmas)
    tools.sets_aside = False

    def shown(premise: Term, more: list[Fact]) -> Fact | None:
        attempt = partial(prove, premise, [*facts, *more], tools)
        own = Budget(_ASIDE_STEPS, outer.deadline)
        try:
            return attempt(AT_SIGHT, own) or attempt(_ASIDE, own)
        except OutOfBudget:
            return None

    return shown


def _started(goal: Term, facts: Sequence[Fact], tools: Toolbox) -> tuple[Names, ProofSearch]:
    names = Names(facts)
    aside = _aside(names.facts, tools) if tools.sets_aside else None
    search = ProofSearch(
        names.term(goal), *_arranged(tools.lemmas, tuple(tools.cited)), names, aside
    )
    search.assume(names.facts)
    mentioned = goal.free.union(*(fact.formula.free for fact in facts))
    for instance in tools.cited:
        for application in _applications(instance, goal, mentioned):
            search.cite(names.instance(application))
    return names, search
