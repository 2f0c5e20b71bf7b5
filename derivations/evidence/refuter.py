"""Looking for a counterexample to a statement."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ..terms import Statement
from .counterexample import Counterexample
from .floats import Unsupported
from .hunt import Hunt, Round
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
    steps: int  # for one exact evaluation
    checks: int  # exact evaluations of suspects
    ties: int  # exact evaluations of ties


_SMALL = ((1, 1), (2, 1), (1, 2), (2, 2), (3, 1), (3, 2))
_LARGE = ((4, 2), (6, 1), (2, 4), (12, 1), (1, 12), (4, 3), (30, 1))
_EFFORTS = {
    "quick": _Effort(
        (
            (Round((1, 1), 96), 0),
            (Round((2, 1), 96), 0),
            (Round((1, 2), 96, variant=1), 0),
            (Round((2, 2), 128, variant=2), 0),
            (Round((3, 2), 96), 0),
        ),
        steps=10_000,
        checks=4,
        ties=1,
    ),
    "thorough": _Effort(
        (
            *((Round(sizes, 300, variant), 0) for variant in (0, 1, 2) for sizes in _SMALL),
            *((Round(sizes, 300, variant), 25) for sizes in _SMALL for variant in (0, 1)),
            *((Round(sizes, 200, reach=300), 8) for sizes in _SMALL[:3]),
            *((Round(sizes, 100, variant=n % 2), 12) for n, sizes in enumerate(_LARGE)),
            (Round((1, 1), 100, reach=3000), 0),
            *((Round(_SMALL[n % 5 + 1], 300, variant=n), 40) for n in range(3, 13)),
        ),
        steps=200_000,
        checks=60,
        ties=12,
    ),
}


def refute(
    statement: Statement,
    seed: int = 0,
    effort: Literal["quick", "thorough"] = "thorough",
    deadline: float | None = None,
) -> Search:
    """Search for a counterexample. `deadline`, on the clock of `time.monotonic`, is a backstop."""
    if effort not in _EFFORTS:
        raise ValueError(f"there is no effort {effort!r}: choose from {', '.join(_EFFORTS)}")
    budget = _EFFORTS[effort]
    hunt = Hunt(statement, seed, budget.steps, deadline)
    checks, ties, found = budget.checks, budget.ties, None
    for number, trial in enumerate(_trials(hunt, budget)):
        hunt.note_ratio(trial)
        for point in hunt.suspects(trial, min(checks, 2), min(ties, 1)):
            if point.gap[0] < 0:
                ties -= 1
            else:
                checks -= 1
            if instance := hunt.confirm(point):
                found = hunt.counterexample(point, instance)
                break
        checks = max(checks, int(number % 4 == 3))  # false alarms never end the search
        if found or hunt.out_of_time:
            break
    ratios = [min(ratio, 1.0) for ratio, _, _ in hunt.tightest.values()]
    closest = None if found else max(ratios, default=None)
    return Search(found, hunt.tried, closest, not found and hunt.out_of_time)


def _trials(hunt: Hunt, budget: _Effort) -> Iterator[Trial]:
    for round, generations in budget.rounds:
        try:
            start = hunt.explore(round)
            yield start
            if generations:
                yield hunt.climb(start, 8, generations)
        except Unsupported:
            continue
