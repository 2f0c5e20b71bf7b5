"""One verdict on a statement that may be read in several ways."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from ..syntax import Interpretation
from ..verdicts.verdict import Alternative, Verdict
from .decision import judge, unjudged

_SHARE_OF_THE_FIRST = 0.6  # the usual reading is the likeliest to need a long search


def judge_readings(
    readings: Sequence[Interpretation],
    *,
    seed: int,
    timeout: float,
    on_found: Callable[[], None],
    on_refuted: Callable[[Verdict], None],
) -> Verdict:
    """The verdict on which they all agree, or else `ambiguous`. Options are as for `judge`."""
    usual = readings[0].statement
    if not readings[1:]:
        return judge(usual, seed=seed, timeout=timeout, on_found=on_found, on_refuted=on_refuted)
    found_at: list[float] = []

    def found() -> None:
        found_at.append(time.monotonic())
        on_found()

    judged: dict[int, Verdict] = {}
    for at, reading in enumerate(readings):
        if reading.follows_from in judged and judged[reading.follows_from].verdict == "proved":
            continue
        share = 1 / (len(readings) - at) if at else _SHARE_OF_THE_FIRST
        started, found_at[:] = time.monotonic(), []
        verdict = judge(
            reading.statement, seed=seed, timeout=share * timeout, on_found=found, repair=False
        )
        if reading.approximate and verdict.verdict == "refuted":
            verdict = unjudged(reading.statement, "π is known here only to four decimals")
        judged[at] = verdict
        # The clock stands still while library lemmas are proved.
        timeout -= (found_at[-1] if verdict.verdict == "proved" else time.monotonic()) - started
    # Nobody means givens that contradict each other, if they can be read so that they do not.
    meant = {at: v for at, v in judged.items() if v.verdict != "vacuous"} or judged
    at, first = next(iter(meant.items()))
    late = any(verdict.timed_out for verdict in meant.values())
    if any(verdict.verdict != first.verdict for verdict in meant.values()):
        each = tuple(Alternative(v, readings[at].advice) for at, v in meant.items())
        message = "it can be read in more than one way, and the verdicts differ"
        return Verdict(
            "ambiguous", first.reading, first.given, message, readings=each, timed_out=late
        )
    if first.verdict != "refuted":
        return replace(first, timed_out=late)
    on_refuted(first)
    again = judge(readings[at].statement, seed=seed, timeout=timeout, on_found=on_found)
    return replace(first, repair=again.repair)
