"""Choosing, from the many facts gathered, a few that give the goal by arithmetic.

z3 is complete for polynomial problems only when they are small. So where it gives up, the facts are
judged with the few quantities that make them non-linear, such as γ, fixed at numbers. That finds
facts which work for those numbers; the polynomial solver confirms them or supplies new numbers.
"""

import math
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Any
from weakref import WeakKeyDictionary

import z3

from ..kernel import normal_form
from ..kernel.forms import Form, Monomial, Number, negation
from ..kernel.normalise import TRUE
from ..kernel.reals import RealProblem, numeral, script_for, solver_for
from ..terms import Term
from .budget import Budget
from .facts import Fact, ancestors
from .lemmas import Instance

DIRECT_STEPS = 30_000
LINEAR_STEPS = 2_000_000
POLYNOMIAL_STEPS = 60_000
PRUNING_STEPS = 10_000
MOST_REFINEMENTS = 30
MOST_PRUNINGS = 12
SOLVER_CALL = 10  # what one costs of the budget
_TRANSPARENT = ("and", "not", "nonpositive", "zero", "polynomial", "larger", "reciprocal")

Values = dict[Form, Fraction]
Answer = tuple[Any, set[int]]  # z3's answer and, if it is "unsat", the facts that it used
_SWITCHES: WeakKeyDictionary[Any, list[Any]] = WeakKeyDictionary()  # for each of z3's contexts


class _Problem(RealProblem):
    """Each product of atoms has a name, so that it can be treated as an unknown of its own."""

    def __init__(self) -> None:
        super().__init__()
        self.products: dict[Monomial, tuple[str, str]] = {}

    def product(self, monomial: Monomial, coefficient: Number) -> str:
        if sum(power for _, power in monomial) < 2:
            return super().product(monomial, coefficient)
        if monomial not in self.products:
            written = super().product(monomial, 1)
            self.products[monomial] = f"m{len(self.products)}", written
        return f"(* {numeral(coefficient)} {self.products[monomial][0]})"

    def declarations(self, fixed: Values, opaque: bool) -> list[str]:
        lines = [
            f"(define-fun {name} () Real {numeral(fixed[atom])})"
            if atom in fixed
            else f"(declare-const {name} {'Real' if name[0] == 'x' else 'Bool'})"
            for atom, name in self.unknowns.items()
        ]
        return lines + [
            f"(declare-const {name} Real)" if opaque else f"(define-fun {name} () Real {written})"
            for name, written in self.products.values()
        ]

    def parameters(self) -> list[Form]:
        """Few atoms which, once fixed, leave every formula linear."""
        products = [dict(monomial) for monomial in self.products]
        chosen = {atom for p in products for atom, power in p.items() if power > 1}
        for atom in self.meanings:
            if atom.head == "reciprocal":
                chosen |= {atom, *atom.parts[0].children()}
        while products := [p for p in products if len(p.keys() - chosen) > 1]:
            counts = Counter(atom for p in products for atom in p.keys() - chosen)
            chosen.add(max(counts, key=lambda a: (counts[a], a.head == "variable", a.digest)))
        return [atom for atom in self.unknowns if atom in chosen]


