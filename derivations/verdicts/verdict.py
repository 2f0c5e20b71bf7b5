"""What the judge says of a statement, and its forms for a terminal, for Jupyter and as JSON.

It is plain data, so it can pass between processes.
"""

import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from .prose import columns, counted, listed, mdp_sizes, pieces, readable

if TYPE_CHECKING:
    from ..evidence import Counterexample

Outcome = Literal["proved", "refuted", "open", "ambiguous", "vacuous", "unreadable"]
_LONGEST_LIST = 72  # of a counterexample's values on one line
_WIDEST_ALIGNED = 64  # of a formula in a proof that has its reason beside it


@dataclass(frozen=True)
class Printed:
    text: str
    latex: str


@dataclass(frozen=True)
class ProofLine:
    """A fact that the proof uses, or a remark if there is no formula."""

    formula: Printed | None
    reason: str  # prose, with any formulas in LaTeX between $ signs
    result: str | None = None  # the id of the library result that it comes from
    level: int = 0  # how deep it stands within an induction or a case


@dataclass(frozen=True)
class Repair:
    """A statement close to a false one, which has been proved."""

    change: str
    claim: Printed
    given: Printed | None = None  # a further given that it needs


@dataclass(frozen=True)
class Alternative:
    """One of the readings of an ambiguous statement."""

    verdict: "Verdict"
    advice: str  # how to write it so that it has no other reading


@dataclass(frozen=True, repr=False)
class Verdict:
    verdict: Outcome
    reading: Printed | None = None  # the claim as it was understood
    given: tuple[Printed, ...] = ()
    message: str = ""  # why it is unreadable, vacuous or open
    proof: tuple[ProofLine, ...] = ()
    axioms: tuple[str, ...] = ()
    counterexample: "Counterexample | None" = None
    repair: Repair | None = None
    tried: int = 0  # instances that met the givens and did not break the claim
    closest: str | None = None  # the one among them that came nearest
    timed_out: bool = False
    used: tuple[int, ...] = ()  # the positions of the givens on which the proof rests
    defaults: tuple[Printed, ...] = ()  # the ranges that were assumed; in a proof, those it needs
    readings: tuple[Alternative, ...] = ()  # if it is ambiguous

    def as_dict(self) -> dict[str, Any]:
        """Ready for `json.dumps`."""
        return as_dict(self)

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_markdown_(self) -> str:
        return as_markdown(self)


def headline_of(verdict: Verdict) -> str:
    if verdict.verdict == "proved":
        holds = "it holds whenever the givens do" if verdict.given else "it always holds"
        return ", ".join(filter(None, (holds, verdict.message)))
    if verdict.counterexample is None:
        return verdict.message
    example = verdict.counterexample
    fault = "false" if example.undefined is None else "undefined"
    sizes = mdp_sizes(example.sizes)
    return f"it is {fault} for an MDP with {sizes}" if sizes else f"it can be {fault}"


def values_of(example: "Counterexample") -> list[str]:
    return example.equations(unsaid=("S", "A"))


def notes_on(verdict: Verdict) -> Iterator[str]:
    example = verdict.counterexample
    if example and min(example.sizes.get("S", 1), example.sizes.get("A", 1)) > 1:
        yield "pairs (s, a) come in the order (0, 0), (0, 1), …"
    if verdict.verdict == "open" and verdict.tried:
        closest = f"; at the closest, {verdict.closest}" if verdict.closest else ""
        yield f"it held on {counted(verdict.tried, 'random instance')}{closest}"
    if verdict.timed_out:
        yield "time ran out, so a longer timeout may decide it"


def repair_in_words(
    repair: Repair, shown: Callable[[Printed], str], prose: Callable[[str], str]
) -> str:
    given = f", given {shown(repair.given)}" if repair.given else ""
    return f"{prose(repair.change)}, and it is proved: {shown(repair.claim)}{given}"


def _reason(line: ProofLine) -> str:
    return line.reason + (f" ({line.result})" if line.result else "")


def proof_text(proof: tuple[ProofLine, ...]) -> Iterator[str]:
    starts = ["  " * line.level + (line.formula.text if line.formula else "") for line in proof]
    width = max((columns(s) for s in starts if columns(s) <= _WIDEST_ALIGNED), default=0)
    for start, line in zip(starts, proof, strict=True):
        reason = readable(_reason(line))
        if line.formula is None:
            yield start + reason
        elif not reason:
            yield start
        elif columns(start) > width:
            yield from (start, f"{' ' * min(width, 8):8}[{reason}]")
        else:
            yield f"{start}{' ' * (width - columns(start))}   [{reason}]"


def _filled(formulas: list[str]) -> list[str]:
    """Lines of them, none of which is broken."""
    rows: list[str] = []
    for formula in formulas:
        if rows and len(rows[-1]) + len(formula) <= _LONGEST_LIST:
            rows[-1] += f", {formula}"
        else:
            rows.append(formula)
    return rows


