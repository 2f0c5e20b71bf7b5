"""Proving a statement without hints: searches of growing effort, and induction."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from ..kernel import assume, induction
from ..terms import (
    INTEGER,
    Statement,
    Term,
    Var,
    as_term,
    conditions,
    ops,
    substitute,
)
from ..terms.build import conjuncts, forall, implies
from .budget import Budget
from .downward import by_descent
from .facts import Fact, InductionFact, apart, known, specialised
from .lemmas import Instance, Lemma
from .matching import Bindings
from .matrix_form import in_matrix_form
from .narrowing import Narrower
from .prover import AT_SIGHT, Effort, Toolbox, prove
from .views import ascending, value_of

QUICK, MODERATE, THOROUGH = Effort(1, 120), Effort(3, 250), Effort(6, 600)
_COUNTED = (ops.SUM_RANGE, ops.PRODUCT_RANGE, ops.POW, ops.MATRIX_POWER, ops.ITERATE, ops.APPLY)


class Prover:
    """Attempts at one statement. What an attempt has shown, later ones keep."""

    def __init__(
        self, statement: Statement, lemmas: Sequence[Lemma], plausible: Callable[[Statement], bool]
    ) -> None:
        """`plausible` says whether a statement survives a quick test on numbers."""
        self._statement, self._tools = statement, Toolbox(lemmas)
        self._plausible = cache(plausible)
        self._assumed = [known(assume(assumption)) for assumption in statement.assumptions]
        # That a given is defined for all k may be false, and would then prove anything.
        said = {part for hypothesis in statement.hypotheses for part in conjuncts(hypothesis)}
        self._facts = [
            fact
            for fact in self._assumed
            if fact.conclusion in said
            or not (fact.conclusion.op is ops.FORALL or fact.conclusion in statement.edges)
        ]
        self._shown: dict[Term, Fact] = {}

    def attempt(self, effort: Effort, budget: Budget) -> tuple[Fact, list[Fact]] | None:
        """The statement's goal, and the facts for the claim apart from its definedness."""
        claims = conjuncts(self._statement.claim)
        for goal in (*claims, *conditions(self._statement.claim)):
            if goal not in self._shown:
                found = self._prove(goal, effort, budget)
                if found is None:
                    return None
                self._shown[goal] = found
                if found.instance and found.instance.lemma.narrows:
                    # That every value is at most c also shows that their supremum exists.
                    self._facts += [f for f in found.parents if f.formula.op is ops.FORALL]
        whole = Fact(self._statement.goal, parents=tuple(self._shown.values()))
        return whole, [self._shown[claim] for claim in claims]

    def contradiction(self, effort: Effort, budget: Budget) -> Fact | None:
        """That the hypotheses cannot all hold."""
        return prove(ops.FALSE(), self._assumed, self._tools, effort, budget)

    def clash(self, held: Term, opposite: Term, budget: Budget) -> Fact | None:
        """The same, from a given or a claim that has been shown, and a proof of its opposite."""
        assumed = (fact for fact in self._assumed if fact.conclusion == held)
        fact = self._shown.get(held) or next(assumed)
        other = self._prove(opposite, QUICK, budget)
        return other and prove(ops.FALSE(), [fact, other], self._tools, QUICK, budget)

    def _prove(self, goal: Term, effort: Effort, budget: Budget) -> Fact | None:
        if effort is QUICK and (found := prove(goal, self._facts, self._tools, AT_SIGHT, budget)):
            return found
        if effort is QUICK and (
            cited := list(_instances(goal, self._tools.lemmas, self._statement.free))
        ):
            tools = Toolbox([lemma for lemma in self._tools.lemmas if lemma.routine], cited)
            if found := prove(goal, self._facts, tools, Effort(0, 60), budget):
                return found
        if effort is not QUICK and (found := self._by_descent(goal, effort, budget)):
            return found
        # Part by part is the likelier way to an equation, and the last resort for an inequality.
        ways = [self._directly, self._part_by_part]
        for way in reversed(ways) if goal.op is ops.EQ else ways:
            if found := way(goal, effort, budget):
                return found
        if effort is QUICK:
            return None
        attempts = (
            self._by_induction(goal, counter, effort, budget) for counter in _counters(goal)
        )
        return next(filter(None, attempts), None)

    def _directly(self, goal: Term, effort: Effort, budget: Budget) -> Fact | None:
        return prove(goal, self._facts, self._tools, effort, budget)

    def _part_by_part(self, goal: Term, effort: Effort, budget: Budget) -> Fact | None:
        statement = self._statement

        def plausible(part: Term, supposed: tuple[Term, ...]) -> bool:
            return self._plausible(replace(statement, claim=part, given=statement.given + supposed))

        def search(part: Term, supposed: list[Fact]) -> Fact | None:
            attempt = partial(prove, part, self._facts + supposed, self._tools, budget=budget)
            return attempt(AT_SIGHT) or attempt(effort)

        lemmas = [lemma for lemma in self._tools.lemmas if lemma.narrows]
        return Narrower(lemmas, statement.assumptions, plausible, search).prove(goal)

    def _by_descent(self, goal: Term, effort: Effort, budget: Budget) -> Fact | None:
        facts = [part for fact in self._facts for part in apart(fact)]

        def attempt(part: Term, shown: list[Fact]) -> Fact | None:
            return prove(part, facts + shown, self._tools, effort, budget)

        def plausible(claim: Term) -> bool:
            return self._plausible(replace(self._statement, claim=claim))

        found = by_descent(in_matrix_form(goal), self._statement.assumptions, attempt, plausible)
        return found and found.giving(goal)

    def _by_induction(
        self, goal: Term, counter: Var, effort: Effort, budget: Budget
    ) -> Fact | None:
        """Whatever else is given about the counter is set aside, apart from where it starts."""
        starts = [
            (start, fact)
            for fact in self._facts
            for start in _lower_bound(fact.conclusion, counter)
        ]
        if not starts:
            return None
        lowest, bounded = max(starts, key=lambda pair: pair[0])
        start, others = as_term(lowest), [f for f in self._facts if counter not in f.formula.free]
        attempt = partial(prove, facts=others, tools=self._tools, effort=effort, budget=budget)
        base = attempt(substitute(goal, {counter: start}))
        onwards = implies((counter >= start) & goal, substitute(goal, {counter: counter + 1}))
        step = base and attempt(forall(counter, onwards))
        if base is None or step is None:
            return None
        always = forall(counter, implies(counter >= start, goal))
        principle = InductionFact(
            always, (), (base, step), partial(induction, counter, start, goal)
        )
        return Fact(goal, parents=(specialised(principle, counter), bounded))


