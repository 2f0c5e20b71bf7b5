"""Looking for a counterexample to a statement."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ..terms import Statement
from .counterexample import Counterexample, describe
from .floats import Unsupported
from .hunt import WORK_PER_STEP, Hunt, Round
from .simplify import simplest
from .trial import Trial


@dataclass(frozen=True)
class Search:
    counterexample: Counterexample | None
    tried: int  # instances that met the givens
    closest: float | None  # the highest ratio of an inequality's smaller side to its larger
    timed_out: bool = False


@dataclass(frozen=True)
class _Effort:
    rounds: tuple[tuple[Round, int], ...]  # each with the generations to climb from it
    work: int  # in floats computed
    steps: int  # of exact arithmetic, for one instance
    ties: int  # batches from which a tie is evaluated exactly, as rounding may hide a violation


_SMALL = ((1, 1), (2, 1), (1, 2), (2, 2), (3, 1), (3, 2))
_LARGE = ((4, 2), (6, 1), (2, 4), (12, 1), (1, 12), (4, 3), (30, 1))
_EFFORTS = {
    "quick": _Effort(
        (
            (Round((1, 1), 96), 0),
            (Round((2, 1), 128), 0),
            (Round((1, 2), 128, variant=1), 0),
            (Round((2, 2), 128, variant=2), 0),
            (Round((3, 2), 96), 0),
        ),
        work=3_000_000,
        steps=3000,
        ties=1,
    ),
    "thorough": _Effort(
        (
            *((Round(sizes, 300, variant), 0) for variant in (0, 1, 2) for sizes in _SMALL),
            *((Round(sizes, 300), 25) for sizes in _SMALL),
            *((Round(sizes, 300, extreme=True), 10) for sizes in _SMALL[:3]),
            *((Round(sizes, 200, reach=300), 0) for sizes in _SMALL[:3]),
            *((Round(sizes, 100, variant=n % 2), 0) for n, sizes in enumerate(_LARGE)),
            *((Round(sizes, 300, variant=1), 25) for sizes in _SMALL),
            (Round((1, 1), 100, reach=300), 25),
            (Round((1, 1), 100, reach=3000), 0),
            *((Round(sizes, 100, variant=n % 2), 12) for n, sizes in enumerate(_LARGE)),
            *((Round(_SMALL[n % 5 + 1], 300, variant=n), 40) for n in range(3, 19)),
        ),
        work=200_000_000,
        steps=60_000,
        ties=30,
    ),
}


def refute(
    statement: Statement,
    seed: int = 0,
    effort: Literal["quick", "thorough"] = "thorough",
    deadline: float | None = None,
    simplify: bool = True,
) -> Search:
    """Search for a counterexample. `deadline`, on the clock of `time.monotonic`, is a backstop.

    One that nobody will be shown need not be simplified.
    """
    if effort not in _EFFORTS:
        raise ValueError(f"there is no effort {effort!r}: choose from {', '.join(_EFFORTS)}")
    budget = _EFFORTS[effort]
    hunt = Hunt(statement, seed, budget.steps, math.inf if deadline is None else deadline)
    for number, trial in enumerate(_trials(hunt, budget)):
        hunt.note_ratio(trial)
        # Exact work is earned as the search goes on, so early false alarms cannot use it all up.
        spare = hunt.work / 2 + budget.steps * WORK_PER_STEP - hunt.exact_work
        ties = number < budget.ties and hunt.exact_work < budget.work / 10
        for point in hunt.suspects(trial, 2 * (spare > 0), ties):
            if instance := hunt.confirm(point):
                if simplify:
                    return Search(simplest(hunt, point, instance), hunt.tried, None)
                return Search(describe(hunt.statement, instance, [], hunt.steps), hunt.tried, None)
        if hunt.out_of_time:
            break
    ratios = [min(ratio, 1.0) for ratio, _, _ in hunt.tightest.values()]
    return Search(None, hunt.tried, max(ratios, default=None), hunt.out_of_time)


def _trials(hunt: Hunt, budget: _Effort) -> Iterator[Trial]:
    for round, generations in budget.rounds:
        if hunt.work > budget.work:
            return
        try:
            start = hunt.explore(round)
            yield start
            if generations:
                yield hunt.climb(start, 8, generations, budget.work // 25)
        except (Unsupported, RecursionError):
            hunt.work += budget.work // 25