def as_text(verdict: Verdict) -> str:
    lines, example = [f"{verdict.verdict}: {headline_of(verdict)}"], verdict.counterexample

    def add(label: str, *content: str) -> None:
        start = f"  {label}: "
        lines.extend((" " * len(start) if n else start) + row for n, row in enumerate(content))

    for number, alternative in enumerate(verdict.readings, 1):
        brief = replace(alternative.verdict, proof=(), axioms=(), timed_out=False)
        lines.append(textwrap.indent(f"reading {number} is {as_text(brief)}", "  "))
        lines += [f"    to mean this: {alternative.advice}"] * bool(alternative.advice)
    if verdict.reading and not verdict.readings:
        add("claim", verdict.reading.text)
        add("given", *(given.text for given in verdict.given))
    add("by default", *_filled([default.text for default in verdict.defaults]))
    if example:
        together = ", ".join(values := values_of(example))
        add("counterexample", *([together] if 0 < len(together) <= _LONGEST_LIST else values))
        add("there", example.outcome)
    if verdict.proof:
        lines += ["  proof:", *(f"    {row}" for row in proof_text(verdict.proof))]
    add("axioms", *textwrap.wrap(", ".join(verdict.axioms), 86, break_on_hyphens=False))
    for note in notes_on(verdict):
        add("note", note)
    if verdict.repair:
        add("help", repair_in_words(verdict.repair, lambda formula: formula.text, readable))
    return "\n".join(lines)


def _escaped(words: str) -> str:
    """As entities, which neither Markdown, HTML nor MathJax's search for backslashes acts on."""
    return re.sub(r"[\\`*_{}\[\]<>&#|~!$]", lambda found: f"&#{ord(found[0])};", words)


def _markdown_prose(prose: str) -> str:
    return "".join(f"${piece}$" if math else _escaped(piece) for piece, math in pieces(prose))


def _math(formula: Printed) -> str:
    return f"${formula.latex}$"


def as_markdown(verdict: Verdict) -> str:
    headline, _, caret = headline_of(verdict).partition("\n")
    blocks = [f"**{verdict.verdict}**: {_escaped(headline)}", textwrap.indent(caret, "    ")]
    for number, alternative in enumerate(verdict.readings, 1):
        blocks.append(f"Reading {number} is {as_markdown(replace(alternative.verdict, proof=()))}")
        blocks.append(alternative.advice and f"To mean this, {_escaped(alternative.advice)}.")
    if verdict.readings:
        return "\n\n".join(filter(None, blocks))
    if verdict.reading:
        blocks.append(f"$${verdict.reading.latex}$$")
    if verdict.given:
        blocks.append(f"Given {listed([_math(given) for given in verdict.given])}.")
    if verdict.defaults:
        blocks.append(f"By default, {listed([_math(default) for default in verdict.defaults])}.")
    if example := verdict.counterexample:
        blocks.append("\n".join(f"- {_escaped(value)}" for value in values_of(example)))
        blocks.append(f"There, {_escaped(example.outcome)}.")
    proof = []
    for line in verdict.proof:
        reason = _markdown_prose(_reason(line))
        shown = f"{_math(line.formula)} &emsp; {reason}" if line.formula else reason
        proof.append(f"{'  ' * line.level}- {shown}")
    blocks.append("\n".join(proof))
    blocks += [f"Note: {_escaped(note)}." for note in notes_on(verdict)]
    if verdict.repair:
        blocks.append(f"Help: {repair_in_words(verdict.repair, _math, _markdown_prose)}.")
    return "\n\n".join(filter(None, blocks))


def as_dict(verdict: Verdict) -> dict[str, Any]:
    """Formulas are in LaTeX. A field that says nothing is left out."""
    repair, example = verdict.repair, verdict.counterexample
    fields = {
        "verdict": verdict.verdict,
        "reading": verdict.reading and verdict.reading.latex,
        "given": [given.latex for given in verdict.given],
        "defaults": [default.latex for default in verdict.defaults],
        "message": verdict.message,
        "readings": [as_dict(x.verdict) | {"advice": x.advice} for x in verdict.readings],
        "proof": [
            {
                "formula": line.formula and line.formula.latex,
                "reason": line.reason,
                "result": line.result,
                "level": line.level,
            }
            for line in verdict.proof
        ],
        "axioms": list(verdict.axioms),
        "counterexample": example and example.as_dict(),
        "repair": repair
        and {
            "change": repair.change,
            "claim": repair.claim.latex,
            "given": repair.given and repair.given.latex,
        },
        "tried": verdict.tried,
        "closest": verdict.closest,
        "timed_out": verdict.timed_out,
    }
    kept = ("tried",) if verdict.verdict == "open" else ()
    return {name: value for name, value in fields.items() if value or name in kept}


def in_every_form(verdict: Verdict) -> tuple[str, dict[str, Any], str | None]:
    """As text, as JSON, and its counterexample as a program. None of them holds a term."""
    example = verdict.counterexample
    return as_text(verdict), as_dict(verdict), example.python() if example else None
