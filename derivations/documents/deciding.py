"""What a worker does with one step."""

from __future__ import annotations

import time
from dataclasses import replace

from ..api.proving import LEMMA_SECONDS, SEARCH_SHARE
from ..evidence import refute
from ..judge.decision import judge
from ..runtime.workers import stop_clock
from ..terms import Statement, Term, lam, linear, mdp, ops
from ..verdicts.verdict import Verdict
from .costs import minimising

_ALL_POLICIES = lam(mdp.pi, linear.STOCHASTIC(mdp.pi))
_SUPREMUM = "with its maximum over policies read as a supremum"
_DIFFER = "it can be read in more than one way, and not every reading is proved"


class _Clock:
    def __init__(self, seed: int, timeout: float) -> None:
        self.seed, self.timeout = seed, timeout
        self.deadline = time.monotonic() + SEARCH_SHARE * timeout

    def judge(self, statement: Statement, *, repair: bool = False) -> Verdict:
        return judge(
            statement,
            seed=self.seed,
            timeout=self.deadline - time.monotonic(),
            on_found=lambda: stop_clock(self.timeout + LEMMA_SECONDS),
            repair=repair,
            thorough=False,
        )


def prove_all(
    statements: list[Statement], sensible: int, costs_too: bool, seed: int, timeout: float
) -> Verdict:
    """The verdict on a step: proved only if each of its first `sensible` readings is.

    With `costs_too`, it must be proved whether optimal means greatest or least.
    """
    clock = _Clock(seed, timeout)
    verdicts = [_attempt(statement, costs_too, clock) for statement in statements[:sensible]]
    if all(verdict.verdict == "proved" for verdict in verdicts):
        return verdicts[0]
    verdicts += [_attempt(statement, costs_too, clock) for statement in statements[sensible:]]
    if any(verdict.verdict == "proved" for verdict in verdicts):
        return Verdict("ambiguous", message=_DIFFER, timed_out=any(v.timed_out for v in verdicts))
    return next((verdict for verdict in verdicts if verdict.verdict != "refuted"), verdicts[0])


def _attempt(statement: Statement, costs_too: bool, clock: _Clock) -> Verdict:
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
    witness = Statement(ops.FALSE(), tuple(statement.given[at] for at in used), statement.ranges)
    search = refute(witness, seed, "quick")
    return bool(search.tried or search.counterexample)


def repaired(statement: Statement, seed: int, timeout: float) -> Verdict:
    return replace(_Clock(seed, timeout).judge(statement, repair=True), counterexample=None)
