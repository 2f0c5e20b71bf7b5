"""Checking a written proof, line by line, each line from the reasons that it gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from .. import kernel
from ..kernel import KernelError, Theorem, TooLarge
from ..terms import Term, Var, ops, unbind
from ..terms.build import all_of, conjuncts, exists, forall
from .budget import Budget, OutOfBudget
from .facts import Fact, for_all, known, specialised
from .lemmas import Instance, Lemma
from .matching import Bindings
from .prover import AT_SIGHT, Effort, Toolbox, prove
from .script import Calc, Claiming, Induction, Pick, Reason, Step, Suppose
from .views import as_universal, is_predicate

LINE_EFFORT = Effort(rounds=4, facts=300)
LINE_STEPS = 20_000


class ProofError(Exception):
    """A line does not follow from its reasons."""

    def __init__(self, claim: Term, message: str) -> None:
        super().__init__(message)
        self.claim = claim


@dataclass(frozen=True)
class _Scope:
    routine: Sequence[Lemma]
    standing: tuple[Fact, ...]  # usable without being cited
    shown: dict[Claiming, Theorem] = field(default_factory=dict)

    def assuming(self, *statements: Term) -> _Scope:
        more = tuple(known(kernel.assume(statement)) for statement in statements)
        return replace(self, standing=self.standing + more, shown=dict(self.shown))

    def about_any(self, variables: Sequence[Var]) -> _Scope:
        """Without what was assumed of other things that had these names."""

        def silent(theorem: Theorem) -> bool:
            return all(h.free.isdisjoint(variables) for h in theorem.hypotheses)

        shown = {step: theorem for step, theorem in self.shown.items() if silent(theorem)}
        return _Scope(self.routine, tuple(f for f in self.standing if silent(f.theorem)), shown)


def check_proof(
    goal: Term, hypotheses: Sequence[Term], steps: Sequence[Step], routine: Sequence[Lemma]
) -> Theorem:
    """The theorem that the hypotheses give the goal. Raises `ProofError` at the first bad line."""
    with kernel.own_workspace():
        return _conclude(goal, steps, _Scope(routine, ()).assuming(*hypotheses))


def _conclude(goal: Term, steps: Sequence[Step], scope: _Scope) -> Theorem:
    picked: list[tuple[Pick, Theorem]] = []
    for step in steps:
        if isinstance(step, Pick):
            picked.append((step, _existence(step, scope)))
            scope = scope.assuming(step.conclusion)
            scope.shown[step] = kernel.assume(step.conclusion)
        elif not isinstance(step, str):
            scope.shown[step] = _step(step, scope)
    theorem = _from_steps(goal, scope)
    for step, existence in reversed(picked):
        theorem = _without(step, existence, theorem)
    return theorem


def _from_steps(goal: Term, scope: _Scope) -> Theorem:
    """The goal is mostly what the last step says, or a few steps together."""
    parts = []
    for part in conjuncts(goal):
        wanted = kernel.normal_form(part)
        same = [t for t in scope.shown.values() if kernel.normal_form(t.conclusion) is wanted]
        parts.append(same[0] if same else _line(part, _last_reasons(scope), scope))
    return kernel.arithmetic(goal, parts)


def _last_reasons(scope: _Scope) -> list[Reason]:
    """Every step, and what the last one cited: that a series converges comes with its value."""
    steps = list(scope.shown)
    last = steps[-1].lines[-1].reasons if steps and isinstance(steps[-1], Calc) else ()
    return [*steps, *(reason for reason in last if isinstance(reason, Instance))]


def _step(step: Calc | Suppose | Induction, scope: _Scope) -> Theorem:
    match step:
        case Calc():
            links = [_line(line.claim, line.reasons, scope) for line in step.lines]
            return (
                links[0]
                if len(links) == 1
                else _chained(step.conclusion, [*map(known, links)]).theorem
            )
        case Suppose():
            return _supposing(step.fixed, step.assumed, step.shown, step.steps, scope)
    base = _line(step.base.claim, step.base.reasons, scope)
    onwards = _supposing([step.variable], step.assumed, step.successor, step.steps, scope)
    principle = kernel.induction(step.variable, step.start, step.statement)
    return kernel.arithmetic(step.conclusion, [base, onwards, principle])


def _chained(conclusion: Term, links: list[Fact]) -> Fact:
    """Transitivity, entry by entry."""
    universal = as_universal(conclusion)
    if universal is None:
        return Fact(conclusion, parents=tuple(links))
    around = [part for link in links for part in (link.formula, *link.theorem.hypotheses)]
    index, entry = unbind(universal.args[0], around)
    return for_all(index, _chained(entry, [specialised(link, index) for link in links])).giving(
        conclusion
    )


def _supposing(
    fixed: Sequence[Var], assumed: Sequence[Term], goal: Term, steps: Sequence[Step], scope: _Scope
) -> Theorem:
    together = [all_of(*assumed)] if assumed else []
    theorem = _conclude(goal, steps, scope.about_any(fixed).assuming(*together))
    for premise in together:
        theorem = kernel.discharge(premise, theorem)
    for variable in reversed(fixed):
        theorem = kernel.generalise(variable, theorem)
    return theorem


def _existence(step: Pick, scope: _Scope) -> Theorem:
    """That the property holds of some term: the defining one, or one chosen for it."""
    if step.is_definition:
        value = step.conclusion.args[1]
        return kernel.arithmetic(ops.EQ(value, value))
    some = _line(exists(step.variable, step.conclusion), step.reasons, scope)
    chosen = kernel.choice(forall(step.variable, ~step.conclusion))
    return kernel.arithmetic(chosen.conclusion.args[0].args[0], [some, chosen])


def _without(step: Pick, existence: Theorem, theorem: Theorem) -> Theorem:
    """Put the term in place of its name, which is then no longer assumed to have the property."""
    conditional = kernel.discharge(step.conclusion, theorem)
    if any(step.variable in part.free for part in (theorem.conclusion, *conditional.hypotheses)):
        raise ProofError(
            step.conclusion, f"the name {step.variable} is taken, or is used after its proof"
        )
    none = forall(step.variable, ~step.conclusion)
    value = step.conclusion.args[1] if step.is_definition else kernel.counterexample_to(none)
    instance = kernel.instantiate(conditional, {step.variable: value})
    return kernel.arithmetic(theorem.conclusion, [instance, existence])


def _line(claim: Term, reasons: Sequence[Reason], scope: _Scope) -> Theorem:
    facts, cited = list(scope.standing), []
    for reason in reasons:
        if isinstance(reason, Lemma | Instance):
            cited.append(Instance(reason, Bindings()) if isinstance(reason, Lemma) else reason)
        elif not isinstance(reason, str):
            if reason not in scope.shown:
                raise ProofError(
                    claim, f"{claim} cites {reason.conclusion}, which is not shown before it"
                )
            facts.append(known(scope.shown[reason]))
    return _searched(claim, facts, Toolbox(scope.routine, cited))


def _searched(claim: Term, facts: list[Fact], tools: Toolbox) -> Theorem:
    try:
        attempt = partial(prove, claim, facts, tools, budget=Budget(LINE_STEPS))
        found = (is_predicate(claim) and attempt(effort=AT_SIGHT)) or attempt(effort=LINE_EFFORT)
        if found is not None:
            return found.theorem
    except (OutOfBudget, TooLarge, KernelError) as error:
        raise ProofError(claim, f"{claim} is too hard for one line: take smaller steps") from error
    raise ProofError(claim, _what_was_needed(claim, facts, tools))


def _what_was_needed(claim: Term, facts: list[Fact], tools: Toolbox) -> str:
    names = ", ".join(instance.lemma.name for instance in tools.cited)
    message = f"{claim} does not follow from {names or 'algebra'} and what is assumed"
    for instance in tools.cited:
        premises, conclusion = instance.parts
        message += f"\n  {instance.lemma.name} gives {conclusion}"
        if premises:
            message += f", and needs {', '.join(map(str, premises))}"
    return message
