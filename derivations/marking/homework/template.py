"""The comments that part a template into its answers, whatever is written between them."""

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

_QUESTION, _ANSWER = (
    "Question {}: keep this line.",
    "Answer {}: write below, and keep this line. ({})",
)
_MARKER = re.compile(
    r"(?m)^[ \t]*(?:%+|<!--) *(?:Question .+: keep this line\."
    r"|Answer (?P<id>.+): write below, and keep this line\. \((?P<check>\w+)\)) *(?:-->)?"
)


class Filled(NamedTuple):
    id: str
    answer: str
    misplaced: str  # the question, if something has been typed into it


def _check(question: str) -> str:
    return format(zlib.crc32("".join(question.split()).encode()), "08x")


def framed(name: str, question: str, is_latex: bool) -> str:
    comment = "%%% {}" if is_latex else "<!-- {} -->"
    first, second = _QUESTION.format(name), _ANSWER.format(name, _check(question))
    return f"{comment.format(first)}\n{question}\n\n{comment.format(second)}\n\n"


def filled_in(text: str) -> Iterator[Filled]:
    """Nothing, unless the text was made from a template."""
    markers = list(_MARKER.finditer(text))
    for before, marker, after in zip([None, *markers], markers, [*markers[1:], None], strict=False):
        if marker["id"]:
            question = text[before.end() : marker.start()] if before else ""
            answer = text[marker.end() : after.start() if after else len(text)]
            yield Filled(marker["id"], answer, question * (_check(question) != marker["check"]))
