"""A result whose proof an author wrote: the prover finds each line, and the kernel joins them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

from .. import kernel, library
from ..evidence import refute
from ..kernel import KernelError, Theorem, TooLarge
from ..library import Result
from ..tactics import Budget, Instance, Lemma, OutOfBudget, ProofError
from ..tactics.automatic import MODERATE, QUICK, THOROUGH, Prover
from ..tactics.checking import LINE_EFFORT, LINE_STEPS
from ..tactics.facts import Fact, ancestors, known
from ..tactics.matching import Bindings
from ..tactics.prover import AT_SIGHT, Toolbox, prove
from ..tactics.script import Calc, Pick, ScriptLine, lines_of
from ..terms import (
    Statement,
    Term,
    Var,
    conditions,
    substitute,
)
from ..terms.build import conjuncts

_FAILURES = (OutOfBudget, TooLarge, KernelError)


class _Exactly(Statement):
    """A proof of it may assume its hypotheses, and not that they are defined."""

    @property
    def assumptions(self) -> tuple[Term, ...]:
        return tuple(dict.fromkeys(x for part in self.hypotheses for x in conjuncts(part)))


@dataclass(eq=False, kw_only=True, repr=False)
class WrittenResult(Result):
    place: str
    stated: Statement
    fault: str = ""  # why it could not be read
    places: dict[ScriptLine, str] = field(default_factory=dict)
    closing: ScriptLine | None = None  # the claim, with what is cited after the last line
    symmetric: bool = False  # the proof appeals to symmetry
    unused: list[str] = field(default_factory=list)  # known once it is proved

    @cached_property
    def statement(self) -> Statement:
        return self.stated

    @property
    def meaning(self) -> str:
        return ""

    @cached_property
    def cites(self) -> list[Result]:
        named = (x for line in self.places for x in line.reasons if isinstance(x, Result))
        return list(dict.fromkeys(named))

    @property
    def lines(self) -> list[Statement]:
        given, ranges = self.stated.given, self.stated.ranges
        return [Statement(x.claim, given + under, ranges) for x, under in lines_of(self.steps)]

    @cached_property
    def _needed(self) -> list[Term]:
        """An author may rely on the sign of the rewards without naming R_max."""
        return [part for whole in self.stated.hypotheses for part in conjuncts(whole)]

    @cached_property
    def proof(self) -> Theorem:
        if self.fault:
            raise ProofError(self.claim, self.fault)
        for cited in self.cites:
            _ = cited.theorem
        with kernel.own_workspace():
            theorem = _Joiner(self, self._needed).theorem()
        if theorem.conclusion != self._goal or not theorem.hypotheses <= {*self._needed}:
            raise ProofError(self.claim, f"{self.place}: the proof is of another statement")
        return theorem


class _Joiner:
    """Each line is proved from the hypotheses and the lines before it, and then freed of those."""

    def __init__(self, result: WrittenResult, hypotheses: Sequence[Term]) -> None:
        self.result, self.hypotheses = result, tuple(hypotheses)
        self.shown: dict[Term, Theorem] = {}
        self.names: dict[Var, Term] = {}
        self.routine = [x for x in result.topic.lemmas if x.routine and x.serial < result.serial]

    def theorem(self) -> Theorem:
        result = self.result
        for step in result.steps:
            if isinstance(step, Pick):
                self.names[step.variable] = substitute(step.conclusion.args[1], self.names)
            elif isinstance(step, Calc) and step.lines != (result.closing,):
                for line in step.lines:
                    self.line(line)
                whole = substitute(step.conclusion, self.names)
                if step.lines[1:] and (found := self.cited(whole, self.routine, ())):
                    self.keep(found)
        if result.symmetric:
            self.exchange()
        claim = result.statement.claim
        cited = [
            x for x in (result.closing.reasons if result.closing else ()) if isinstance(x, Lemma)
        ]
        found = self.cited(claim, self.routine, cited)
        if found is None:
            raise ProofError(
                claim,
                f"{result.place}: every step is proved, but together they do not give {claim}: "
                "add the step that is missing",
            )
        self.note_unused(cited, found, result.place)
        parts = [self.freed(found.theorem)]
        parts += [self.defined(part, result.place) for part in conditions(claim)]
        return kernel.arithmetic(result.statement.goal, parts)

    @property
    def assumed(self) -> tuple[Term, ...]:
        return (*self.hypotheses, *self.shown)

    def cited(self, goal: Term, lemmas: Sequence[Lemma], cited: Sequence[Lemma]) -> Fact | None:
        facts = [known(kernel.assume(part)) for part in self.assumed]
        tools = Toolbox(lemmas, [Instance(lemma, Bindings()) for lemma in cited])
        with suppress(*_FAILURES):
            found = prove(goal, facts, tools, AT_SIGHT, Budget(LINE_STEPS))
            found = found or prove(goal, facts, tools, LINE_EFFORT, Budget(LINE_STEPS))
            if found is not None and found.theorem:
                return found
        return None

    def searched(self, goal: Term) -> Fact | None:
        statement = _Exactly(goal, self.assumed)

        def plausible(part: Statement) -> bool:
            return refute(part, 0, "quick", simplify=False).counterexample is None

        prover = Prover(statement, library.lemmas_for(statement), plausible)
        for effort in (QUICK, MODERATE, THOROUGH):
            with suppress(*_FAILURES):
                if (found := prover.attempt(effort, Budget(LINE_STEPS))) and found[0].theorem:
                    return Fact(goal, parents=(found[0],))
        return None

    def defined(self, condition: Term, place: str) -> Theorem:
        found = self.cited(condition, self.routine, ()) or self.searched(condition)
        if found is None:
            raise ProofError(condition, f"{place}: it is defined only if {condition}")
        return self.freed(found.theorem)

    def line(self, line: ScriptLine) -> None:
        goal, place = substitute(line.claim, self.names), self.result.places[line]
        cited = [reason for reason in line.reasons if isinstance(reason, Lemma)]
        whole = Statement(goal, self.result.stated.given, self.result.stated.ranges)
        if example := refute(whole, 0, "quick").counterexample:
            raise ProofError(goal, f"{place}: the step {line.claim} is false at {example}")
        found = self.cited(goal, self.routine, cited)
        if found is None and cited:
            found = self.cited(goal, library.lemmas_for(whole), cited)
        if (found := found or self.searched(goal)) is None:
            reasons = " and ".join(lemma.name for lemma in cited) or "the library"
            raise ProofError(
                goal,
                f"{place}: no proof was found of {line.claim} from the hypotheses, the steps "
                f"before it and {reasons}: take a smaller step, or cite a result with \\ref",
            )
        for condition in conditions(goal):
            self.defined(condition, place)
        self.note_unused(cited, found, place)
        self.keep(found)

    def note_unused(self, cited: Sequence[Lemma], found: Fact, place: str) -> None:
        used = {fact.instance.lemma for fact in ancestors([found]) if fact.instance}
        self.result.unused += [
            f"{place}: the step is proved without {x.name}, which it cites"
            for x in cited
            if x not in used
        ]

    def freed(self, theorem: Theorem) -> Theorem:
        for line in sorted(theorem.hypotheses - {*self.hypotheses}, key=str):
            reasons = [kernel.discharge(line, theorem), self.shown[line]]
            theorem = kernel.arithmetic(theorem.conclusion, reasons)
        return theorem

    def keep(self, found: Fact) -> None:
        """A state or an action of which nothing is supposed is any."""
        theorem = self.freed(found.theorem)
        fixed = self.result.statement.free
        for variable in sorted(theorem.conclusion.free - fixed, key=str):
            if variable.sort.is_index:
                theorem = kernel.generalise(variable, theorem)
        for part in conjuncts(theorem.conclusion):
            self.shown[part] = kernel.arithmetic(part, [theorem])

    def exchange(self) -> None:
        """Each line again with two letters exchanged, where the hypotheses allow that."""
        letters, lines = sorted(self.result.claim.free, key=str), list(self.shown.values())
        for first, second in combinations(letters, 2):
            for theorem in lines if first.sort == second.sort else ():
                other = kernel.instantiate(theorem, {first: second, second: first})
                if other.hypotheses <= {*self.hypotheses}:
                    self.shown.setdefault(other.conclusion, other)
