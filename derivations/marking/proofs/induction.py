"""Induction, stated or left to dots, and passing to the limit.

The kernel proves the base and the step. That those give every case is taken for granted here.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from ... import library
from ...documents.lines import DETERMINED
from ...kernel import normal_form
from ...syntax import Reading
from ...syntax.offsets import is_backward
from ...tactics import Lemma
from ...tactics.automatic import MODERATE, QUICK
from ...terms import INTEGER, Num, Term, Var, ops
from ...terms.build import conjuncts
from . import weights
from .counting import Limits, at, counters_in, least, places, telescopes, unguarded
from .ledger import Held, Ledger, Supposition, Under, guarded
from .reading.steps import Step
from .sizing import Sizer
from .solver import defined

_LATE_STARTS = 2  # by so many the base may lie above the least count


@cache
def _for_unrolling() -> tuple[Lemma, ...]:
    names = ("integer-power", "sum-last", "sum-empty", "geometric-sum", "iterate", "matrix-power")
    more = (lemma for lemma in library.LAST_TOPIC.lemmas if lemma.name in names)
    return (*weights.definitions(), *more)


class Inductions:
    def __init__(self, ledger: Ledger, sizer: Sizer) -> None:
        self.ledger, self.sizer = ledger, sizer
        self.target, self.solver = sizer.target, sizer.solver
        self.bases: list[int] = []  # the counts at which the text has pinned a counter
        self.base_is_named = False

    def running(self, term: Term) -> list[Var]:
        """Its counters, but for those of which the givens speak."""
        bounds = {*self.target.numeric_givens}
        tied = {
            v for x in self.target.given for y in conjuncts(x) if y not in bounds for v in y.free
        }
        return [v for v in counters_in(term) if v not in tied]

    @property
    def current(self) -> Supposition | None:
        return next((x for x in self.ledger.open if x.kind == "induction"), None)

    def suppose(self, step: Step) -> None:
        term, guards = step.term, list(step.implied)
        counter = self.running(term)[-1]
        for guard in step.implied:  # of "for all k ≤ n", only the last case is kept
            bounds = guard.op in (ops.LE, ops.LT) and guard.args[0] == counter
            if bounds and isinstance(last := guard.args[1], Var):
                term = at(term, counter, last if guard.op is ops.LE else last - 1)
                guards, counter = [last >= 1] * (guard.op is ops.LT), last
        fixed = self.target.fixed | {counter, *self.ledger.chosen}
        general = self.target.for_all(term, fixed | (term.free - {*_indices(term)}))[-1]
        hypothesis = Supposition(step, [guarded(general, guards)], "induction", counter=counter)
        self.ledger.suppose(hypothesis)

    def implied_by(self, step: Step, statement: Term) -> Step | None:
        """The hypothesis that is left unwritten, in the letter and at the count that this first
        line of the inductive step suggests."""
        own, theirs = self.running(statement), self.running(step.term)
        if not (own and theirs) or statement.op not in ops.RELATIONS:
            return None
        counter = own[-1] if own[-1] in theirs else theirs[-1]
        sides = {normal_form(side) for side in step.term.args}
        ahead, here = (at(statement, own[-1], counter + n) for n in (1, 0))
        behind = sides.isdisjoint(map(normal_form, ahead.args)) and (
            normal_form(step.term.args[0]) in map(normal_form, here.args)
        )
        reading = Reading(at(here, counter, counter - 1), (counter >= 1,)) if behind else None
        return replace(step, readings=[reading or Reading(here, ())], role="supposition")

    def advance(self) -> None:
        """Settle the hypothesis, if the lines have reached the next case and there is a base."""
        if (hypothesis := self.current) is None or (counter := hypothesis.counter) is None:
            return
        (whole,) = hypothesis.terms
        statement = unguarded(whole)
        first = least(counter, whole.args[:1] if whole != statement else ())
        goal, facts = at(statement, counter, counter + 1), self.ledger.within(self.ledger.open)
        view = self.ledger.view(goal, facts, echoes=False)
        valued = defined(goal)
        for start in range(first, first + _LATE_STARTS + 1):
            known = [*view.own, *self.target.numeric_givens, *valued, counter >= start]
            found = self.solver.by_definitions(goal, [x for x in known if not _bounds(x, start)])
            if found is None or not view.uses_work(found.hypotheses):
                continue
            under = view.under(found.hypotheses) - {hypothesis}
            if any(counter in term.free for each in under for term in each.terms):
                return
            base = self._base(at(statement, counter, Num(start)), start, hypothesis)
            if base is not None:
                guards = [counter >= start] * (start > 0)
                self.ledger.settle(hypothesis, under | base, guards * (start > first))
                self._conclude(statement, counter, start, under | base, hypothesis.step)
                return

    def _base(self, base: Term, start: int, hypothesis: Supposition) -> Under | None:
        facts = self.ledger.within(x for x in self.ledger.open if x is not hypothesis)
        view = self.ledger.view(base, [x for x in facts if not self.ledger.counted(x)])
        valued = defined(base)
        shown = self.solver.proof(base, [*view.own, *valued], _for_unrolling())
        if shown is not None and view.uses_work(shown.hypotheses):
            return view.under(shown.hypotheses)
        unmentioned = not (self.base_is_named or self.bases or _has_a_first_case(facts))
        if unmentioned or (
            self.bases and max(self.bases) < start - (start > 0 and shown is not None)
        ):
            trivial = shown or self.solver.proof(base, [*view.facts, *valued], _for_unrolling())
            hypothesis.fault = "" if trivial else hypothesis.fault or "the base case is missing"
            return None
        step = replace(hypothesis.step, readings=[Reading(base, ())])
        found = shown or self.sizer.fair_proof(step, view.facts, QUICK)
        return view.under(found.hypotheses) if found and weights.weight(found) <= 1 else None

    def _conclude(self, term: Term, counter: Var, start: int, under: Under, step: Step) -> None:
        self.ledger.add(self.widened(term, [counter >= start] * (start > 0)), under, step=step)

    def widened(self, term: Term, guards: Sequence[Term]) -> Term:
        """The term under its guards, less those that leave out only cases with nothing to show."""
        for counter in self.running(term):
            bounds = [x for x in guards if x.free == {counter} and least(counter, [x])]
            start = least(counter, bounds)
            while 0 < start <= _LATE_STARTS and self._is_plain(at(term, counter, Num(start - 1))):
                start -= 1
            guards = [x for x in guards if x not in bounds] + [counter >= start] * (start > 0)
        return guarded(term, guards)

    def _is_plain(self, case: Term) -> bool:
        if any(is_backward(position) for _, position in places(case) if not position.free):
            return False
        return self.solver.by_algebra(case, self.ledger.view(case, []).given) is not None

    def unrolled(self, step: Step, facts: Sequence[Held]) -> Under | None:
        """Whether the step is what a line for every count gives when it is used again and again."""
        if telescopes(step.term):
            return frozenset()
        general = [x for x in facts if x.kind in ("work", "summary") and self.ledger.counted(x)]
        supposed = {v for each in self.ledger.open for term in each.terms for v in term.free}
        for counter in self.running(step.term) if general else ():
            if counter in supposed:
                continue
            start = least(counter, [*step.implied, *defined(step.term)])
            base, goal = (at(step.term, counter, x) for x in (Num(start), counter + 1))
            view = self.ledger.view(goal, general)
            others = [x for x in step.implied if counter not in x.free]
            known = [*view.facts, *others, step.term, counter >= start, *defined(goal)]
            found = self.solver.proof(goal, known, _for_unrolling())
            if found and step.term in found.hypotheses and view.uses_work(found.hypotheses):
                first = self.ledger.view(base, list(facts))
                known = [*first.facts, *others, *defined(base)]
                if begins := self.solver.proof(base, known, _for_unrolling()):
                    return view.under(found.hypotheses) | first.under(begins.hypotheses)
        return None

    def pass_to_the_limit(self) -> None:
        facts = self.ledger.within(self.ledger.open)
        under = frozenset[Supposition]()
        stated = [x for x in facts if any(side.op is ops.LIMIT for side in x.term.args)]
        under = under.union(*(x.under for x in stated))
        limits = Limits([x.term for x in stated], self._goes_without_saying)
        for fact in [x for x in facts if x.kind in ("work", "summary")][-6:]:
            for counter in self.ledger.counted(fact):
                for term in limits.consequences(fact.term, counter):
                    self.ledger.add(term, fact.under | under, "summary", fact.step)

    def _goes_without_saying(self, tends: Term) -> bool:
        """As γ^k → 0 does, and T^k V → V* unless that is what is to be proved."""
        own = tends.free - DETERMINED
        if own and any(x.op in (ops.LIMIT, ops.TENDS) for x in self.target.claim.subterms()):
            return False
        return bool(self.solver.proof(tends, self.target.given, self.sizer.lemmas, QUICK, MODERATE))


def _indices(term: Term) -> list[Var]:
    return [v for v in term.free if v.sort.is_index]


def _bounds(fact: Term, start: int) -> bool:
    """Whether it bounds a counter, and leaves out this count."""
    counters = [v for v in fact.free if v.sort == INTEGER]
    return len(fact.free) == 1 and bool(counters) and least(counters[0], [fact]) > start


def _has_a_first_case(facts: Sequence[Held]) -> bool:
    """Whether a line speaks of a first term, such as V_1, and of no general one."""
    positions = ([position for _, position in places(x.term)] for x in facts if x.kind == "work")
    return any(each and not any(position.free for position in each) for each in positions)
