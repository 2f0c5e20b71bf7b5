"""Looking for a counterexample to a statement."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from ..terms import Statement
from .counterexample import Counterexample, describe
from .exact import testable
from .fixed_horizons import fixed_horizons, is_staged
from .floats import Unsupported
from .hunt import WORK_PER_STEP, Hunt, Round
from .runs.sources import needs_runs
from .simple_laws import SimpleModel, models
from .simplify import simplest
from .trial import Trial
from .varied_laws import VariedModel, varied_models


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

# One row of a coin model is random, so it gains less from many states than from many tosses.
_WITH_A_COIN = {
    "quick": replace(_EFFORTS["quick"], rounds=_EFFORTS["quick"].rounds[:2]),
    "thorough": replace(
        _EFFORTS["thorough"],
        rounds=(
            *((Round(sizes, 300), 25) for sizes in _SMALL[:2]),
            *((Round(sizes, 100, reach=4), 0) for sizes in ((2, 2), (3, 2)) for _ in range(6)),
            *((Round(sizes, 32, reach=300), 25) for sizes in _SMALL[:2]),
            *((Round(sizes, 100, variant=1), 25) for sizes in ((2, 1), (2, 2), (3, 1))),
        ),
        work=600_000_000,
        steps=200_000,
    ),
}
# Nothing is random in a sure model, and what fails there fails plainly.
_WITH_NO_CHANCE = {
    "quick": _EFFORTS["quick"],
    "thorough": replace(_EFFORTS["thorough"], work=40_000_000),
}
# A missing union bound shows where many rows may each go wrong.
_IN_EVERY_ROW = replace(
    _WITH_A_COIN["thorough"],
    rounds=(
        *((Round(sizes, 64), 15) for sizes in ((2, 2), (2, 2), (2, 3))),
        *((Round((2, 2), 200, variant), 30) for variant in (0, 1)),
        (Round((2, 3), 64), 30),
    ),
)
_WITH_UNEQUAL_LAWS = replace(
    _EFFORTS["thorough"],
    rounds=((Round((1, 1), 200), 0), (Round((1, 1), 100), 10)),
    work=30_000_000,
)

# How many choices of the horizon and the stages are tried, and how hard.
_BRIEFLY = replace(_EFFORTS["quick"], rounds=_EFFORTS["quick"].rounds[:4])
_CLIMBING = replace(
    _EFFORTS["thorough"],
    rounds=(
        (Round((2, 2), 300), 20),
        *((Round(sizes, 200, variant=1), 12) for sizes in ((1, 2), (2, 1), (3, 2))),
    ),
    work=40_000_000,
    ties=2,
)
_WITH_STAGES = {"quick": ((6, _BRIEFLY),), "thorough": ((6, _CLIMBING), (21, _BRIEFLY))}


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
    limit = math.inf if deadline is None else deadline
    if needs_runs(statement):
        return _in_models(statement, seed, effort, limit, simplify)
    if is_staged(statement):
        return _by_horizon(statement, seed, effort, limit, simplify)
    varied = varied_models(testable(statement)) if effort == "thorough" else []
    for model in varied:
        if found := _in_model(model, seed, _WITH_UNEQUAL_LAWS, limit, simplify).counterexample:
            return Search(found, 1, None)
    return _search(statement, seed, _EFFORTS[effort], limit, simplify)


def _by_horizon(
    statement: Statement, seed: int, effort: str, deadline: float, simplify: bool
) -> Search:
    """The shortest horizon first, so that a counterexample has the fewest stages."""
    tried, ratios = 0, list[float]()
    for most, budget in _WITH_STAGES[effort]:
        for fixed in fixed_horizons(testable(statement), most):
            if time.monotonic() > deadline:
                break
            search = _search(fixed.statement, seed, budget, deadline, simplify)
            tried, ratios = tried + search.tried, [*ratios, *filter(None, [search.closest])]
            if search.counterexample and (found := fixed.lifted(search.counterexample)):
                return Search(found, tried, None)
    return Search(None, tried, max(ratios, default=None), time.monotonic() > deadline)


def _in_models(
    statement: Statement, seed: int, effort: str, deadline: float, simplify: bool
) -> Search:
    """Sampled data are given simple laws, and what is found is confirmed for the statement."""
    tried = 0
    for model, budget in _in_turn(models(testable(statement)), effort):
        search = _in_model(model, seed, budget, deadline, simplify)
        tried += search.tried
        if search.counterexample is not None:
            return replace(search, tried=tried)
    return Search(None, tried, None, time.monotonic() > deadline)


def _in_turn(found: list[SimpleModel], effort: str) -> list[tuple[SimpleModel, _Effort]]:
    """With a coin in every row, the searches that most often succeed go first."""
    turns = [
        (model, (_WITH_NO_CHANCE if model.tosses is None else _WITH_A_COIN)[effort])
        for model in found
        if not model.everywhere
    ]
    if len(turns) == len(found) or effort == "quick":
        return turns
    sure, (coin, budget) = turns
    first, rest = (replace(budget, rounds=x) for x in (budget.rounds[:2], budget.rounds[2:]))
    return [(coin, first), (found[-1], _IN_EVERY_ROW), sure, (coin, rest)]


def _in_model(
    model: SimpleModel | VariedModel, seed: int, budget: _Effort, deadline: float, simplify: bool
) -> Search:
    search = _search(model.statement, seed, budget, deadline, simplify)
    found = search.counterexample
    return Search(found and model.lifted(found, 4 * budget.steps, deadline), search.tried, None)


def _search(
    statement: Statement, seed: int, budget: _Effort, deadline: float, simplify: bool
) -> Search:
    hunt = Hunt(statement, seed, budget.steps, deadline)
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
