"""A page that shows a document with each step marked. It has no script, and loads nothing."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from xml.etree import ElementTree

import jinja2
from markupsafe import Markup

from ..syntax.as_mathml import mathml as typeset
from ..verdicts.prose import pieces as stretches
from .findings import Finding, Report, is_alarming, summary
from .source.pieces import Formula, Prose, Relation, Structure

_HARMLESS = re.compile(
    "displaystyle|linethickness|column.*|mathvariant|stretchy|fence|form|accent|[lr]space|width|m..size"
)
_SIZES = re.compile(r"\\[Bb]igg?[lrm]?(?= *\\)")  # after one, the converter would print \{ as it is
_LONGEST = 5000  # of a formula that is typeset


@dataclass
class _Block:
    kind: str  # heading, paragraph or display
    title: str = ""
    parts: list[Prose | Formula] = field(default_factory=list)


def mathml(latex: str, display: bool = False) -> Markup:
    """The formula is a stranger's, so no link or style in it is kept."""
    try:
        source = typeset(_SIZES.sub("", latex), display=display) if len(latex) <= _LONGEST else ""
        root = ElementTree.fromstring(source)
    except Exception:  # the converter has no one error of its own
        return Markup("<code>{}</code>").format(latex)
    for element in root.iter():
        element.attrib = {k: v for k, v in element.attrib.items() if _HARMLESS.fullmatch(k)}
    return Markup(ElementTree.tostring(root, encoding="unicode", short_empty_elements=False))


def _prose(text: str) -> Markup:
    return Markup("").join(mathml(part) if math else part for part, math in stretches(text))


def _blocks(report: Report) -> list[_Block]:
    blocks = [_Block("paragraph")]
    for piece in report.pieces:
        if isinstance(piece, Structure):
            if piece.kind == "heading":
                blocks.append(_Block("heading", piece.name))
            blocks.append(_Block("paragraph", piece.name.capitalize() * (piece.kind == "begin")))
        elif isinstance(piece, Formula) and piece.display:
            blocks += [_Block("display", parts=[piece]), _Block("paragraph")]
        elif isinstance(piece, Prose | Formula):
            blocks[-1].parts.append(piece)
    return [block for block in blocks if block.parts or block.kind == "heading"]


def page(reports: Sequence[Report]) -> str:
    findings = [finding for report in reports for finding in report]
    by_relation = {finding.relation: finding for finding in findings if finding.relation}
    numbers = {id(finding): number for number, finding in enumerate(findings)}

    def marked(formula: Formula) -> list[tuple[Relation, Finding | None]]:
        rows = [(relation, by_relation.get(relation)) for relation in formula.relations]
        return rows if any(finding for _, finding in rows) else []

    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"mathml": mathml, "prose": _prose}
    template = files(__package__).joinpath("page.jinja").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        documents=[(report, _blocks(report)) for report in reports],
        summary=summary(reports),
        alarming=[finding for finding in findings if finding.relation and is_alarming(finding)],
        others=[finding for finding in findings if not finding.relation],
        marked=marked,
        anchor=lambda finding: f"step-{numbers[id(finding)]}",
    )
