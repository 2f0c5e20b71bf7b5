"""What is said of a step that was not proved, from all that was found against it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ..verdicts.verdict import Verdict
from .findings import Outcome
from .lines import Doubt
from .mending_steps import Mended
from .weighing import Weighed


@dataclass
class Suspicion:
    doubt: Doubt | None
    exact: bool = False  # it is an equation
    alone: bool = True  # it is the only link of its chain
    unknown: bool = False  # it holds something of which no instance says anything
    excused: bool = False  # the text may not mean it to be true
    stray: str = ""  # words for an index that is free on one side only
    fails: bool = False  # it has a counterexample under the hypotheses in force
    reason: Doubt | None = None  # the gravest in the text, before any search
    evidence: Verdict | None = None  # refuted, if it is false under all that the text supposes
    outcome: tuple[Outcome, str] | None = None  # if the search has settled on less than that
    mended: Mended = field(default_factory=lambda: Mended(Verdict("open")))

    @property
    def is_false(self) -> bool:
        return self.evidence is not None and self.evidence.verdict == "refuted"

    @property
    def is_mistake(self) -> bool:
        return self.is_false and self.doubt is None and not self.unknown

    @property
    def is_slip(self) -> bool:
        """Whether the edit that mends it says more than any reason to think it right."""
        slip, reason = self.mended.slip, self.reason
        if self.is_false and (reason is None or reason.slight):
            return slip == "arithmetic" or (slip is not None and reason is not None)
        # Some factor mends nearly any inequality that lacks a hypothesis.
        link = not self.alone and (self.unknown or self.is_false or self.fails)
        unexplained = self.fails and not self.alone and (reason is None or reason.slight)
        # The lines around it explain a step that holds on every instance that meets them.
        unexplained &= self.is_false or self.evidence is None or not self.evidence.tried
        return (slip == "arithmetic" and (self.exact or link)) or (slip is not None and unexplained)

    def note(self, weighed: Weighed, alone: Verdict) -> None:
        """`alone` is its verdict under the hypotheses in force and nothing else."""
        self.reason, (self.evidence, self.doubt) = self.doubt, weighed
        example = alone.counterexample
        if self.is_false:
            return
        if self.evidence.message:  # the search overran or failed
            self.outcome = "open", self.evidence.message
        elif self.evidence.counterexample is not None and not self.unknown:
            message = "it can be read in more than one way, and not every reading is false"
            self.outcome, self.evidence = ("ambiguous", message), None
        elif example is not None and example.undefined is None and not self.evidence.tried:
            unmet = Doubt("no counterexample was found that meets the lines around it", True)
            self.evidence, self.doubt = alone, self.doubt or unmet
        elif example is not None and not self.unknown:
            self.outcome = (
                "open",
                "it is false at most in cases that the text around it seems to exclude",
            )

    def verdict(self) -> tuple[Outcome, str, Verdict | None] | None:
        """None if there is nothing to say but that no proof was found."""
        doubt, repair = self.doubt, self.mended.verdict.repair
        shown = self.evidence if self.evidence and not self.unknown else Verdict("open")
        shown = replace(shown, repair=repair)
        if self.is_mistake:
            return "refuted", "", shown
        offered = doubt is not None and bool(doubt.given)
        if not self.excused and ((self.is_slip and not offered) or self.stray):
            return "suspect", self.stray or "one small change makes it provable", shown
        if self.outcome is not None:
            return *self.outcome, self.evidence and replace(self.evidence, counterexample=None)
        if not self.is_false or doubt is None or self.unknown:
            return None
        faint = self.reason is not None and self.reason.slight and not self.alone
        explained = (
            self.reason is not None
            and not faint
            and (not offered or (self.reason.condition and doubt.condition))
        )
        if explained or self.excused or (doubt.condition and not (offered or faint)):
            return "open", doubt.reason, shown
        return "needs-given" if offered else "suspect", doubt.reason, shown
