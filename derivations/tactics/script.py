"""A proof as it stands on the blackboard: plain data, which `checking` hands to the kernel.

    calc(norm(T(Q) - T(Q_prime)))
    .eq(gamma * norm(P @ (max_a(Q) - max_a(Q_prime))), by="the reward cancels")
    .le(gamma * norm(max_a(Q) - max_a(Q_prime)), by=stochastic_nonexpansive)

A reason is a lemma, a lemma at given values, an earlier step, or a remark for the reader.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..terms import INTEGER, Op, Term, Var, as_term, ops, substitute
from ..terms.build import all_of, eq, forall, implies
from ..terms.nodes import level
from .lemmas import Instance, Lemma
from .naming import named_by


@dataclass(frozen=True, eq=False)
class ScriptLine:
    claim: Term
    reasons: tuple[Reason, ...]


@dataclass(frozen=True, eq=False)
class Calc:
    """A chain of relations, or one statement of any kind."""

    lines: tuple[ScriptLine, ...]
    start: Term | None = None

    def _then(self, relation: Op, value: object, by: Reasons) -> Calc:
        last = self.lines[-1].claim.args[1] if self.lines else self.start
        return replace(
            self, lines=(*self.lines, ScriptLine(relation(*level(last, value)), _listed(by)))
        )

    def eq(self, value: object, by: Reasons = ()) -> Calc:
        return self._then(ops.EQ, value, by)

    def le(self, value: object, by: Reasons = ()) -> Calc:
        return self._then(ops.LE, value, by)

    def lt(self, value: object, by: Reasons = ()) -> Calc:
        return self._then(ops.LT, value, by)

    def ge(self, value: object, by: Reasons = ()) -> Calc:
        return self._then(ops.GE, value, by)

    def gt(self, value: object, by: Reasons = ()) -> Calc:
        return self._then(ops.GT, value, by)

    @property
    def conclusion(self) -> Term:
        first, last = self.lines[0].claim, self.lines[-1].claim
        if len(self.lines) == 1:
            return first
        used = {line.claim.op for line in self.lines}
        strongest = next(op for op in (ops.LT, ops.GT, ops.LE, ops.GE, ops.EQ) if op in used)
        return strongest(first.args[0], last.args[1])


@dataclass(frozen=True, eq=False)
class Pick:
    """A name for something that has the property, which must exist."""

    variable: Var
    conclusion: Term
    reasons: tuple[Reason, ...]

    @property
    def is_definition(self) -> bool:
        return named_by(self.conclusion) == self.variable


@dataclass(frozen=True, eq=False)
class Suppose:
    """Steps about arbitrary values of some variables, under some further assumptions."""

    fixed: tuple[Var, ...]
    assumed: tuple[Term, ...]
    steps: tuple[Step, ...]

    @property
    def shown(self) -> Term:
        return next(step for step in reversed(self.steps) if not isinstance(step, str)).conclusion

    @property
    def conclusion(self) -> Term:
        statement = implies(all_of(*self.assumed), self.shown) if self.assumed else self.shown
        for variable in reversed(self.fixed):
            statement = forall(variable, statement)
        return statement


@dataclass(frozen=True, eq=False)
class Induction:
    """The steps take the statement from the variable to its successor."""

    variable: Var
    start: Term
    statement: Term
    base_reasons: tuple[Reason, ...]
    steps: tuple[Step, ...]

    @property
    def base(self) -> ScriptLine:
        return ScriptLine(
            substitute(self.statement, {self.variable: self.start}), self.base_reasons
        )

    @property
    def assumed(self) -> tuple[Term, Term]:
        return self.variable >= self.start, self.statement

    @property
    def successor(self) -> Term:
        return substitute(self.statement, {self.variable: self.variable + 1})

    @property
    def conclusion(self) -> Term:
        return forall(self.variable, implies(*self.assumed))


Claiming = Calc | Pick | Suppose | Induction
Step = Claiming | str  # a string is prose for the reader, with any formulas between $ signs
Proof = Iterator[Step]
Reason = Lemma | Instance | Claiming | str
Reasons = Reason | Sequence[Reason]


def _listed(by: Reasons) -> tuple[Reason, ...]:
    return (by,) if isinstance(by, str) or not isinstance(by, Sequence) else tuple(by)


def calc(start: object) -> Calc:
    return Calc((), as_term(start))


def have(claim: Term, by: Reasons = ()) -> Calc:
    return Calc((ScriptLine(claim, _listed(by)),))


def following(claim: Term, by: Reasons) -> list[Step]:
    """The steps among the reasons, and then the claim."""
    return [*(each for each in _listed(by) if isinstance(each, Claiming)), have(claim, by)]


def let(variable: Var, value: Term) -> Pick:
    return Pick(variable, eq(variable, value), ())


def pick(variable: Var, such_that: Term, by: Reasons = ()) -> Pick:
    return Pick(variable, such_that, _listed(by))


def suppose(assumed: Sequence[Term], *steps: Step, fixing: Sequence[Var] = ()) -> Suppose:
    return Suppose(tuple(fixing), tuple(assumed), steps)


def for_any(variables: Sequence[Var], *steps: Step) -> Suppose:
    """The last step, for all values of the variables."""
    return suppose([], *steps, fixing=variables)


def induct(
    variable: Var,
    statement: Term,
    *steps: Step,
    start: object = 0,
    base: Reasons = (),
    by: Reasons = (),
) -> Induction:
    """With `by`, the last step is the statement for the successor, for those reasons."""
    assert variable.sort == INTEGER
    if _listed(by):
        steps += (have(substitute(statement, {variable: variable + 1}), by),)
    return Induction(variable, as_term(start), statement, _listed(base), steps)


def lines_of(
    steps: Sequence[Step], under: tuple[Term, ...] = ()
) -> Iterator[tuple[ScriptLine, tuple[Term, ...]]]:
    """Every line, with what it may assume beyond the hypotheses of the result."""
    for step in steps:
        match step:
            case Calc():
                yield from ((line, under) for line in step.lines)
            case Pick():
                under += (step.conclusion,)
            case Suppose():
                yield from lines_of(step.steps, under + step.assumed)
            case Induction():
                yield step.base, under
                yield from lines_of(step.steps, under + step.assumed)


def reasons_of(steps: Sequence[Step]) -> Iterator[Reason]:
    for step in steps:
        match step:
            case Calc():
                yield from (reason for line in step.lines for reason in line.reasons)
            case Pick():
                yield from step.reasons
            case Suppose():
                yield from reasons_of(step.steps)
            case Induction():
                yield from (*step.base_reasons, *reasons_of(step.steps))