class Selector:
    def __init__(self, goal: Term) -> None:
        self._problem = _Problem()
        self._facts: list[Fact] = []
        self._texts: list[str] = []
        self._forms = {TRUE}
        self._denial = negation(normal_form(goal))
        self._denial_text = self._problem.formula(self._denial)
        self._unbounded = _linear_atoms(self._denial)  # and that no fact speaks of
        # The facts kept, and the numbers that defeat them, carry over from round to round.
        self._kept: set[int] = set()
        self._model: Values | None = None

    def __len__(self) -> int:
        return len(self._facts)

    def add(self, fact: Fact) -> None:
        form = normal_form(fact.formula)
        if form not in self._forms:
            self._forms.add(form)
            self._texts.append(self._problem.formula(form))
            self._facts.append(fact)
            self._unbounded -= _atoms(form) if self._unbounded else set()

    @property
    def hopeless(self) -> bool:
        """Whether only facts that contradict each other could give the goal. To see so here is
        much quicker than to ask z3."""
        return bool(self._unbounded)

    def select(self, budget: Budget) -> list[Fact] | None:
        budget.spend(SOLVER_CALL)
        refining = self._model is not None
        answer, core = self._refine(budget) if refining else self._core(DIRECT_STEPS)
        if answer == z3.unknown:
            answer, core = self._core(LINEAR_STEPS, opaque=True)
            if answer != z3.unsat:
                answer, core = self._core(DIRECT_STEPS) if refining else self._refine(budget)
        return [self._facts[number] for number in sorted(core)] if answer == z3.unsat else None

    def pruned(self, facts: list[Fact]) -> list[Fact]:
        """The facts, less those from any named lemma that the goal turns out not to need."""
        sources = {fact: _named_sources(fact) for fact in facts}
        named = list(dict.fromkeys(source for each in sources.values() for source in each))
        needed = _linear_atoms(self._denial)
        atoms = {fact: _atoms(normal_form(fact.formula)) for fact in facts}
        for source in named[:MOST_PRUNINGS]:
            rest = [fact for fact in facts if source not in sources[fact]]
            promising = len(rest) < len(facts) and not needed.difference(*(atoms[f] for f in rest))
            if promising and self._polynomial(rest, PRUNING_STEPS)[0] == z3.unsat:
                facts = rest
        return facts

    def _core(self, steps: int, fixed: Values | None = None, opaque: bool = False) -> Answer:
        """Which facts contradict the denial, with some atoms fixed or all products opaque."""
        linear = opaque or fixed is not None
        if not linear and not self._problem.suits("smt"):
            return z3.unknown, set()
        lines = self._problem.declarations(fixed or {}, opaque)
        for atom, meaning in self._problem.meanings.items():
            if not (linear and atom.head == "reciprocal"):
                lines.append(f"(assert {meaning})")
        lines.append(f"(assert {self._denial_text})")
        for number, text in enumerate(self._texts):
            lines.append(f"(declare-const f{number} Bool) (assert (=> f{number} {text}))")
        solver = solver_for("\n".join(lines), "smt", steps)
        named = _switches(solver, len(self))
        # `Solver.check` spends longer checking the types of its arguments than z3 does solving.
        switches = (z3.Ast * len(self))(*named)
        code = z3.Z3_solver_check_assumptions(solver.ctx.ref(), solver.solver, len(self), switches)
        answer = z3.CheckSatResult(code)
        used = solver.unsat_core() if answer == z3.unsat else ()
        return answer, {int(switch.decl().name()[1:]) for switch in used}

    def _refine(self, budget: Budget) -> Answer:
        parameters = self._problem.parameters()
        for _ in range(MOST_REFINEMENTS):
            budget.spend(2 * SOLVER_CALL)
            if self._model is None:
                kept = [self._facts[number] for number in sorted(self._kept)]
                answer, self._model = self._polynomial(kept, POLYNOMIAL_STEPS)
                if answer == z3.unsat:
                    return answer, self._kept
            if self._model is None:
                break
            answer, more = self._core(LINEAR_STEPS, {p: _value(p, self._model) for p in parameters})
            if answer == z3.sat:
                return answer, set()
            if more <= self._kept:
                break
            self._kept, self._model = self._kept | more, None
        self._kept, self._model = set(), None
        return z3.unknown, set()

    def _polynomial(self, facts: Iterable[Fact], steps: int) -> tuple[Any, Values | None]:
        problem, script = script_for([*(normal_form(fact.formula) for fact in facts), self._denial])
        for tactic in filter(problem.suits, ("qfnra-nlsat", "smt")):
            solver = solver_for(script, tactic, steps)
            if (answer := solver.check()) != z3.unknown:
                break
        if answer != z3.sat:
            return answer, None
        model = solver.model()
        found = {declaration.name(): _rational(model[declaration]) for declaration in model}
        values = ((atom, found.get(name)) for atom, name in problem.unknowns.items())
        return answer, {atom: value for atom, value in values if value is not None}


def _atoms(node: Form) -> set[Form]:
    """The unknowns of a formula, as z3 is told it."""
    if node.head not in _TRANSPARENT:
        return {node}
    return set[Form]().union(*map(_atoms, node.children()))


def _linear_atoms(denial: Form) -> set[Form]:
    """Those of a comparison that can be chosen so as to make it come out either way."""
    comparison = denial.parts[0] if denial.head == "not" else denial
    if comparison.head not in ("nonpositive", "zero"):
        return set()
    factors = {factor for side in comparison.parts for term, _ in side.parts for factor in term}
    plain = {(atom, 1) for atom, _ in factors if atom.head not in (*_TRANSPARENT, "delta")}
    return {atom for atom, _ in plain}.difference(*(_atoms(atom) for atom, _ in factors - plain))


def _switches(solver: Any, count: int) -> list[Any]:
    """A truth value for each fact, to learn which ones z3 used.

    They are bare pointers, which last as long as their context. A search is freed only by the
    garbage collector, so one that held z3's objects would keep many large contexts alive.
    """
    context, made = solver.ctx.ref(), _SWITCHES.setdefault(solver.ctx, [])
    for number in range(len(made), count):
        switch = z3.Bool(f"f{number}", solver.ctx)
        z3.Z3_inc_ref(context, switch.as_ast())
        made.append(switch.as_ast())
    return made[:count]


def _named_sources(fact: Fact) -> list[Instance]:
    instances = (each.instance for each in ancestors([fact]) if each.instance is not None)
    return [instance for instance in instances if not instance.lemma.routine]


def _rational(value: Any) -> Fraction | None:
    near = value.approx(30) if z3.is_algebraic_value(value) else value
    return near.as_fraction() if z3.is_rational_value(near) else None


def _value(atom: Form, model: Values) -> Fraction:
    """Where the model has none, one that agrees with what the atom means."""
    if atom in model:
        return model[atom]
    if atom.head == "reciprocal":
        return 1 / Fraction(_total(atom.parts[0], model) or 1)
    if atom.head == "larger":
        return max(_total(side, model) for side in atom.parts)
    return Fraction(1) if atom.head == "delta" else Fraction(1, 2)


def _total(polynomial: Form, model: Values) -> Fraction:
    terms = polynomial.parts
    return Fraction(sum(c * math.prod(_value(a, model) ** p for a, p in m) for m, c in terms))
