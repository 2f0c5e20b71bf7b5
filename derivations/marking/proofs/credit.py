"""How much of a proof stands: the share of the points to suggest, and the reason for it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...kernel import normal_form
from ...syntax import Reading
from ...terms import Term, ops
from ...verdicts.prose import listed
from .outcome import Conclusion, Weigher
from .target import entry

FOR_A_SLIP = 0.9
_FOR_ITS_STEPS, _FOR_THE_REST, _FOR_NO_FAULT = 0.5, 0.25, 0.25
_FAULTS = {
    "false": "The first false step is",
    "leap": "The first step that is not justified is",
    "unreadable": "The first step that could not be read is",
    "open": "The first step that was not decided is",
}


class Credit(NamedTuple):
    share: float | None
    account: str
    slip: bool = False


def _lines(numbers: Sequence[int]) -> str:
    distinct = sorted({*numbers})
    return f"line{'s' * bool(distinct[1:])} {listed([*map(str, distinct)])}"


def is_established(milestone: Term, weigher: Weigher) -> bool:
    """By lines that hold outright. One that needs no lines has to be written down."""
    view, target = weigher.outright(milestone), weigher.target
    if not target.follows_from([], milestone):
        return target.follows_from(view.own, milestone)
    if milestone.op not in ops.RELATIONS:
        return False
    written = [side for line in view.lines if line.op in ops.RELATIONS for side in line.args]
    indices = {v for side in written for v in side.free if v.sort.is_index}
    found = [
        {x for x in written if normal_form(x) in map(normal_form, [side, *entry(side, indices)])}
        for side in milestone.args
    ]
    return all(found) and len(found[0] | found[1]) > 1


def _rest_follows(weigher: Weigher) -> bool:
    """Whether the claim is reached once the steps that fail are granted."""
    judge, last = weigher.walk.judge, weigher.argument.steps[-1]
    claim = replace(last, readings=[Reading(weigher.target.claim, ())])
    if weigher.is_reached or judge.follows(claim):
        return True
    granted = [
        x for term in judge.unsupported for x in judge.target.for_all(term, judge.target.fixed)
    ]
    sound = not any(x.status == "false" for x in weigher.findings.values())
    return (
        sound and bool(granted) and judge.target.follows_from([*weigher.outright().own, *granted])
    )


def credit_for(decision: Conclusion, weigher: Weigher) -> Credit:
    steps, findings = weigher.argument.steps, weigher.findings
    if decision.verdict == "complete":
        return Credit(1.0, "")
    slips = [x.line for x in steps if findings[x].status == "false"]
    if slips and weigher.once_mended().verdict == "complete":
        account = (
            f"Once the slip on {_lines(slips)} is mended, every step holds and gives the claim."
        )
        return Credit(FOR_A_SLIP, account, slip=True)
    whole = weigher.ledger.view(weigher.target.claim, weigher.ledger.facts)
    working = {fact.step for fact in whole.sources(weigher.sizer.work_in(whole))}
    working |= {x for x in steps if x.readings and weigher.target.is_unfolded_by(x.term)}
    held = [x for x in steps if findings[x].status == "holds" and x in working]
    failing = [x for x in steps if findings[x].status in _FAULTS]
    unchecked = all(findings[x].status in ("open", "unreadable") for x in failing)
    if unchecked and not held and decision.verdict != "gap":
        return Credit(None, "No step that does any work could be checked.")
    # Nothing is left to follow from a step that is the claim, unless that is only too large.
    bare = any(
        x.readings
        and weigher.sizer.gives_the_claim(x)
        and not (findings[x].is_true and findings[x].benign)
        for x in failing[:1]
    )
    several = bare or (decision.verdict == "wrong" and len(failing) > 1)
    reaches = bool(held) and not several and (decision.nearly or _rest_follows(weigher))
    share = _FOR_ITS_STEPS * len(held) / (len(held) + len(failing) + (not reaches))
    said = [
        f"Established: {_lines([x.line for x in held])}." if held else "Nothing is established."
    ]
    if failing:
        first = next((x for x in failing if x is decision.step), failing[0])
        said.append(f"{_FAULTS[findings[first].status]} on line {first.line}.")
        if held:
            said.append(
                "The rest follows from it, and gives the claim."
                if reaches and not failing[1:]
                else "Granted all such steps, the claim follows."
                if reaches
                else "The rest does not follow from it to the claim."
            )
    else:
        said.append(
            "What is missing is "
            + ("a link of the argument." if reaches else "the way from there to the claim.")
        )
    faultless = bool(failing) and all(findings[x].benign or not x.readings for x in failing)
    share += (_FOR_THE_REST + _FOR_NO_FAULT * faultless) * reaches
    return Credit(round(min(share, FOR_A_SLIP), 2), " ".join(said))
