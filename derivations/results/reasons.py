"""The reasons that a user's proof gives and does not use, and the defaults that it does use."""

from collections.abc import Iterator

from ..library import Result
from ..tactics import Instance, Lemma, ProofError, check_proof, have
from ..tactics.script import Claiming, lines_of
from ..verdicts.prose import listed
from .written_results import WrittenResult


def defaults_used(result: Result) -> Iterator[str]:
    """Of a proved result in LaTeX, whose author may have had other ranges in mind."""
    if isinstance(result, WrittenResult):
        used = [str(part) for part in result.statement.ranges if part in result.proof.hypotheses]
        if used:
            yield f"{result.place}: the proof takes by default that {listed(used)}"


def unused_reasons(result: Result) -> Iterator[str]:
    """Of a proved result. A line does not use a lemma if it follows without it."""
    if isinstance(result, WrittenResult):
        yield from result.unused
        return
    routine = [x for x in result.topic.lemmas if x.routine and x.serial < result.serial]
    for line, under in lines_of(result.steps):
        earlier = [step.conclusion for step in line.reasons if isinstance(step, Claiming)]
        hypotheses = [*result.statement.assumptions, *under, *earlier]
        kept = [reason for reason in line.reasons if isinstance(reason, Lemma | Instance)]
        for reason in list(kept):
            others = [other for other in kept if other is not reason]
            try:
                check_proof(line.claim, hypotheses, [have(line.claim, by=others)], routine)
            except ProofError:
                continue
            kept, lemma = others, reason.lemma if isinstance(reason, Instance) else reason
            yield f"the step {line.claim} is proved without {lemma.name}, which it cites"
