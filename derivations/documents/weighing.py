"""Whether a step that has a counterexample is a mistake, or leans on something said in words.

A counterexample is not enough. The step must also be one slip from a general truth, or have only
symbols of which nothing is said; and it must stay false whatever may have been said of them.
"""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ..api.search_jobs import SEARCH_SHARE
from ..evidence import Counterexample, Search, refute
from ..judge.decision import confirmed
from ..judge.explanation import formula
from ..terms import Statement, Term, Var, mdp, ops
from ..terms.build import eq
from ..verdicts.verdict import Verdict
from .costs import minimising
from .lines import MODEL, Doubt
from .mending_steps import breaks
from .rescues import Rescue, from_above, rescues
from .slips import Slip, neighbours


@dataclass(frozen=True)
class Case:
    statements: list[Statement]  # one for each reading
    spoken: dict[Var, str]  # symbols of which something may be supposed, and in which sentence
    starts: list[Term]  # of iterations, where they are taken to be zero and the prose may differ
    usual: Term | None  # what goes without saying
    doubt: Doubt | None
    costs: bool
    alone: bool  # it is the only link of its chain
    opens: bool  # it is the first
    greed: str  # a sentence near it that speaks of a greedy policy
    unknown: bool  # it holds something of which no instance says anything


class Weighed(NamedTuple):
    """Refuted, if every reading is false; a mistake, if there is also no doubt. An open verdict
    has a counterexample if only some reading is false."""

    verdict: Verdict
    doubt: Doubt | None


def weigh(case: Case, seed: int, timeout: float) -> Weighed:
    scales = _Scales(case, seed, time.monotonic() + SEARCH_SHARE * timeout)
    for statement in case.statements:
        search = scales.search(statement, simplify=not scales.known)
        if search.counterexample is None and case.doubt is None:
            search = scales.search(statement, "thorough", simplify=not scales.known)
        if search.counterexample is None or search.counterexample.undefined is not None:
            shown = next(iter(scales.known), None)
            verdict = Verdict("open", tried=search.tried, timed_out=search.timed_out)
            return Weighed(replace(verdict, counterexample=shown), case.doubt)
        scales.known.append(search.counterexample)
    doubt = scales.doubt()
    return Weighed(
        Verdict("refuted", counterexample=scales.known[0], timed_out=scales.is_late()), doubt
    )


class _Scales:
    def __init__(self, case: Case, seed: int, deadline: float) -> None:
        self.case, self.seed, self.deadline = case, seed, deadline
        self.statement = case.statements[0]
        self.known: list[Counterexample] = []

    def meant(self, statement: Statement) -> Statement:
        return minimising(statement) if self.case.costs else statement

    def search(
        self,
        statement: Statement,
        effort: Literal["quick", "thorough"] = "quick",
        simplify: bool = False,
    ) -> Search:
        meant = self.meant(statement)
        return confirmed(refute(meant, self.seed, effort, self.deadline, simplify), meant)

    def holds(self, statement: Statement) -> bool | None:
        """Whether no instance breaks it; None if none was found that meets its givens."""
        meant = self.meant(statement)
        if self.is_late() or any(breaks(each, meant) for each in self.known):
            return False
        search = self.search(statement)
        if search.counterexample is None:
            return True if search.tried else None
        if statement.free >= self.statement.free:
            self.known.append(search.counterexample)
        return False

    def saves(self, hypothesis: Term, given: Iterable[Term] | None = None) -> bool:
        kept = self.statement.given if given is None else given
        found = self.holds(replace(self.statement, given=(*kept, hypothesis)))
        # In a proof by contradiction, the hypothesis conflicts with the lines around the step.
        return self.saves(hypothesis, ()) if found is None and kept else bool(found)

    def meaning(self, hypothesis: Term, sentence: str = "", pins: bool = False) -> Doubt:
        """A hypothesis is offered only with a sentence that may state it."""
        said = (
            self.case.spoken.get(v)
            for v in sorted(hypothesis.free, key=lambda v: (v in MODEL, str(v)))
        )
        sentence, shown = sentence or next(filter(None, said), ""), formula(hypothesis)
        if not sentence or (pins and hypothesis.op is not mdp.GREEDY and self.case.doubt):
            return self.case.doubt or Doubt(f"it holds if {shown.text}")
        return Doubt(f"the text may mean that {shown.text}", given=shown.latex, sentence=sentence)

    def is_late(self) -> bool:
        return time.monotonic() > self.deadline

    def doubt(self) -> Doubt | None:
        case, claim = self.case, self.statement.claim
        ways = rescues(self.statement, case.spoken)
        for way in ways if case.doubt and case.greed else ():
            if way.hypothesis.op is mdp.GREEDY and not way.pins and self.saves(way.hypothesis):
                return self.meaning(way.hypothesis, case.greed)
        if not claim.free or (case.doubt and not case.doubt.slight):
            return case.doubt
        if case.usual is not None and self.saves(case.usual):
            return Doubt(f"it holds where {formula(case.usual).text}")
        nearby = (x for x in neighbours(claim) if x.claim.free <= self.statement.free)
        slip = next(
            (x.slip for x in nearby if self.holds(replace(self.statement, claim=x.claim))), None
        )
        for way in ways:
            if self.saves(way.hypothesis) and not self.explains_nothing(way, slip):
                return self.meaning(way.hypothesis, pins=way.pins)._replace(
                    condition=bool(case.doubt and case.alone)
                )
        for start in case.starts:
            given = [fact for fact in self.statement.given if fact != eq(start, 0)]
            if mdp.r in self.statement.free and self.saves(from_above(start), given):
                return self.meaning(from_above(start))
        if self.is_late():
            return Doubt("there was no time to try what the text may suppose")
        if slip == "arithmetic":
            return None
        left, right = ({v for v in side.free if not v.sort.is_index} for side in claim.args)
        lopsided = bool((left ^ right) - {mdp.gamma})
        if case.doubt is None and slip is None and (lopsided or case.spoken.keys() - MODEL):
            return Doubt("no small change makes it true, so it may rest on the text", lopsided)
        if case.doubt is None and case.alone and lopsided and claim.op is ops.EQ:
            return Doubt("it may be about a case in which a bound is attained")
        return case.doubt

    def explains_nothing(self, way: Rescue, slip: Slip | None) -> bool:
        """Whether the hypothesis saves the step only by making the mistaken part vanish."""
        if not way.pins or slip == "arithmetic":
            return way.pins
        unlikely = slip == "direction" or (slip and way.hypothesis.free <= MODEL)
        given = (*self.statement.given, way.hypothesis)
        vanishes = replace(self.statement, claim=eq(self.statement.claim.args[0], 0), given=given)
        return bool(unlikely and not self.case.opens and self.holds(vanishes))
