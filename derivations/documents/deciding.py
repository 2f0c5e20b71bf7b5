"""What a worker does with one step."""

from __future__ import annotations

import time
from dataclasses import replace

from ..api.search_jobs import LEMMA_SECONDS, SEARCH_SHARE
from ..evidence import refute
from ..judge.decision import judge
from ..runtime.workers import stop_clock
from ..terms import INTEGER, Statement, Term, Var, conditions, lam, linear, mdp, ops
from ..terms.build import conjuncts, ne
from ..terms.standard import RANGES
from ..verdicts.verdict import Verdict
from .costs import minimising
from .lines import MODEL

_ALL_POLICIES = lam(mdp.pi, linear.STOCHASTIC(mdp.pi))
_SUPREMUM = "with its maximum over policies read as a supremum"
_DIFFER = "it can be read in more than one way, and not every reading is proved"


class Clock:
    def __init__(self, seed: int, timeout: float, steps: int = 0) -> None:
        self.seed, self.timeout, self.steps = seed, timeout, steps
        self.deadline = time.monotonic() + SEARCH_SHARE * timeout

    def is_late(self) -> bool:
        return time.monotonic() > self.deadline

    def judge(self, statement: Statement, *, repair: bool = False) -> Verdict:
        return judge(
            statement,
            seed=self.seed,
            timeout=self.deadline - time.monotonic(),
            on_found=lambda: stop_clock(self.timeout + LEMMA_SECONDS),
            repair=repair,
            thorough=False,
            untested_steps=self.steps,
        )


def prove_all(
    statements: list[Statement], costs_too: bool, steps: int, seed: int, timeout: float
) -> Verdict:
    """The verdict on a step: proved only if each of its readings is.

    With `costs_too`, it must be proved whether optimal means greatest or least. `steps` are
    spent on a longer search even if no instance shows that the step is likely to be true.
    """
    clock = Clock(seed, timeout, steps)
    verdicts = [_attempt(statement, costs_too, clock) for statement in statements]
    if all(verdict.verdict == "proved" for verdict in verdicts):
        return verdicts[0]
    if any(verdict.verdict == "proved" for verdict in verdicts):
        return Verdict("ambiguous", message=_DIFFER, timed_out=any(v.timed_out for v in verdicts))
    return next((verdict for verdict in verdicts if verdict.verdict != "refuted"), verdicts[0])


def where_defined(claim: Term) -> list[Term]:
    """That it has a value, as its author takes for granted, unless the usual ranges see to that."""
    parts = [part for condition in conditions(claim) for part in conjuncts(condition)]
    return [part for part in parts if not (part.free <= MODEL or _goes_without_saying(part))]


def _goes_without_saying(condition: Term) -> bool:
    """That I − γP^π has an inverse, that P is stochastic, or that k + 1 is not negative."""
    inner = condition
    while inner.op in (ops.FORALL, ops.IMPLIES):
        inner = inner.args[-1].args[0] if inner.op is ops.FORALL else inner.args[1]
    if inner.op is ops.OR:
        return inner.args[-1] == ne(mdp.gamma, 0)
    if inner.op is ops.GE and inner.args[0].sort == INTEGER:
        return all(x.op in (None, ops.ADD, ops.MUL) for x in inner.args[0].subterms())
    standard = any(v.sort == mdp.P.sort for v in inner.free) and mdp.gamma in inner.free
    others = {v for v in inner.free - MODEL if v.sort.is_matrix} - {*RANGES}
    ours = standard and all(v.sort == mdp.pi.sort for v in others)
    return inner.op is linear.STOCHASTIC or (inner.op is linear.INVERTIBLE and ours)


def _attempt(statement: Statement, costs_too: bool, clock: Clock) -> Verdict:
    verdict = clock.judge(statement)
    if verdict.verdict == "open" and (loose := _with_suprema(statement)) != statement:
        other = clock.judge(loose)
        verdict = replace(other, message=_SUPREMUM) if other.verdict == "proved" else verdict
    if verdict.verdict != "proved":
        return verdict
    if not _can_hold(statement, verdict.used, clock.seed):
        return Verdict("open", verdict.reading, message="no instance meets what it rests on")
    dual = minimising(statement) if costs_too else statement
    if dual != statement and clock.judge(dual).verdict != "proved":
        message = "it holds of rewards, but the text speaks of costs, so optimal may mean least"
        return Verdict("open", verdict.reading, message=message)
    return verdict


def _with_suprema(statement: Statement) -> Statement:
    """That a maximum over all policies is attained takes compactness, and goes without saying."""

    def loosened(term: Term) -> Term:
        term = term.with_args(tuple(map(loosened, term.args))) if term.args else term
        over_policies = term.op is ops.MAXIMUM and term.args[0] == _ALL_POLICIES
        return ops.SUPREMUM(*term.args) if over_policies else term

    given = tuple(map(loosened, statement.given))
    return replace(statement, claim=loosened(statement.claim), given=given)


def _can_hold(statement: Statement, used: tuple[int, ...], seed: int) -> bool:
    """Lines that contradict each other prove anything."""
    if not used:
        return True
    defined = where_defined(statement.claim)
    # Instances of an unknown function seldom meet anything, so there the judge's own check must do.
    given = (statement.given[at] for at in used if statement.given[at] not in defined)
    testable = tuple(x for x in given if all(map(is_testable, x.free)) and not _rounds(x))
    letters = frozenset().union(MODEL, *(fact.free for fact in testable))
    witness = Statement(
        ops.FALSE(), testable, tuple(x for x in statement.ranges if x.free <= letters)
    )
    if not testable:
        return True
    search = refute(witness, seed, "quick", simplify=False)
    return bool(search.tried or search.counterexample)


def _rounds(fact: Term) -> bool:
    """As H = log(1/ε) does, where H is a count: nobody writes the ceiling."""
    return (
        fact.op is ops.EQ
        and isinstance(fact.args[0], Var)
        and fact.args[0].sort == INTEGER != fact.args[1].sort
    )


def is_testable(variable: Var) -> bool:
    sort = variable.sort.codomain if variable.sort.is_sequence else variable.sort
    return sort.shape is not None or variable.sort.is_index


def repaired(statement: Statement, seed: int, timeout: float) -> Verdict:
    return replace(Clock(seed, timeout).judge(statement, repair=True), counterexample=None)
