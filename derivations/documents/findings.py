"""What checking says of a document, as data and for a terminal, a script or GitHub."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from ..verdicts.prose import columns, counted, listed, readable
from ..verdicts.verdict import Printed, Verdict, headline_of, notes_on, repair_in_words, values_of
from .source.pieces import Notice, Piece, Place, Relation
from .source.splitting import MARKUPS

Outcome = Literal[
    "refuted", "suspect", "needs-given", "proved", "follows", "assumed", "open", "ambiguous",
    "vacuous", "unreadable", "skipped", "marked-false",
]  # fmt: skip
SETTLED = ("proved", "follows", "assumed", "skipped", "marked-false")
_LEVELS = {"refuted": "error", "suspect": "warning", "needs-given": "warning", "vacuous": "warning"}
_COMMENTS = {"latex": "% {}", "markdown": "<!-- {} -->", "rst": ".. {}"}
_WIDEST = 100  # of a source line as it is shown


@dataclass(frozen=True)
class Finding:
    place: Place
    verdict: Outcome
    reading: Printed
    message: str = ""
    evidence: Verdict | None = None  # with the proof, or the counterexample and a repair
    rests_on: tuple[Place, ...] = ()
    given: str = ""  # that would settle it
    sentence: str = ""  # of the text, which may state that given
    relation: Relation | None = field(default=None, repr=False)
    timed_out: bool = False  # with more time, it might have been proved or refuted
    symbols: tuple[tuple[str, str], ...] = ()  # each in LaTeX, with what it was taken to be

    @property
    def comment(self) -> str:
        """The given as a comment, ready to paste before the step."""
        markup = MARKUPS.get("." + self.place.file.rpartition(".")[2].lower(), "latex")
        return _COMMENTS[markup].format(f"derive: given {self.given}")

    @property
    def headline(self) -> str:
        example = self.evidence and self.evidence.counterexample
        if (
            self.verdict in ("refuted", "suspect", "needs-given", "open")
            and self.evidence
            and example
        ):
            false = headline_of(self.evidence).replace("it ", "this step ", 1)
            joint = "and" if self.verdict == "suspect" else "but"
            doubted = f"{false} as it is read, {joint} {self.message}"
            return (self.message or false) if self.verdict == "refuted" else doubted
        if self.verdict == "follows":
            lines = [
                str(place.line)
                if place.file == self.place.file
                else f"{place.line} of {place.file}"
                for place in self.rests_on
            ]
            lines = list(dict.fromkeys(lines))
            rests = f"it follows from line{'s' * (len(lines) > 1)} {listed(lines)}"
            return ", ".join(filter(None, [rests, self.message]))
        return self.message or {"proved": "it is proved"}.get(
            self.verdict, "it is false on purpose"
        )

    def notes(self) -> Iterator[tuple[str, str]]:
        """What there is to say beneath the headline, each with its label."""
        if self.verdict not in ("unreadable", "skipped"):
            yield "step", self.reading.text
        evidence = self.evidence
        if evidence and (example := evidence.counterexample) and (values := values_of(example)):
            yield "counterexample", ", ".join(values)
        if evidence and evidence.defaults and self.verdict in ("proved", "follows"):
            yield "by default", ", ".join(default.text for default in evidence.defaults)
        for note in notes_on(evidence) if evidence else ():
            yield "note", note
        if evidence and evidence.repair:
            yield (
                "help",
                repair_in_words(evidence.repair, lambda shown: shown.text, readable),
            )
        if self.given:
            yield "text", f'"{readable(self.sentence)}"'.replace("§", "…")
            yield "help", "if that is what it means, say so before the step:"
            yield "", self.comment

    def as_dict(self) -> dict[str, Any]:
        """Ready for `json.dumps`. Formulas are in LaTeX."""
        place, evidence = self.place, self.evidence.as_dict() if self.evidence else {}
        kept = ("defaults", "proof", "counterexample", "repair", "tried")
        fields = {
            "message": self.headline,
            "rests_on": [{"file": other.file, "line": other.line} for other in self.rests_on],
            "comment": self.given and self.comment,
            "sentence": self.sentence,
            **{name: evidence.get(name) for name in kept},
            "timed_out": self.timed_out,
        }
        return {
            "file": place.file,
            "line": place.line,
            "column": place.column,
            "verdict": self.verdict,
            "reading": self.reading.latex,
            **{name: value for name, value in fields.items() if value},
        }

    def as_text(self) -> str:
        example = self.evidence and self.evidence.counterexample
        head = f"{_LEVELS.get(self.verdict, 'note')}[{self.verdict}]: {self.headline}"
        return diagnostic(head, self.place, example.outcome if example else "", self.notes())

    def as_annotation(self) -> str:
        """A workflow command of GitHub Actions."""
        example = self.evidence and self.evidence.counterexample
        notes = [f"{label}: {note}".removeprefix(": ") for label, note in self.notes()]
        message = "\n".join([self.headline, *([example.outcome] if example else []), *notes])
        return annotation(_LEVELS.get(self.verdict, "notice"), self.verdict, self.place, message)


@dataclass(frozen=True, repr=False)
class Report:
    file: str
    findings: Sequence[Finding]
    notices: Sequence[Notice]
    pieces: Sequence[Piece]
    crashes: Sequence[Notice] = ()  # the steps on which a worker died, or met an internal error

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __repr__(self) -> str:
        shown = [finding.as_text() for finding in self if finding.verdict in _LEVELS]
        return "\n\n".join([*shown, summary([self])])


def is_alarming(finding: Finding) -> bool:
    return finding.verdict in _LEVELS


def summary(checked: Sequence[Report]) -> str:
    """Every verdict is counted, so that "no errors" is not taken for "all checked"."""
    findings = [finding for report in checked for finding in report]
    counts = Counter(finding.verdict for finding in findings)
    rare = ("ambiguous", "vacuous", "skipped", "marked-false")
    parts = [f"{counts[v]:,} {v}" for v in get_args(Outcome) if counts[v] or v not in rare]
    accidents = {
        "timed out": sum(finding.timed_out for finding in findings),
        "crashed": sum(len(report.crashes) for report in checked),
    }
    unfinished = "".join(f"; {count:,} {what}" for what, count in accidents.items() if count)
    return f"{counted(counts.total(), 'relation')}: {', '.join(parts)}{unfinished}"


def printable(text: str) -> str:
    """A document cannot send escape codes to the terminal."""
    return "".join(char if char.isprintable() else " " for char in text)


def diagnostic(
    head: str, place: Place, label: str = "", notes: Iterable[tuple[str, str]] = ()
) -> str:
    source, start = printable(place.source).rstrip(), place.column - 1
    if start > _WIDEST * 3 // 4:
        source, start = "…" + source[start - _WIDEST // 2 :], _WIDEST // 2 + 1
    source = source if len(source) <= _WIDEST else source[:_WIDEST] + "…"
    carets = " " * columns(source[:start]) + "^" * max(1, min(place.width, len(source) - start))
    margin = " " * len(str(place.line))
    rows = [
        head,
        f"{margin}--> {place}",
        f"{margin} |",
        f"{place.line} | {source}",
        f"{margin} | {carets} {label}".rstrip(),
        *(f"{margin} = {name}: {note}" if name else f"{margin}   {note}" for name, note in notes),
    ]
    return "\n".join(map(printable, rows))


def annotation(level: str, title: str, place: Place | str, message: str) -> str:
    """`place` may be a whole file."""

    def escaped(text: str, signs: str) -> str:
        return printable("".join(f"%{ord(char):02X}" if char in signs else char for char in text))

    file = escaped(place if isinstance(place, str) else place.file, "%\r\n:,")
    within = "" if isinstance(place, str) else f",line={place.line},col={place.column}"
    return f"::{level} file={file}{within},title={title}::" + escaped(message, "%\r\n")
