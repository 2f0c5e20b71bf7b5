"""A proved repair, as an edit of the author's own text.

An edit is only a guess, since the text has its own letters and macros. It is offered once the
edited document has been checked, and the step is proved there.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from ..documents import relations, split
from ..documents.findings import Finding
from .session import Draft

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
_MARGIN = " \t\r\n&"


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def proved_edit(draft: Draft, finding: Finding, check: Callable[[Draft], None]) -> Edit | None:
    start, end = draft.span(finding)
    at = draft.findings.index(finding)
    for text in dict.fromkeys(_guesses(draft, finding)):
        if text != draft.text[start:end] and _nesting(text) == _nesting(draft.text[start:end]):
            whole = draft.text[:start] + text + draft.text[end:]
            check(edited := Draft(draft.file, whole, stale=draft.stale))
            same = len(edited.findings) == len(draft.findings)
            if same and edited.findings[at].verdict in ("proved", "follows"):
                return Edit(start, end, text)
    return None


def _nesting(text: str) -> tuple[int, int]:
    tokens = _TOKEN.findall(text)
    return tokens.count("{") - tokens.count("}"), tokens.count(r"\left") - tokens.count(r"\right")


def _guesses(draft: Draft, finding: Finding) -> Iterator[str]:
    """New texts for the step, those that keep most of the old one first."""
    evidence, relation = finding.evidence, finding.relation
    if not (relation and evidence and evidence.repair) or evidence.repair.given:
        return
    before, after = (evidence.reading or finding.reading).latex, evidence.repair.claim.latex
    old, new = ([*relations(split(f"${each}$"))] for each in (before, after))
    if not len(old) == len(new) == 1:
        return
    (start, end), sign = draft.span(finding), draft.offset(relation.place)
    left, right = draft.text[start:sign], draft.text[sign + relation.place.width : end]
    middle = draft.text[sign:][: relation.place.width]
    middle = middle if old[0].sign == new[0].sign else new[0].sign + " " * (right[:1] != " ")
    if old[0].left != new[0].left and not left.strip():
        return  # that side is part of the step before
    for first in _rewritten(left, old[0].left, new[0].left):
        for second in _rewritten(right, old[0].right, new[0].right):
            yield first + middle + second


def _rewritten(written: str, before: str, after: str) -> Iterator[str]:
    """One side, with the change that turns `before` into `after`."""
    begin, finish = (
        len(written) - len(written.lstrip(_MARGIN)),
        len(written.rstrip(_MARGIN + ",.;")),
    )
    own, old, new = ([*_TOKEN.finditer(each)] for each in (written, before, after))
    places = {
        block.a + at: own[block.b + at].span()
        for block in _matcher(old, own).get_matching_blocks()
        for at in range(block.size)
    }
    gaps = {at + 1: end for at, (_, end) in places.items()}
    gaps |= {at: start for at, (start, _) in places.items()} | {0: begin, len(old): finish}
    text = written
    for kind, first, stop, new_first, new_stop in _matcher(old, new).get_opcodes()[::-1]:
        if kind == "equal":
            continue
        put = after[new[new_first].start() : new[new_stop - 1].end()] if kind != "delete" else ""
        if kind == "insert" and first in gaps:
            start = end = gaps[first]
        elif kind != "insert" and first in places and stop - 1 in places:
            start, end = places[first][0], places[stop - 1][1]
        else:
            break
        text = _joined(_joined(text[:start], put), text[end:])
    else:
        yield text
    if before != after and own:
        yield written[:begin] + after + written[finish:]


def _matcher(first: list[re.Match[str]], second: list[re.Match[str]]) -> SequenceMatcher[str]:
    return SequenceMatcher(None, [x[0] for x in first], [x[0] for x in second], autojunk=False)


def _joined(first: str, second: str) -> str:
    runs_on = re.search(r"\\[A-Za-z]+$", first) and second[:1].isalpha()
    return first + " " * bool(runs_on) + second.removeprefix(" " * first.endswith(" "))
