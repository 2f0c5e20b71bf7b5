"""A condition on numbers that is said to be the one before it, solved or rearranged.

That it follows is not enough: a sample size that is too small follows from the right one.
"""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import NamedTuple

from ..evidence import Counterexample, refute
from ..proving import SEARCH_SHARE
from ..terms import REAL, Statement, Term, ops
from ..verdict import Verdict
from .cues import RELATION, words
from .deciding import prove_any
from .lines import Line, uses

_SAME = words(
    r"equivalent(?:ly| to)|the same (?:as|thing)|if and only if|iff|(?:exactly|precisely) when"
)
_LOOSE = words(r"up to|roughly|essentially|order|constants?|not|almost|nearly")


class Pair(NamedTuple):
    earlier: Statement
    later: Statement
    by_sign: bool  # ⟺ is written, where words might be meant loosely
    required: bool  # the earlier one has to be met, so the later one must at least suffice


def _is_condition(line: Line) -> bool:
    if not (line.relation and line.alone and len(line.readings) == 1):
        return False
    numbers = line.term.free and all(v.sort.is_scalar for v in line.term.free)
    rounded = uses(line.term, (ops.CEIL, ops.FLOOR)) or "." in line.text
    return bool(numbers) and line.term.op in (ops.LE, ops.LT, ops.GE, ops.GT) and not rounded


def restated(line: Line, lines: Sequence[Line]) -> Line | None:
    """The condition to which this one is said to be equivalent."""
    before, lead = lines[line.number - 1], line.setting.before.rpartition(RELATION)[2]
    if not (line.number and line.relation and _is_condition(line) and _is_condition(before)):
        return None
    said = line.relation.arrow == "iff" or _SAME.search(lead)
    adjacent = line.setting.sentence == before.setting.sentence
    loose = _LOOSE.search(lead) or line.setting.denied
    return before if said and adjacent and not loose and line.role != "marked-false" else None


def both_ways(pair: Pair, seed: int, timeout: float) -> Verdict:
    """The message of a refutation says which of the two holds at the counterexample."""
    deadline = time.monotonic() + SEARCH_SHARE * timeout
    earlier, later = pair.earlier, pair.later
    given = tuple(dict.fromkeys([*earlier.given, *later.given]))
    ranges = tuple(dict.fromkeys([*earlier.ranges, *later.ranges]))
    # Letters in such conditions stand for positive numbers.
    positive = [v > 0 for v in sorted(earlier.free | later.free, key=str) if v.sort == REAL]

    def where(holds: bool) -> Counterexample | None:
        """An instance at which the later one holds or fails, and the earlier one does not."""
        claim = _bound(later.claim, reverse=holds)
        other = ~_bound(earlier.claim, reverse=not holds)
        statement = Statement(claim, (*given, *positive, other), ranges)
        found = refute(statement, seed, "quick", deadline).counterexample
        return found if found and found.undefined is None else None

    weaker, stronger = where(holds=True), where(holds=False)
    if weaker and (stronger or pair.by_sign or pair.required):
        return Verdict(
            "refuted", message="it can hold where that line fails", counterexample=weaker
        )
    if stronger and pair.by_sign:
        return Verdict(
            "refuted", message="it can fail where that line holds", counterexample=stronger
        )
    for known, wanted in ((later, earlier), (earlier, later)):
        statement = Statement(wanted.claim, (*given, known.claim), ranges)
        verdict = prove_any([statement], False, seed, deadline - time.monotonic()).verdict
        if verdict.verdict != "proved":
            return Verdict("open")
    return verdict


def _bound(condition: Term, *, reverse: bool) -> Term:
    """With equality allowed, since a mere tie is no mistake."""
    rises = condition.op in (ops.LE, ops.LT)
    return (ops.LE if rises != reverse else ops.GE)(*condition.args)
