"""The page on which equivalent answers stand together."""

from collections.abc import Sequence
from importlib.resources import files

import jinja2
from markupsafe import Markup

from ...verdicts.prose import counted, pieces
from ..proofs import StepFinding
from .grouping import Group
from .points import Award, Marking, figure
from .submissions import shortened

_MOST_LINES = 400  # of a proof that are shown


def _marked_lines(mark: Award) -> list[tuple[str, list[StepFinding]]]:
    """Each line of a proof, with the steps whose signs stand on it."""
    lines = enumerate(mark.answer.text.split("\n")[:_MOST_LINES], start=1)
    return [(text, [x for x in mark.finding.steps if x.line == at]) for at, text in lines]


def _mathml(latex: str) -> Markup:
    from ...documents.page import mathml  # a homework with no formula need not wait for it

    return mathml(latex)


def _prose(text: str) -> Markup:
    return Markup("").join(_mathml(part) if math else part for part, math in pieces(text))


def page(marking: Marking, groups: Sequence[Group]) -> bytes:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {"counted": counted, "figure": figure, "shortened": shortened}
    environment.filters |= {"marked_lines": _marked_lines, "mathml": _mathml, "prose": _prose}
    template = environment.from_string((files(__package__) / "page.html.jinja").read_text("utf-8"))
    problems = []
    for problem in marking.homework.problems:
        own = [group for group in groups if group.first.problem is problem]
        points = [s.marks[problem.id].points for s in marking.students]
        known = [each for each in points if each is not None]
        mean = round(sum(known) / len(known), 2) if len(known) == len(points) else None
        problems.append((problem, own, mean, len(points) - len(known)))
    texts = len({(mark.problem.id, mark.answer.text) for mark in marking.marks})
    return template.render(marking=marking, texts=texts, problems=problems).encode()
