"""Real arithmetic, decided by z3. Every atom of a normal form is an unknown real or truth value."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import z3

from .forms import Form, Monomial, Number, negation, require_short
from .limits import MAX_SCRIPT, TooLarge, within_limits

# Strategies with budgets of steps. Steps make the answer reproducible; the clock backs them up.
ATTEMPTS: tuple[tuple[str, int, dict[str, object]], ...] = (
    ("smt", 20_000, {}),
    ("qfnra-nlsat", 100_000, {}),
    ("smt", 200_000, {"random_seed": 1}),
    ("qfnra-nlsat", 300_000, {"seed": 1, "shuffle_vars": True}),
)
BACKSTOP_MS = 3000
HIGHEST_SMT_DEGREE = 12


def numeral(value: Number) -> str:
    require_short(value)
    size = f"{abs(value.numerator)}.0"
    size = size if value.denominator == 1 else f"(/ {size} {value.denominator}.0)"
    return size if value >= 0 else f"(- {size})"


def _ordered(forms: Iterable[Form]) -> list[Form]:
    return sorted(forms, key=lambda node: node.digest)


class RealProblem:
    """Formulas in SMT-LIB. Names are made up here, so no text from a term reaches z3."""

    def __init__(self) -> None:
        self.unknowns: dict[Form, str] = {}  # "x…" is a real, "p…" a truth value
        self.degree = 0
        self.meanings: dict[Form, str] = {}  # what is known of a maximum, reciprocal or delta

    def formula(self, node: Form) -> str:
        match node.head:
            case "and":
                parts = " ".join(map(self.formula, _ordered(node.parts)))
                if len(parts) > MAX_SCRIPT:  # each ↔ writes both of its sides twice
                    raise TooLarge("a formula is too long to write out")
                return f"(and true {parts})"
            case "not":
                return f"(not {self.formula(node.parts[0])})"
            case "nonpositive":
                return f"(<= {self._polynomial(node.parts[0])} 0.0)"
            case "zero":
                return f"(= {self._polynomial(_ordered(node.parts)[0])} 0.0)"
            case "same" if len(node.parts) == 1:
                return "true"
        return self.unknowns.setdefault(node, f"p{len(self.unknowns)}")

    def suits(self, tactic: str) -> bool:
        """z3's SMT core tries every way to split a product, and heeds no limit while it does."""
        return tactic != "smt" or self.degree <= HIGHEST_SMT_DEGREE

    def script(self, assertions: Iterable[str]) -> str:
        lines = [
            f"(declare-const {name} {'Real' if name[0] == 'x' else 'Bool'})"
            for name in self.unknowns.values()
        ]
        return "\n".join(lines + [f"(assert {a})" for a in (*assertions, *self.meanings.values())])

    def _polynomial(self, node: Form) -> str:
        terms = sorted(node.parts, key=lambda term: sorted((a.digest, p) for a, p in term[0]))
        return f"(+ 0.0 {' '.join(self.product(m, c) for m, c in terms)})"

    def product(self, monomial: Monomial, coefficient: Number) -> str:
        powers = dict(monomial)
        self.degree = max(self.degree, sum(powers.values()))
        factors = [self._real(atom) for atom in _ordered(powers) for _ in range(powers[atom])]
        return f"(* {numeral(coefficient)} {' '.join(factors)})"

    def _real(self, atom: Form) -> str:
        if atom not in self.unknowns:
            name = self.unknowns[atom] = f"x{len(self.unknowns)}"
            if atom.head == "larger":
                sides = [self._polynomial(side) for side in _ordered(atom.parts)]
                above = " ".join(f"(>= {name} {side})" for side in sides)
                attained = " ".join(f"(<= {name} {side})" for side in sides)
                self.meanings[atom] = f"(and {above} (or {attained}))"
            elif atom.head == "reciprocal":
                divisor = self._polynomial(atom.parts[0])
                self.meanings[atom] = f"(or (= {divisor} 0.0) (= (* {name} {divisor}) 1.0))"
            elif atom.head == "delta":
                self.meanings[atom] = f"(or (= {name} 0.0) (= {name} 1.0))"
        return self.unknowns[atom]


def script_for(formulas: Iterable[Form]) -> tuple[RealProblem, str]:
    problem = RealProblem()
    return problem, problem.script([problem.formula(formula) for formula in formulas])


_workspace: ContextVar[list[Any] | None] = ContextVar("workspace", default=None)


@contextmanager
def own_workspace() -> Iterator[None]:
    """Keep z3's work apart from earlier work, whose leftovers would sway its heuristics."""
    token = _workspace.set([])
    try:
        yield
    finally:
        _workspace.reset(token)


def solver_for(script: str, tactic: str, steps: int, **options: object) -> Any:
    workspace = _workspace.get()
    if workspace is None:
        _workspace.set(workspace := [])
    if not workspace:
        workspace.append(z3.Context())
    (context,) = workspace
    if tactic == "smt":
        solver = z3.SimpleSolver(context)
        solver.set(**options)
    else:
        solver = z3.With(z3.Tactic(tactic, context), ctx=context, **options).solver()
    solver.set(rlimit=steps, timeout=BACKSTOP_MS)
    solver.from_string(script)
    return solver


def _clash(formulas: list[Form]) -> bool:
    """Whether taking conjunctions apart, and modus ponens, reach a statement and its negation."""
    true: set[Form] = set()
    denied: list[frozenset[Form]] = []  # sets of statements that are not all true
    pending = list(formulas)
    while pending:
        while pending:
            statement = pending.pop()
            if negation(statement) in true:
                return True
            if statement not in true:
                true.add(statement)
                if statement.head == "and":
                    pending += statement.parts
                elif negation(statement).head == "and":
                    denied.append(negation(statement).parts)
        denied = [parts - true for parts in denied]
        if not all(denied):
            return True
        pending = [negation(part) for parts in denied if len(parts) == 1 for part in parts]
        denied = [parts for parts in denied if len(parts) > 1]
    return False


def contradictory(formulas: list[Form]) -> bool:
    """True only if no reals and truth values satisfy them all. False means nothing."""
    if _clash(formulas):
        return True
    problem, script = within_limits(lambda: script_for(formulas))
    for tactic, steps, options in ATTEMPTS:
        if not problem.suits(tactic):
            continue
        answer = solver_for(script, tactic, steps, **options).check()
        if answer != z3.unknown:
            return answer == z3.unsat
    return False
