"""A condition on numbers that is said to be the one before it, solved or rearranged.

That it follows is not enough: a sample size that is too small follows from the right one.
"""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from ..api.search_jobs import SEARCH_SHARE
from ..evidence import Counterexample, refute
from ..judge.decision import confirmed
from ..terms import REAL, Statement, Term, ops
from ..verdicts.verdict import Verdict
from .cues import RELATION, words
from .deciding import prove_all
from .lines import Line, uses
from .rescues import usual_values

_SAME = words(
    r"equivalent(?:ly| to)|the same (?:as|thing)|if and only if|iff|(?:exactly|precisely) when"
)
_SUFFICES = words(
    r"(?:solv|rearrang|isolat|squar)\w+|logs|logarithms|means|reads|becomes"
    r"|suffic(?:es|ient)|enough|implied by|guaranteed"
)
_DONE = re.compile(r"(?:as soon as|once|provided(?: that)?),?$")
_MORE = re.compile(
    rf"[, ]*(?:(?:and|also|that|with) )*{RELATION}|[^{RELATION}]*\b(?:when|if|for|provided)\b"
    rf"|[^{RELATION}]*\band\b[^{RELATION}]*$"
)
_LOOSE = words(r"up to|roughly|essentially|order|constants?|not|almost|nearly")


class Link(NamedTuple):
    earlier: Line
    said: Literal["by a sign", "in words", "to suffice", ""]  # words may be meant loosely
    required: bool  # the earlier one has to be met, so the later one must at least suffice


class Pair(NamedTuple):
    earlier: Statement
    later: Statement
    said: str
    required: bool


def _is_condition(line: Line) -> bool:
    if not (line.relation and line.alone and len(line.readings) == 1):
        return False
    numbers = line.term.free and all(v.sort.is_scalar for v in line.term.free)
    rounded = uses(line.term, (ops.CEIL, ops.FLOOR)) or "." in line.text
    return bool(numbers) and line.term.op in ops.ORDERS and not rounded


def links(lines: Sequence[Line]) -> dict[Line, Link]:
    """Each condition that is said to restate the one just before it."""
    found: dict[Line, Link] = {}
    for before, line in pairwise(lines):
        if not (line.relation and _is_condition(line) and _is_condition(before)):
            continue
        setting, lead = line.setting, line.setting.before.rpartition(RELATION)[2]
        near = setting.paragraph == before.setting.paragraph
        near &= setting.sentence - before.setting.sentence in (0, 1)
        if not near or _LOOSE.search(f"{lead} {setting.after}") or setting.denied:
            continue
        required = before.role == "hypothesis"
        if before in found and found[before].said:
            required = found[before].required
        aimed = before.setting.cue == "wanted" or _DONE.search(before.setting.before)
        wanted = required and (aimed or (before in found and found[before].said))
        # In "it suffices that A and B", neither has to suffice alone.
        whole = line.term.free == before.term.free and not _MORE.match(setting.after)
        if line.relation.arrow == "iff":
            found[line] = Link(before, "by a sign", required)
        elif _SAME.search(lead) and (whole or setting.sentence == before.setting.sentence):
            found[line] = Link(before, "in words", required)
        elif wanted and whole and not (before.inline or line.inline):
            found[line] = Link(before, "to suffice" if _SUFFICES.search(lead) else "", required)
    return {line: link for line, link in found.items() if line.role != "marked-false"}


def both_ways(pair: Pair, seed: int, timeout: float) -> Verdict:
    """The message of a refutation says which holds, and has a place for the earlier line."""
    deadline = time.monotonic() + SEARCH_SHARE * timeout
    earlier, later = pair.earlier, pair.later
    given = tuple(dict.fromkeys([*earlier.given, *later.given]))
    ranges = tuple(dict.fromkeys([*earlier.ranges, *later.ranges]))
    # Letters in such conditions stand for positive numbers, and so do 1 − β and γ − β.
    positive = [v > 0 for v in sorted(earlier.free | later.free, key=str) if v.sort == REAL]
    parts = dict.fromkeys([*earlier.claim.subterms(), *later.claim.subterms()])
    positive += [x > 0 for x in parts if x.op is ops.SUB and x.depth == 2 and not x.loose]
    usual = usual_values(later.claim, ()) if pair.said == "to suffice" else None
    positive += [] if usual is None else [usual]

    def where(holds: bool) -> Counterexample | None:
        """An instance at which the later one holds or fails, and the earlier one does not."""
        claim = _bound(later.claim, reverse=holds)
        other = ~_bound(earlier.claim, reverse=not holds)
        statement = Statement(claim, (*given, *positive, other), ranges)
        found = confirmed(refute(statement, seed, "quick", deadline), statement).counterexample
        return found if found and found.undefined is None else None

    # A symbol that comes or goes may have been given its value in words.
    alike = earlier.claim.free == later.claim.free
    weaker, stronger = (where(holds=True), where(holds=False)) if alike else (None, None)
    if weaker and pair.said and (stronger or pair.said == "by a sign" or pair.required):
        return Verdict("refuted", message="can hold where {} fails", counterexample=weaker)
    if stronger and pair.said == "by a sign":
        return Verdict("refuted", message="can fail where {} holds", counterexample=stronger)
    for known, wanted in ((later, earlier), (earlier, later)):
        statement = Statement(wanted.claim, (*given, known.claim), ranges)
        verdict = prove_all([statement], False, 0, seed, deadline - time.monotonic())
        if verdict.verdict != "proved":
            return Verdict("open")
    return verdict


def _bound(condition: Term, *, reverse: bool) -> Term:
    """With equality allowed, since a mere tie is no mistake."""
    rises = condition.op in (ops.LE, ops.LT)
    return (ops.LE if rises != reverse else ops.GE)(*condition.args)
