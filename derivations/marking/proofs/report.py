"""What is said of a written proof. It is plain data, so it can pass between processes."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ...verdicts.verdict import Printed

Outcome = Literal["complete", "wrong", "gap", "undecided", "unreadable"]
Status = Literal[
    "holds", "follows", "false", "leap", "defined", "assumed", "goal", "open", "unreadable"
]


@dataclass(frozen=True)
class StepFinding:
    """One relation of the proof. It `follows` if it rests on a line that is not established."""

    line: int  # of its sign, from 1
    status: Status
    reading: Printed
    message: str = ""  # what it rests on, its counterexample, or why it is in doubt
    written: Printed | None = None  # in the writer's own letters

    def as_dict(self) -> dict[str, Any]:
        said = {"line": self.line, "status": self.status, "reading": self.reading.latex}
        said |= {"written": self.written.latex} if self.written else {}
        return said | ({"message": self.message} if self.message else {})


@dataclass(frozen=True, repr=False)
class Review:
    verdict: Outcome
    line: int | None = None  # of the first false step, or else of what decided the verdict
    feedback: str = ""
    steps: tuple[StepFinding, ...] = ()
    reading: Printed | None = None  # the claim as it was understood
    defaults: tuple[Printed, ...] = ()  # the ranges that the claim's letters were assumed to have
    bad_key: bool = False  # it is the claim, a given or an allowed id that cannot be used
    timed_out: bool = False
    seconds: float = field(default=0.0, compare=False)
    slip: bool = False  # it is complete once each false step is mended
    share: float | None = None  # of the points, as a suggestion; None if nothing could be checked
    account: str = ""  # the reason for that share
    milestones: tuple[bool, ...] = ()  # whether each is established

    def __bool__(self) -> bool:
        return self.verdict == "complete"

    def as_dict(self) -> dict[str, Any]:
        """Ready for `json.dumps`. Formulas are in LaTeX, and empty fields are left out."""
        fields = {
            "verdict": self.verdict,
            "line": self.line,
            "feedback": self.feedback,
            "slip": self.slip,
            "account": self.account,
            "reading": self.reading and self.reading.latex,
            "defaults": [default.latex for default in self.defaults],
            "steps": [step.as_dict() for step in self.steps],
            "milestones": list(self.milestones),
            "bad_key": self.bad_key,
            "timed_out": self.timed_out,
        }
        said = {name: value for name, value in fields.items() if value}
        return said | ({} if self.share is None else {"share": self.share})

    def __repr__(self) -> str:
        rows = [f"{self.verdict}: {self.feedback}"]
        rows += [f"  claim: {self.reading.text}"] if self.reading else []
        if self.defaults:
            rows.append(f"  by default: {', '.join(default.text for default in self.defaults)}")
        for step in self.steps:
            note = f"   [{step.message}]" if step.message and step.line != self.line else ""
            rows.append(f"  {step.line:3} {step.status:10} {step.reading.text}{note}")
        if self.share is not None and self.verdict != "complete":
            rows.append(f"  suggested: {self.share:.0%} of the points. {self.account}")
        return "\n".join(rows)
