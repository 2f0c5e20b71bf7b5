"""The homework as students get it. Only what the sheet shows is copied into it."""

import json
from collections.abc import Mapping
from dataclasses import replace

from .assignment import CREDIT, FORMAT, Homework, Problem


def without_key(homework: Homework) -> Homework:
    problems = tuple(
        Problem(
            x.id, x.points, CREDIT, x.question, x.given, claim=x.claim, allowed=x.allowed,
            formula=bool(x.answer or x.formula), deterministic=x.deterministic, uses=x.uses,
            letters=x.letters,
        )
        for x in homework.problems
    )  # fmt: skip
    return replace(homework, problems=problems, source="")


def _value(value: object) -> str:
    """JSON's strings, numbers and lists are TOML's too."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


def _table(heading: str, fields: Mapping[str, object]) -> str:
    lines = (f"{name} = {_value(value)}" for name, value in fields.items() if value is not None)
    return "\n".join([heading, *lines]).strip()


def as_toml(homework: Homework) -> str:
    top = {"format": FORMAT, "student": True, "title": homework.title}
    tables = [_table("", top | {"instructions": homework.instructions or None})]
    letters = homework.problems[0].letters
    for name, pairs in (("symbols", letters.symbols), ("aliases", letters.aliases)):
        tables += [_table(f"[notation.{name}]", {_value(x): y for x, y in pairs})] * bool(pairs)
    for x in without_key(homework).problems:
        said = {
            "question": x.question, "given": x.given, "deterministic": x.deterministic,
            "claim": x.claim, "uses": [each.id for each in x.uses], "formula": x.formula,
        }  # fmt: skip
        fields = {"id": x.id, "points": x.points, **{k: v or None for k, v in said.items()}}
        tables.append(_table("[[problem]]", fields | {"allowed": x.allowed}))
    return "\n\n".join(tables) + "\n"
