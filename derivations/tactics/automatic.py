"""Proving a statement without hints: searches of growing effort, and induction."""

from collections.abc import Iterator, Sequence
from functools import partial

from ..kernel import assume, congruence, induction
from ..terms import (
    INTEGER,
    Statement,
    Term,
    Var,
    as_term,
    conditions,
    fresh,
    lam,
    linear,
    ops,
    substitute,
)
from ..terms.build import conjuncts, forall, implies
from .budget import Budget
from .facts import Fact, Induction, known, specialised
from .lemmas import Instance, Lemma
from .matching import Bindings
from .matrix_form import in_matrix_form
from .prover import AT_SIGHT, Effort, Toolbox, prove
from .shapes import ascending, value_of, without_common_terms

QUICK, MODERATE, THOROUGH = Effort(1, 120), Effort(3, 250), Effort(6, 600)
_NORMS = (linear.NORM_INF, linear.NORM_1, linear.NORM_2, linear.MATRIX_NORM)
_COUNTED = (ops.SUM_RANGE, ops.PRODUCT_RANGE, ops.POW, ops.MATRIX_POWER, ops.ITERATE, ops.APPLY)


class Prover:
    """Attempts at one statement. What an attempt has shown, later ones keep."""

    def __init__(self, statement: Statement, lemmas: Sequence[Lemma]) -> None:
        self._statement, self._tools = statement, Toolbox(lemmas)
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
        whole = Fact(self._statement.goal, parents=tuple(self._shown.values()))
        return whole, [self._shown[claim] for claim in claims]

    def contradiction(self, effort: Effort, budget: Budget) -> Fact | None:
        """That the hypotheses cannot all hold."""
        return prove(ops.FALSE(), self._assumed, self._tools, effort, budget)

    def _prove(self, goal: Term, effort: Effort, budget: Budget) -> Fact | None:
        if effort is QUICK and (found := prove(goal, self._facts, self._tools, AT_SIGHT, budget)):
            return found
        if effort is QUICK and (
            cited := list(_instances(goal, self._tools.lemmas, self._statement.free))
        ):
            tools = Toolbox([lemma for lemma in self._tools.lemmas if lemma.routine], cited)
            if found := prove(goal, self._facts, tools, Effort(0, 60), budget):
                return found
        if effort is QUICK and (found := self._by_equal_arguments(goal, budget)):
            return found
        direct = prove(goal, self._facts, self._tools, effort, budget)
        if direct is not None or effort is QUICK:
            return direct
        attempts = (
            self._by_induction(goal, counter, effort, budget) for counter in _counters(goal)
        )
        return next(filter(None, attempts), None)

    def _by_equal_arguments(self, goal: Term, budget: Budget) -> Fact | None:
        """‖u‖ = ‖v‖ because u = v."""
        plain = without_common_terms(goal)
        if plain.op is not ops.EQ or len({side.op for side in plain.args}) > 1:
            return None
        left, right = plain.args
        if left.op not in _NORMS or left.args[0].sort != right.args[0].sort:
            return None
        arguments = left.args[0], right.args[0]
        same = prove(ops.EQ(*arguments), self._facts, self._tools, Effort(2, 100), budget)
        inside = fresh("x", arguments[0].sort, [goal])
        rule = partial(congruence, lam(inside, left.func(inside)), *arguments)
        return same and Fact(goal, (), (same,), rule)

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
        principle = Induction(always, (), (base, step), partial(induction, counter, start, goal))
        return Fact(goal, parents=(specialised(principle, counter), bounded))


def _instances(
    goal: Term, lemmas: Sequence[Lemma], mentioned: frozenset[Var]
) -> Iterator[Instance]:
    """The lemmas that say just what the goal does."""
    plain = ascending(in_matrix_form(goal))
    shapes = [plain, ops.EQ(*plain.args[::-1])] if plain.op is ops.EQ else [plain]
    for lemma in lemmas:
        for head in [] if lemma.routine else lemma.heads:
            for shape in shapes:
                bindings = Bindings().matching(head, shape) if head.op is shape.op else None
                if bindings and lemma.formula.free - bindings.values.keys() <= mentioned:
                    yield Instance(lemma, bindings)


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
