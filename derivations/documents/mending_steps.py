"""The search for one small edit after which a step is proved."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from ..evidence import Counterexample, Evaluation, refute
from ..judge.explanation import formula
from ..terms import Statement
from ..verdicts.verdict import Repair, Verdict
from .deciding import Clock, where_defined
from .definitions import is_identity
from .slips import Slip, neighbours

_TESTS = 12  # edits that are tried on fresh instances
_PROOFS = 3


class Mended(NamedTuple):
    verdict: Verdict  # with the repair, if there is one
    slip: Slip | None = None


def breaks(example: Counterexample, statement: Statement) -> bool:
    """False too if the example has no value for one of its symbols."""
    return statement.free <= example.values.keys() and Evaluation(
        example.values, example.sizes
    ).breaks(statement)


def mend(statement: Statement, known: Counterexample | None, seed: int, timeout: float) -> Mended:
    """With no counterexample to go by, only an edit that makes an identity is found."""
    clock, tests, proofs = Clock(seed, timeout), _TESTS, _PROOFS
    examples = [known] if known else []
    for slip, words, claim in neighbours(statement.claim):
        if clock.is_late():
            return Mended(Verdict("open", timed_out=True))
        variant = replace(statement, claim=claim)
        if not claim.free <= statement.free:
            continue
        if any(breaks(each, variant) for each in examples):
            continue
        proved = is_identity(claim)
        if not proved and known and tests and proofs:
            tests -= 1
            variant = replace(variant, given=(*variant.given, *where_defined(claim)))
            search = refute(variant, seed, "quick", clock.deadline, simplify=False)
            examples += filter(None, [search.counterexample])
            if search.counterexample is None and search.tried:
                proofs -= 1
                proved = clock.judge(variant).verdict == "proved"
        if proved:
            return Mended(Verdict("open", repair=Repair(words, formula(claim))), slip)
    return Mended(Verdict("open"))