def _instances(
    goal: Term, lemmas: Sequence[Lemma], mentioned: frozenset[Var]
) -> Iterator[Instance]:
    """The lemmas that say just what the goal does."""
    plain = ascending(in_matrix_form(goal))
    shapes = [plain, ops.EQ(*plain.args[::-1])] if plain.op is ops.EQ else [plain]
    for lemma in lemmas:
        for head in [] if lemma.routine or _is_another_relation(lemma, plain) else lemma.heads:
            for shape in shapes:
                bindings = Bindings().matching(head, shape) if head.op is shape.op else None
                if bindings and lemma.formula.free - bindings.values.keys() <= mentioned:
                    yield Instance(lemma, bindings)


def _is_another_relation(lemma: Lemma, goal: Term) -> bool:
    """This is seen without restating the conclusion, which is slow for a mean over trajectories."""
    conclusion = ascending(lemma.conclusion)
    return conclusion.op in ops.RELATIONS and conclusion.op is not goal.op


def _counters(goal: Term) -> list[Var]:
    """The integers that count terms, factors or steps in the goal."""
    counts = (
        arg
        for term in goal.subterms()
        if term.op in _COUNTED
        for arg in term.args
        if arg.sort == INTEGER
    )
    found = {variable for count in counts for variable in count.free if variable.sort == INTEGER}
    return sorted(found, key=lambda variable: variable.name)


def _lower_bound(statement: Term, counter: Var) -> Iterator[int]:
    relation = ascending(statement)
    if relation.op is ops.LE and relation.args[1] == counter:
        bound = value_of(relation.args[0])
        if bound is not None and bound.denominator == 1:
            yield int(bound)
