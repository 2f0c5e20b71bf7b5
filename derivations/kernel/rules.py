"""Theorems, and the rules that are the only way to make one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NoReturn, final

from ..terms import BOOL, INTEGER, Sort, Term, Var, lam, open_with, ops, unbind
from ..terms.binding import substitute, substitute_sorts
from ..terms.build import choose, forall, iff, implies
from ..terms.frozen import Frozen
from ..terms.nodes import require_closed
from .axioms import AXIOMS
from .forms import negation
from .normalise import normal_form
from .reals import contradictory
from .record import _sealed, recorded_axioms

# A copy, since comparing with a read-only view of a dict hands out the dict.
_AXIOMS = {name: each.statement for name, each in AXIOMS.items()}


class KernelError(ValueError):
    """A rule does not apply."""


@final
class Theorem(Frozen):
    """The conclusion holds for all values and index sets that meet the hypotheses."""

    __slots__ = ("axioms", "conclusion", "hypotheses", "premises", "rule")
    hypotheses: frozenset[Term]
    conclusion: Term
    axioms: frozenset[str]
    rule: str
    premises: tuple[Theorem, ...]

    def _refuse(*_: object, **__: object) -> NoReturn:
        raise TypeError("only the kernel's rules make a theorem, and none can be copied or stored")

    __new__: Any = _refuse
    __reduce_ex__: Any = _refuse
    __init_subclass__: Any = _refuse

    def steps(self, seen: set[Theorem] | None = None) -> Iterator[Theorem]:
        """This theorem and every one that went into it, each once, unless it has been `seen`."""
        seen, stack = set() if seen is None else seen, [self]
        while stack:
            step = stack.pop()
            if step not in seen:
                seen.add(step)
                yield step
                stack.extend(step.premises)

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(str, self.hypotheses)))} ⊢ {self.conclusion}".strip()

    def _repr_latex_(self) -> str:
        hypotheses = r",\; ".join(sorted(hypothesis._latex() for hypothesis in self.hypotheses))
        return rf"$\displaystyle {hypotheses} \;\vdash\; {self.conclusion._latex()}$"


def _conclude(
    rule: str,
    conclusion: Term,
    premises: tuple[Theorem, ...] = (),
    hypotheses: Iterable[Term] | None = None,
    axioms: Iterable[str] = (),
) -> Theorem:
    """Unless told otherwise, the new theorem has all the hypotheses of its premises."""
    if require_closed(conclusion).sort != BOOL:
        raise KernelError(f"{conclusion} is not a statement")
    if hypotheses is None:
        hypotheses = frozenset().union(*(premise.hypotheses for premise in premises))
    theorem = object.__new__(Theorem)
    theorem._set(
        hypotheses=frozenset(hypotheses),
        conclusion=conclusion,
        axioms=frozenset(axioms).union(*(premise.axioms for premise in premises)),
        rule=rule,
        premises=premises,
    )
    return theorem


def genuine(theorem: Theorem) -> Theorem:
    """The theorem itself, unless it is a look-alike."""
    if type(theorem) is not Theorem:
        raise KernelError(f"a {type(theorem).__name__} is not a theorem")
    return theorem


def _predicate_of(universal: Term) -> Term:
    if require_closed(universal).op is not ops.FORALL:
        raise KernelError(f"{universal} does not say 'for all'")
    return universal.args[0]


def axiom(name: str) -> Theorem:
    if type(name) is not str or name not in _AXIOMS:
        raise KernelError(f"there is no axiom called {name}")
    return _conclude("axiom", _AXIOMS[name], axioms=[name])


def recorded(name: str, statement: Term) -> Theorem | None:
    """⊢ A, with the axioms of its proof, if the record says that this kernel has proved A."""
    axioms = recorded_axioms(name, require_closed(statement)) if type(name) is str else None
    return None if axioms is None else _conclude("recorded", statement, axioms=axioms)


def record_of(theorems: Mapping[str, Theorem]) -> str:
    """The text of a record. It takes only what was proved outright, and not from a record."""
    theorems, seen = dict(theorems), set[Theorem]()
    for name, theorem in theorems.items():
        if type(name) is not str or name.split() != [name]:
            raise KernelError(f"the name {name!r} is not one word")
        if genuine(theorem).hypotheses:
            raise KernelError(f"{name} has hypotheses")
        if any(step.rule == "recorded" for step in theorem.steps(seen)):
            raise KernelError(f"{name} was not proved afresh")
    return _sealed({name: (each.conclusion, each.axioms) for name, each in theorems.items()})


def assume(statement: Term) -> Theorem:
    """A ⊢ A."""
    return _conclude("assume", statement, hypotheses=[require_closed(statement)])


def discharge(statement: Term, theorem: Theorem) -> Theorem:
    """From Γ, A ⊢ B to Γ ⊢ A → B."""
    conclusion = implies(require_closed(statement), genuine(theorem).conclusion)
    return _conclude("discharge", conclusion, (theorem,), theorem.hypotheses - {statement})


def generalise(variable: Var, theorem: Theorem) -> Theorem:
    """From A(x) to ∀x A(x), where no hypothesis mentions x."""
    conclusion = forall(require_closed(variable), genuine(theorem).conclusion)
    for hypothesis in theorem.hypotheses:
        if variable in hypothesis.free:
            raise KernelError(f"{variable} is not arbitrary: it is assumed that {hypothesis}")
    return _conclude("generalise", conclusion, (theorem,))


def instantiate(
    theorem: Theorem, values: Mapping[Var, Term], sorts: Mapping[Sort, Sort] | None = None
) -> Theorem:
    """Replace index sets and then free variables, in hypotheses and conclusion alike."""
    values, sorts = dict(values), dict(sorts or {})
    if any(type(sort) is not Sort for pair in sorts.items() for sort in pair):
        raise KernelError("only a sort can replace a sort")
    conclusion, *hypotheses = (
        substitute(substitute_sorts(statement, sorts), values)
        for statement in (genuine(theorem).conclusion, *theorem.hypotheses)
    )
    return _conclude("instantiate", conclusion, (theorem,), hypotheses)


def specialise(universal: Term, value: Term) -> Theorem:
    """⊢ ∀x A(x) → A(value)."""
    instance = open_with(_predicate_of(universal), require_closed(value))
    return _conclude("specialise", implies(universal, instance))


def counterexample_to(universal: Term) -> Term:
    """A value at which ∀x A(x) fails, if there is any."""
    variable, body = unbind(_predicate_of(universal))
    return choose(variable, ~body)


def choice(universal: Term) -> Theorem:
    """⊢ A(c) → ∀x A(x), where c is `counterexample_to` the universal statement."""
    instance = open_with(_predicate_of(universal), counterexample_to(universal))
    return _conclude("choice", implies(instance, universal))


def congruence(function: Term, left: Term, right: Term) -> Theorem:
    """⊢ x = y → f(x) = f(y), with ↔ between statements."""
    values = [open_with(require_closed(function), require_closed(x)) for x in (left, right)]
    same = iff(*values) if values[0].sort == BOOL else ops.EQ(*values)
    return _conclude("congruence", implies(ops.EQ(left, right), same))


def induction(variable: Var, start: Term, statement: Term) -> Theorem:
    """⊢ A(m) ∧ ∀k (k ≥ m ∧ A(k) → A(k+1)) → ∀k (k ≥ m → A(k))."""
    if {require_closed(variable).sort, require_closed(start).sort} != {INTEGER}:
        raise KernelError("induction runs over the integers")
    if variable in start.free:
        raise KernelError(f"the start of an induction on {variable} cannot depend on it")
    holds, later = lam(variable, require_closed(statement)), variable >= start
    step = forall(variable, implies(ops.AND(later, statement), open_with(holds, variable + 1)))
    always = forall(variable, implies(later, statement))
    return _conclude("induction", implies(ops.AND(open_with(holds, start), step), always))


def arithmetic(goal: Term, facts: Iterable[Theorem] = ()) -> Theorem:
    """Whatever follows from the facts by definitions, algebra, logic and real arithmetic."""
    premises = tuple(map(genuine, facts))
    known = [normal_form(premise.conclusion) for premise in premises]
    if not contradictory([*known, negation(normal_form(require_closed(goal)))]):
        raise KernelError(f"arithmetic does not give {goal}")
    return _conclude("arithmetic", goal, premises)
