"""Inverting a bound for one of its symbols, with proof."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import sympy

from .evidence import Evaluation, Unknown
from .explanation import formula
from .judge import judge
from .solution import Solution
from .syntax import Scope
from .tactics.naming import replacement
from .tactics.rewriting import replaced
from .tactics.roots import Abbreviations, is_numeric, roots
from .terms import INTEGER, Op, SortError, Statement, Term, Var, as_term, ops, substitute, to_sympy
from .terms.build import all_of, eq, false, floor, implies
from .verdict import Verdict

_DIRECTIONS: dict[Op | None, tuple[Op, ...]] = {
    **dict.fromkeys((ops.LE, ops.GE), (ops.GE, ops.LE)),
    **dict.fromkeys((ops.LT, ops.GT), (ops.GT, ops.LT)),
    ops.EQ: (ops.EQ,),
}


@dataclass
class Inversion:
    statement: Statement
    unknown: Var
    seed: int
    deadline: float
    on_found: Callable[[], None]

    def solution(self, changes: dict[Var, Term]) -> Solution:
        claim = self.statement.claim
        unsolved = Solution("open", formula(claim), tuple(map(formula, self.statement.given)))
        if (
            self.statement.given
            and self._verdict(replace(self.statement, claim=false), 0.2).verdict == "vacuous"
        ):
            message = "the givens contradict each other, or the ranges of the standard symbols"
            return replace(unsolved, verdict="unreadable", message=message)
        candidates = [
            direction(self.unknown, root)
            for root in roots(claim.args[0], claim.args[1], self.unknown)
            for direction in _DIRECTIONS[claim.op]
        ]
        for answer in candidates:
            if (enough := self._proved(implies(answer, claim))) and self._can_hold(answer):
                bound = self._at_numbers(answer.args[1])
                return replace(
                    unsolved,
                    verdict="proved",
                    answer=formula(answer),
                    necessary=self._proved(implies(claim, answer)) is not None,
                    proof=enough.proof,
                    bound=to_sympy(bound, str),
                    least=self._least(answer),
                    factor=self._factor(answer.args[1], changes) if changes else None,
                )
        if not candidates:
            return replace(unsolved, message=f"no formula for {self.unknown} was found")
        proposed = formula(candidates[0].args[1]).text
        message = f"the sides may be equal at {self.unknown} = {proposed}, but that is not proved"
        return replace(unsolved, message=message)

    def _verdict(self, statement: Statement, share: float) -> Verdict:
        started = time.monotonic()
        paused: list[float] = []

        def on_found() -> None:
            paused.append(time.monotonic())
            self.on_found()

        seconds = share * (self.deadline - started)
        verdict = judge(statement, seed=self.seed, timeout=seconds, on_found=on_found, repair=False)
        self.deadline += time.monotonic() - paused[0] if paused else 0
        return verdict

    def _proved(self, claim: Term) -> Verdict | None:
        """Symbols are easier than the numbers given for them, so those are set aside at first."""
        general = tuple(given for given in self.statement.given if not _gives_number(given))
        for given in dict.fromkeys((general, self.statement.given)):
            verdict = self._verdict(replace(self.statement, claim=claim, given=given), 0.4)
            if verdict.verdict == "proved":
                return verdict
        return None

    def _can_hold(self, answer: Term) -> bool:
        """An answer such as ε ≤ -1 implies anything."""
        return self._verdict(replace(self.statement, claim=~answer), 0.2).verdict == "refuted"

    def _at_numbers(self, term: Term) -> Term:
        for given in filter(_gives_number, self.statement.given):
            name, value = given.args
            term = replaced(term, name, value)
        return term

    def _least(self, answer: Term) -> int | None:
        """The first whole number that meets the statement, by exact evaluation near the root."""
        root = self._at_numbers(answer.args[1])
        if (
            answer.op not in (ops.GE, ops.GT)
            or self.unknown.sort != INTEGER
            or not is_numeric(root)
        ):
            return None
        near = Evaluation({}, {})(floor(root + as_term(0.001)))
        if isinstance(near, Unknown):
            return None
        hypotheses = map(self._at_numbers, self.statement.hypotheses)
        about = [hypothesis for hypothesis in hypotheses if self.unknown in hypothesis.free]
        whole = all_of(*about, self._at_numbers(self.statement.claim))
        if not is_numeric(substitute(whole, {self.unknown: as_term(1)})):
            return None

        def holds(value: int) -> object:
            return Evaluation({self.unknown: value}, {})(whole)

        for value in (near, near + 1, *range(max(0, near), 2)):  # the last, if the range binds
            if holds(value) is True and holds(value - 1) is False:
                return int(value)
        return None

    def _factor(self, root: Term, changes: dict[Var, Term]) -> object:
        """By what the changes multiply the bound, if that is proved."""
        before, after = self._at_numbers(root), self._at_numbers(substitute(root, changes))
        names = Abbreviations(*(v for value in changes.values() for v in value.free))
        ratio = sympy.simplify(names.plain(after) / names.plain(before))
        factor = names.term(ratio)
        return to_sympy(factor, str) if self._proved(eq(after, factor * before)) else None


def _gives_number(given: Term) -> bool:
    if given.op is not ops.EQ or not is_numeric(given.args[1]):
        return False
    return given.args[0].op is ops.SIZE or bool(replacement(given))


def invert(
    claim: object,
    symbol: object,
    given: Sequence[object],
    change: Sequence[object],
    seed: int,
    timeout: float,
    on_found: Callable[[], None],
) -> Solution:
    """Raises ReadError or SortError for a question that cannot be asked."""
    scope = Scope(given)
    statement = scope.state(claim)
    scope.declare(*statement.free)
    unknown = scope.read(symbol) if isinstance(symbol, str) else as_term(symbol)
    relation = statement.claim
    if relation.op not in _DIRECTIONS or not relation.args[0].sort.is_scalar:
        raise SortError("only one equation or inequality between numbers can be solved")
    if not isinstance(unknown, Var) or unknown not in relation.free:
        raise SortError(f"{unknown} is not a symbol of {relation}")
    if any(fact.op is ops.EQ and fact.args[0] == unknown for fact in statement.given):
        raise SortError(f"{unknown} is given, so it cannot be solved for")
    changes = dict(_change(scope.state(each).claim, relation, unknown) for each in change)
    inversion = Inversion(statement, unknown, seed, time.monotonic() + timeout, on_found)
    return inversion.solution(changes)


def _change(equation: Term, relation: Term, unknown: Var) -> tuple[Var, Term]:
    name = equation.args[0] if equation.op is ops.EQ else None
    if not isinstance(name, Var) or name not in relation.free - {unknown}:
        raise SortError(
            f"{equation} is no change: write another symbol of the bound, =, and its new value"
        )
    return name, equation.args[1]
