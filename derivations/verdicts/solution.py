"""What comes of solving a bound. It is plain data, so it can pass between processes."""

from dataclasses import dataclass
from typing import Any, Literal

from .verdict import Printed, ProofLine, proof_text


@dataclass(frozen=True, repr=False)
class Solution:
    verdict: Literal["proved", "open", "ambiguous", "unreadable"]
    reading: Printed | None = None
    given: tuple[Printed, ...] = ()
    message: str = ""
    answer: Printed | None = None  # it is proved to be enough for the statement
    necessary: bool = False  # whether the converse is proved too
    proof: tuple[ProofLine, ...] = ()
    bound: Any = None  # the answer's right side in plain SymPy, with the given numbers put in
    least: int | None = None  # the first whole number that meets the statement
    factor: Any = None  # by which the changes multiply the bound
    defaults: tuple[Printed, ...] = ()  # the ranges that were assumed

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def as_dict(self) -> dict[str, Any]:
        fields = {
            "verdict": self.verdict,
            "reading": self.reading and self.reading.latex,
            "given": [given.latex for given in self.given] or None,
            "defaults": [default.latex for default in self.defaults] or None,
            "message": self.message or None,
            "answer": self.answer and self.answer.latex,
            "necessary": self.necessary if self.answer else None,
            "least": self.least,
            "factor": None if self.factor is None else str(self.factor),
        }
        return {name: value for name, value in fields.items() if value is not None}

    def __repr__(self) -> str:
        rows = [f"{self.verdict}: {self.answer.text if self.answer else self.message}"]
        if self.reading:
            relation = "is equivalent to" if self.necessary else "is enough for"
            rows.append(
                f"  {f'this {relation}' if self.answer else 'statement'}: {self.reading.text}"
            )
        rows += [f"  given: {given.text}" for given in self.given]
        if self.defaults:
            rows.append(f"  by default: {', '.join(default.text for default in self.defaults)}")
        if self.least is not None:
            rows.append(f"  least integer: {self.least}")
        if self.factor is not None:
            inexact = self.factor.is_number and not self.factor.is_Integer
            rows.append(f"  factor: {self.factor}" + f", about {self.factor.evalf(4)}" * inexact)
        if self.proof:
            rows += [
                "  proof that it is enough:",
                *(f"    {row}" for row in proof_text(self.proof)),
            ]
        return "\n".join(rows)

    def _repr_latex_(self) -> str | None:
        if self.answer is None or self.reading is None:
            return None
        arrow = r"\iff" if self.necessary else r"\implies"
        return rf"$\displaystyle {self.answer.latex} {arrow} {self.reading.latex}$"
