"""What the judge says of a statement. It is plain data, so it can pass between processes."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from . import reports

if TYPE_CHECKING:
    from .evidence import Counterexample

Outcome = Literal["proved", "refuted", "open", "ambiguous", "vacuous", "unreadable"]


@dataclass(frozen=True)
class Formula:
    text: str
    latex: str


@dataclass(frozen=True)
class ProofLine:
    """A fact that the proof uses, or a remark if there is no formula."""

    formula: Formula | None
    reason: str  # prose, with any formulas in LaTeX between $ signs
    result: str | None = None  # the id of the library result that it comes from
    level: int = 0  # how deep it stands within an induction or a case


@dataclass(frozen=True)
class Repair:
    """A statement close to a false one, which has been proved."""

    change: str
    claim: Formula
    given: Formula | None = None  # a further given that it needs


@dataclass(frozen=True)
class Alternative:
    """One of the readings of an ambiguous statement."""

    verdict: "Verdict"
    advice: str  # how to write it so that it has no other reading


@dataclass(frozen=True, repr=False)
class Verdict:
    verdict: Outcome
    reading: Formula | None = None  # the claim as it was understood
    given: tuple[Formula, ...] = ()
    message: str = ""  # why it is unreadable, vacuous or open
    proof: tuple[ProofLine, ...] = ()
    axioms: tuple[str, ...] = ()
    counterexample: "Counterexample | None" = None
    repair: Repair | None = None
    tried: int = 0  # instances that met the givens and did not break the claim
    closest: str | None = None  # the one among them that came nearest
    timed_out: bool = False
    used: tuple[int, ...] = ()  # the positions of the givens on which the proof rests
    defaults: tuple[Formula, ...] = ()  # the ranges that were assumed; in a proof, those it needs
    readings: tuple[Alternative, ...] = ()  # if it is ambiguous

    def as_dict(self) -> dict[str, Any]:
        """Ready for `json.dumps`."""
        return reports.as_dict(self)

    def __repr__(self) -> str:
        return reports.as_text(self)

    def _repr_markdown_(self) -> str:
        return reports.as_markdown(self)
