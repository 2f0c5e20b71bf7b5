"""Inverting a bound for one of its symbols, with proof."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import sympy

from ..evidence import Evaluation, Unknown
from ..syntax import Scope
from ..tactics.roots import Abbreviations, is_numeric, roots
from ..tactics.sufficing import sufficient
from ..terms import INTEGER, Op, SortError, Statement, Term, Var, as_term, ops, substitute, to_sympy
from ..terms.build import all_of, eq, false, floor, implies
from ..verdicts.solution import Solution
from ..verdicts.verdict import Verdict
from .changing import Change, Definitions, gives_number
from .decision import unjudged
from .explanation import formula
from .inquiry import Inquiry

_DIRECTIONS: dict[Op | None, tuple[Op, ...]] = {
    **dict.fromkeys((ops.LE, ops.GE), (ops.GE, ops.LE)),
    **dict.fromkeys((ops.LT, ops.GT), (ops.GT, ops.LT)),
    ops.EQ: (ops.EQ,),
}


@dataclass
class Inversion:
    statement: Statement
    unknown: Var
    definitions: Definitions
    inquiry: Inquiry

    def solution(self, change: Change | None) -> Solution:
        claim = self.statement.claim
        read = unjudged(self.statement)
        unsolved = Solution("open", read.reading, read.given, defaults=read.defaults)
        if (
            self.statement.given
            and self.inquiry.verdict(replace(self.statement, claim=false), 0.2).verdict == "vacuous"
        ):
            message = "the givens contradict each other, or the ranges of the standard symbols"
            return replace(unsolved, verdict="unreadable", message=message)
        possible = change is not None and self._is_possible(change)
        written = self.definitions.written_in(claim, [self.unknown])
        left, right = written.args
        exact = [
            direction(self.unknown, root)
            for root in roots(left, right, self.unknown)
            for direction in _DIRECTIONS[claim.op]
        ]
        candidates = [*exact, *sufficient(written, self.unknown)]
        for answer in candidates:
            if (enough := self._proved(implies(answer, claim))) and self._can_hold(answer):
                bound = self.definitions.at_numbers(answer.args[1])
                return replace(
                    unsolved,
                    verdict="proved",
                    answer=formula(answer),
                    necessary=self._proved(implies(claim, answer)) is not None,
                    proof=enough.proof,
                    bound=to_sympy(bound, str),
                    least=self._least(answer),
                    factor=self._factor(answer.args[1], change) if change and possible else None,
                )
        if not exact:
            return replace(unsolved, message=f"no formula for {self.unknown} was found")
        proposed = formula(candidates[0].args[1]).text
        message = f"the sides may be equal at {self.unknown} = {proposed}, but that is not proved"
        return replace(unsolved, message=message)

    def _proved(self, claim: Term) -> Verdict | None:
        """Symbols are easier than the numbers given for them, so those are set aside at first."""
        general = tuple(given for given in self.statement.given if not gives_number(given))
        for given in dict.fromkeys((general, self.statement.given)):
            verdict = self.inquiry.verdict(replace(self.statement, claim=claim, given=given), 0.4)
            if verdict.verdict == "proved":
                return verdict
        return None

    def _can_hold(self, answer: Term) -> bool:
        """An answer such as ε ≤ -1 implies anything."""
        return (
            self.inquiry.verdict(replace(self.statement, claim=~answer), 0.2).verdict == "refuted"
        )

    def _least(self, answer: Term) -> int | None:
        """The first whole number that meets the statement, by exact evaluation near the root."""
        root = self.definitions.at_numbers(answer.args[1])
        if (
            answer.op not in (ops.GE, ops.GT)
            or self.unknown.sort != INTEGER
            or not is_numeric(root)
        ):
            return None
        near = Evaluation({}, {})(floor(root + as_term(0.001)))
        if isinstance(near, Unknown):
            return None
        *facts, claim = (
            self.definitions.at_numbers(self.definitions.written_in(part, [self.unknown]))
            for part in (*self.definitions.others, self.statement.claim)
        )
        whole = all_of(*(fact for fact in facts if self.unknown in fact.free), claim)
        if not is_numeric(substitute(whole, {self.unknown: as_term(1)})):
            return None

        def holds(value: int) -> object:
            return Evaluation({self.unknown: value}, {})(whole)

        for value in (near, near + 1, *range(max(0, near), 2)):  # the last, if the range binds
            if holds(value) is True and holds(value - 1) is False:
                return int(value)
        return None

    def _factor(self, root: Term, change: Change) -> object:
        """By what the change multiplies the bound, if that is proved."""
        before, after = change.before(root), change.after(root)
        moving = (v for value in change.values.values() for v in change.before(value).free)
        names = Abbreviations(*moving, *change.values)
        ratio = sympy.simplify(names.plain(after) / names.plain(before))
        factor = names.term(ratio)
        return to_sympy(factor, str) if self._proved(eq(after, factor * before)) else None

    def _is_possible(self, change: Change) -> bool:
        """Whether the new values can meet the hypotheses. Raises SortError if they cannot."""
        demands = dict(change.demands())
        for facts in [*([fact] for fact in demands), *[list(demands)] * (len(demands) > 1)]:
            demand = all_of(*(demands[fact] for fact in facts))
            if is_numeric(demand) and Evaluation({}, {})(demand) is True:
                continue
            verdict = self.inquiry.verdict(replace(self.statement, claim=~demand), 0.2).verdict
            if verdict == "proved":
                raise SortError(f"the change breaks {all_of(*facts)}")
            if verdict != "refuted":
                return False
        return True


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
    scope.settle(claim)
    statement = scope.state(claim)
    readings = [x for x in scope.readings(claim) if not x.remote] if isinstance(claim, str) else []
    if readings[1:]:
        ways = " or as ".join(str(reading.term) for reading in readings)
        return Solution("ambiguous", message=f"it can be read as {ways}: write it as one of these")
    scope.declare(*statement.free)
    unknown = scope.read(symbol) if isinstance(symbol, str) else as_term(symbol)
    relation = statement.claim
    if relation.op not in _DIRECTIONS or not relation.args[0].sort.is_scalar:
        raise SortError("only one equation or inequality between numbers can be solved")
    definitions = Definitions(statement, unknown)
    if not isinstance(unknown, Var) or unknown not in definitions.written_out(relation).free:
        raise SortError(f"{unknown} is not a symbol of {relation}")
    if any(fact.op is ops.EQ and fact.args[0] == unknown for fact in statement.given):
        raise SortError(f"{unknown} is given, so it cannot be solved for")
    values: dict[Var, Term] = {}
    for each in change:
        name, value = _new_value(scope.state(each).claim, unknown)
        if values.setdefault(name, value) != value:
            raise SortError(f"{name} is changed twice")
    moved = Change(definitions, values, unknown) if values else None
    if moved:
        moved.check_against(definitions.written_in(relation, [unknown]))
    inquiry = Inquiry(seed, timeout, on_found)
    return Inversion(statement, unknown, definitions, inquiry).solution(moved)


def _new_value(equation: Term, unknown: Var) -> tuple[Var, Term]:
    name = equation.args[0] if equation.op is ops.EQ else None
    if not isinstance(name, Var) or name == unknown or unknown in equation.free:
        raise SortError(
            f"{equation} is no change: write another symbol of the bound, =, and its new value"
        )
    return name, equation.args[1]
