"""What a proof has established so far, and under which suppositions."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from ...terms import Num, Term, Var, conditions, fresh, lam, ops, substitute
from ...terms.build import all_of, conjuncts, implies
from ...terms.standard import for_every
from .counting import at, counters_in, instances, opened
from .reading.steps import Step
from .target import Target

_RECENT = 24  # lines that the prover is shown
_OVER_ALL_COUNTS = (ops.LIMIT, ops.LIMSUP, ops.SUM_RANGE, ops.SERIES)
# An echo only repeats a claim that algebra settles. A summary joins the ends of a chain.
Kind = Literal["work", "summary", "echo", "supposed", "choice"]


@dataclass(eq=False)
class Supposition:
    """It is `settled` once nothing more is owed for it."""

    step: Step
    terms: list[Term]
    kind: Literal["case", "wlog", "induction", "condition"]
    rivals: list["Supposition"] = field(default_factory=list)  # the cases before it
    impossible: bool = False  # no instance meets it
    settled: bool = False
    fault: str = ""  # what is plainly missing, if it is not settled
    counter: Var | None = None  # of an induction


Under = frozenset[Supposition]


@dataclass(frozen=True, eq=False)
class Held:
    term: Term
    under: Under = frozenset()
    kind: Kind = "work"
    step: Step | None = None


@dataclass
class View:
    """What one goal may rest on."""

    given: list[Term]
    supposed: list[Term] = field(default_factory=list)
    lines: list[Term] = field(default_factory=list)
    origins: dict[Term, Held] = field(default_factory=dict)

    @property
    def own(self) -> list[Term]:
        return [*self.supposed, *self.lines]

    @property
    def facts(self) -> list[Term]:
        return [*self.given, *self.own]

    def sources(self, used: Iterable[Term]) -> set[Held]:
        return {self.origins[x] for term in used for x in conjuncts(term) if x in self.origins}

    def under(self, used: Iterable[Term]) -> Under:
        return frozenset[Supposition]().union(*(fact.under for fact in self.sources(used)))

    def uses_work(self, used: Iterable[Term]) -> bool:
        return any(fact.kind in ("work", "summary") for fact in self.sources(used))


def guarded(term: Term, guards: Collection[Term]) -> Term:
    return implies(all_of(*guards), term) if guards else term


class Ledger:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.facts: list[Held] = []
        self.open: list[Supposition] = []
        self.suppositions: list[Supposition] = []
        self.chosen: dict[Var, frozenset[Var]] = {}  # each with the letters on which it depends

    def add(
        self, term: Term, under: Under = frozenset(), kind: Kind = "work", step: Step | None = None
    ) -> None:
        if not any(x.term == term and x.under <= under and x.kind == kind for x in self.facts):
            self.facts.append(Held(term, under, kind, step))

    def suppose(self, supposition: Supposition) -> None:
        self.suppositions.append(supposition)
        self.open.append(supposition)
        for term in supposition.terms:
            self.add(term, frozenset([supposition]), "supposed", supposition.step)

    def close(self, supposition: Supposition) -> None:
        """With those that were made within it."""
        del self.open[self.open.index(supposition) :]

    def settle(self, supposition: Supposition, under: Under, guards: Collection[Term] = ()) -> None:
        """It has been shown, under these others and wherever the guards hold."""
        self.facts = [
            replace(x, term=guarded(x.term, guards), under=x.under - {supposition} | under)
            if supposition in x.under
            else x
            for x in self.facts
        ]
        supposition.settled = True
        self.open = [each for each in self.open if each is not supposition]

    def choose(self, variables: Collection[Var], step: Step, under: Under) -> None:
        """What was said of an earlier choice with such a letter is kept under another letter."""
        for variable in variables:
            if variable in self.chosen:
                other = fresh(variable.name, variable.sort, [x.term for x in self.facts])
                self.facts = [
                    replace(x, term=substitute(x.term, {variable: other})) for x in self.facts
                ]
                self.chosen[other] = self.chosen[variable]
            else:  # what held of any such index holds still
                self.facts = [self._apart_from(x, variable) for x in self.facts]
        self.chosen |= dict.fromkeys(variables, step.term.free)
        self.add(guarded(step.term, step.implied), under, "choice", step)

    def _apart_from(self, fact: Held, variable: Var) -> Held:
        if variable not in fact.term.free or variable in self.fixed(fact):
            return fact
        return replace(fact, term=for_every(variable, fact.term))

    def fixed(self, fact: Held) -> frozenset[Var]:
        """The letters that stand for one value in it."""
        supposed = (term.free for each in fact.under for term in each.terms)
        found = self.target.fixed.union(*supposed)
        waiting = {*(fact.term.free | found) & self.chosen.keys()}
        while waiting:
            more = self.chosen[waiting.pop()] - found
            found, waiting = found | more, waiting | (more & self.chosen.keys())
        return found

    def within(self, suppositions: Iterable[Supposition]) -> list[Held]:
        allowed = {*suppositions}
        return [fact for fact in self.facts if fact.under <= allowed]

    def counted(self, fact: Held) -> list[Var]:
        """The counters for all of whose values it holds."""
        return [v for v in counters_in(fact.term) if v not in self.fixed(fact)]

    def view(self, goal: Term, facts: list[Held], *, echoes: bool = True) -> View:
        view = View(list(self.target.given))
        for counter, body in filter(None, map(opened, self.target.given)):
            view.given += instances(body, counter, goal)
        lines = [x for x in facts if x.kind in ("work", "summary") or (echoes and x.kind == "echo")]
        kept = {*lines[-_RECENT:]}
        supposed = [x for x in facts if x.kind in ("supposed", "choice")]
        tied = goal.free.union(
            *(x.term.free for x in facts if x.term.free & self.fixed(x) - self.target.fixed)
        )
        for fact in (x for x in facts if x in kept or x in supposed):
            into = view.lines if fact in kept else view.supposed
            for term in self._forms(fact, goal, tied):
                into += [term] * (term not in into)
                parts = conjuncts(term)
                if fact.kind == "supposed":  # that it has a value is supposed too
                    parts += [x for x in conditions(term) if x.op is ops.NE]
                for part in parts:
                    if part not in view.origins or fact.under < view.origins[part].under:
                        view.origins[part] = fact
        return view

    def _forms(self, fact: Held, goal: Term, tied: frozenset[Var]) -> list[Term]:
        """It, and what it says at other indices and counts. `tied` are the indices that matter."""
        if fact.kind == "choice":
            counter, body = opened(fact.term) or (None, fact.term)
            return [fact.term, *(instances(body, counter, goal) if counter else ())]
        fixed, terms = self.fixed(fact), [fact.term]
        for counter in self.counted(fact):
            ranged = from_zero(counter, fact.term)
            same = at(ranged, counter, counter)
            terms += [x for x in instances(ranged, counter, goal) if x != same]
            if any(x.op in _OVER_ALL_COUNTS for x in goal.subterms()):
                terms.append(ops.FORALL(lam(counter, ranged)))
        loose = any(v.sort.is_index for v in fact.term.free - tied)
        return [
            form
            for term in terms
            for form in self.target.for_all(term, fixed)[-1 if loose else 0 :]
        ]


def from_zero(counter: Var, term: Term) -> Term:
    """A line was proved for counts from 0, and says nothing of others."""
    return implies(counter >= Num(0), term)
