"""Telling which problem a heading names: `1a`, `Q1(a)` and `Problem 1.a: …` all name 1a."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

Label = tuple[str, ...]

WORD = r"(?:problem|question|exercise|task|response|answer|solution|prob|ex|q|p)(?![^\W\d_])"
_LONGEST = 200  # characters at the start of a heading that can be its label


class Named(NamedTuple):
    id: str
    rest: str  # what follows the label


def label_of(name: str) -> Label:
    """The runs of digits and of letters, without a leading word such as "problem"."""
    runs = tuple(re.findall(r"\d+|[^\W\d_]+", name.lower()))
    return runs[1:] if len(runs) > 1 and re.fullmatch(WORD, runs[0]) else runs


@cache
def _pattern(name: str) -> re.Pattern[str]:
    label, body = label_of(name), ""
    for before, run in zip(("", *label), label, strict=False):
        if before:
            body += r"[\W_]+" if before.isdigit() and run.isdigit() else r"[\W_]*(?:part\W+)?"
        body += re.escape(run)
    return re.compile(rf"[\W_]*(?:{WORD}[\W_]*)?{body}(?![^\W_]|\.\d)[).:\]]*", re.IGNORECASE)


def named(heading: str, ids: Iterable[str]) -> Named | None:
    """The problem whose label starts the heading; of several, that with the longest label."""
    ends = {name: m.end() for name in ids if (m := _pattern(name).match(heading[:_LONGEST]))}
    if not ends:
        return None
    name = max(ends, key=ends.__getitem__)
    return Named(name, heading[ends[name] :].strip())
