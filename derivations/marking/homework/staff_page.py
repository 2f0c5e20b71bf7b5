"""The page on which equivalent answers stand together."""

from collections.abc import Sequence
from importlib.resources import files

import jinja2

from ...verdicts.prose import counted
from .grouping import Group
from .points import Marking, figure
from .submissions import shortened


def page(marking: Marking, groups: Sequence[Group]) -> bytes:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {"counted": counted, "figure": figure, "shortened": shortened}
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
