"""What is said of an answer. It is plain data, so it can pass between processes."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ...verdicts.verdict import Printed

Outcome = Literal["equivalent", "stronger", "weaker", "different", "undecided", "unreadable"]
Evidence = Literal["proved", "tested"]
MARKED_DOWN = ("stronger", "weaker", "different")


@dataclass(frozen=True, repr=False)
class Comparison:
    verdict: Outcome
    evidence: Evidence | None = None  # None if it is undecided or unreadable
    reading: Printed | None = None  # the answer as it was understood
    feedback: str = ""  # for the student: it does not state the key
    detail: str = ""  # for the marker: it may
    other_reading: Printed | None = None  # under which it would be equivalent
    unsolved: bool = False  # the key has its subject alone on one side, and the answer has not
    rounded: bool = False  # it is marked down, but may be the key rounded to its own digits
    defaults: tuple[Printed, ...] = ()  # the ranges that were assumed
    bad_key: bool = False  # it is the key or a given that cannot be used
    timed_out: bool = False
    seconds: float = field(default=0.0, compare=False)

    def __bool__(self) -> bool:
        return self.verdict == "equivalent"

    def as_dict(self) -> dict[str, Any]:
        """Ready for `json.dumps`. Formulas are in LaTeX, and empty fields are left out."""
        fields = {
            "verdict": self.verdict,
            "evidence": self.evidence,
            "reading": self.reading and self.reading.latex,
            "defaults": [default.latex for default in self.defaults],
            "feedback": self.feedback,
            "detail": self.detail,
            "other_reading": self.other_reading and self.other_reading.latex,
            "unsolved": self.unsolved,
            "rounded": self.rounded,
            "bad_key": self.bad_key,
            "timed_out": self.timed_out,
        }
        return {name: value for name, value in fields.items() if value}

    def __repr__(self) -> str:
        rows = {
            "read as": self.reading and self.reading.text,
            "by default": ", ".join(default.text for default in self.defaults),
            "feedback": self.feedback,
            "detail": self.detail,
        }
        head = self.verdict + (f" ({self.evidence})" if self.evidence else "")
        return "\n".join([head, *(f"  {label}: {row}" for label, row in rows.items() if row)])
