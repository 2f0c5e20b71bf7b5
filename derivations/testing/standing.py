"""What is known of a question, and of how two bounds stand to each other. Plain data."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from ..verdicts.verdict import Verdict


class Standing(IntEnum):
    """From the best to the worst."""

    PROVED = 0
    TESTED = 1  # open, and it held on every instance that was tried
    UNKNOWN = 2
    REFUTED = 3


@dataclass(frozen=True)
class Reply:
    standing: Standing
    report: str = ""
    axioms: tuple[str, ...] = ()

    @classmethod
    def of(cls, verdict: Verdict) -> "Reply":
        tested = verdict.verdict == "open" and verdict.tried
        decided = {"proved": Standing.PROVED, "refuted": Standing.REFUTED}
        standing = decided.get(verdict.verdict, Standing.TESTED if tested else Standing.UNKNOWN)
        return cls(standing, repr(verdict), verdict.axioms)

    def holds(self, accept_evidence: bool) -> bool:
        return self.standing <= (Standing.TESTED if accept_evidence else Standing.PROVED)

    @property
    def complaint(self) -> str:
        hint = "\nPass accept_evidence=True if numerical evidence is enough for this test."
        return self.report + hint * (self.standing == Standing.TESTED)


def worst(*answers: Reply) -> Reply:
    return max(answers, key=lambda answer: answer.standing, default=Reply(Standing.PROVED))


@dataclass(frozen=True)
class Contrast:
    """Of a new bound with an old one."""

    no_looser: Reply
    no_tighter: Reply

    @property
    def equivalent(self) -> Reply:
        return worst(self.no_looser, self.no_tighter)

    @property
    def kind(self) -> Literal["equivalent", "tighter", "looser", "different", "undecided"]:
        if self.equivalent.standing == Standing.PROVED:
            return "equivalent"
        if self.equivalent.standing != Standing.REFUTED:
            return "undecided"
        if self.no_looser.holds(accept_evidence=True):
            return "tighter"
        return "looser" if self.no_tighter.holds(accept_evidence=True) else "different"

    @property
    def headline(self) -> str:
        """The kind, which says so if half of it rests on numbers alone."""
        tested = min(self.no_looser.standing, self.no_tighter.standing) == Standing.TESTED
        return self.kind + " on every instance tried" * (tested and self.kind != "undecided")
