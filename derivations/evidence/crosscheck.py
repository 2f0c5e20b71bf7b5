"""Trying a proved result, and each line of its proof, on random instances."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from ..terms import Statement, ops
from ..terms.sampling import is_random
from .construction import OwnMDP, make_plan
from .counterexample import Counterexample
from .exact import Evaluation, Unknown, testable
from .exact.inputs import as_ball
from .fixed_horizons import fixed_horizons, is_staged
from .floats import Unsupported
from .hunt import Hunt, Round
from .runs import Findings, needs_runs, try_on_runs
from .simplify import simplest
from .trial import Trial, inequalities, ranges_over_arrays

_SIZES = ((2, 1), (1, 2), (2, 2), (3, 2), (4, 2), (3, 3))
_CHUNK = 400
_OWN_FLOATS = 200_000  # in the copies of P that a batch on a user's MDP holds
_WORK = 300_000  # floats that may be computed for each instance asked for
_CLIMB_WORK = 20_000_000
_STEPS = 60_000
_PATIENCE = 12  # at most this many times the instances asked for are drawn
_CONFIRMATIONS = 6  # exact evaluations for each statement, beyond which suspects go unchecked
_SHARE_OF_RUNS = 4  # a line about sampled data gets one run for so many of the result's
_CLIMBS = (((2, 1), 25), ((2, 2), 40), ((3, 2), 40), ((4, 2), 40))  # sizes and generations
_LAST_GENERATIONS = 40
_HORIZONS = 4  # choices of a finite horizon and its stages


@dataclass(frozen=True)
class Tally:
    """What was found for one statement."""

    instances: int  # that met the hypotheses
    violations: int  # confirmed exactly; the search stops at the first batch that has any
    unsettled: int  # violations in floating point that exact arithmetic could not decide
    counterexample: Counterexample | None
    sampled: bool = False  # the instances are runs on drawn data, where nothing is exact
    alarm: str | None = None  # what such runs showed that chance does not explain
    obstacle: str | None = None  # why they could not test it


@dataclass(frozen=True)
class CrossCheck:
    result: Tally
    lines: tuple[Tally, ...]
    worst_ratio: float | None  # of an inequality: the side claimed smaller over the other
    quantile_ratio: float | None = None  # the observed (1 − δ)-quantile of the error over its bound

    @property
    def instances(self) -> int:
        return self.result.instances

    @property
    def violations(self) -> int:
        return sum(tally.violations for tally in (self.result, *self.lines))

    @property
    def line(self) -> int | None:
        """The position in `lines`, from 0, of the first that is broken."""
        return next((place for place, tally in enumerate(self.lines) if tally.violations), None)

    @property
    def counterexample(self) -> Counterexample | None:
        """For the first broken line, or else for the result."""
        return (self.result if self.line is None else self.lines[self.line]).counterexample

    @property
    def untried_lines(self) -> tuple[int, ...]:
        """Those whose hypotheses no instance met, apart from the `unchecked_lines`."""
        return tuple(n for n, t in enumerate(self.lines) if not t.instances and not t.sampled)

    @property
    def unchecked_lines(self) -> tuple[int, ...]:
        """Those about sampled data that runs cannot test. Each tally has its `obstacle`."""
        return tuple(n for n, t in enumerate(self.lines) if not t.instances and t.sampled)

    @property
    def alarms(self) -> int:
        return sum(tally.alarm is not None for tally in (self.result, *self.lines))

    @property
    def passed(self) -> bool:
        """A statement that no instance could test has failed."""
        return bool(self.instances) and not (self.violations or self.alarms or self.untried_lines)


def cross_check(
    statement: Statement,
    lines: Iterable[Statement] = (),
    instances: int = 2000,
    seed: int = 0,
    own: OwnMDP | None = None,
) -> CrossCheck:
    """Try the statement and each line on at least this many instances, if that many are found.

    With `own`, the statement is tried in that MDP alone, or `InvalidMDP` says why not.
    """
    check = _alone(own.fitted(statement) if own else statement, instances, seed, own)
    # A proof often ends on the result itself, which has just had the more thorough check.
    known = {statement: check.result} if check.passed else {}
    lines = list(lines)
    for line in lines:
        if line not in known:
            known[line] = _line(line, instances, seed)
    return replace(check, lines=tuple(known[line] for line in lines))


def _alone(statement: Statement, instances: int, seed: int, own: OwnMDP | None) -> CrossCheck:
    if is_staged(statement):
        return _by_horizon(statement, instances, seed, own, climbing=True)
    runs = Findings()
    if needs_runs(statement) or is_random(statement):
        runs = try_on_runs(statement, instances, seed, own=own)
    if needs_runs(statement):
        return CrossCheck(_of_runs(runs), (), runs.ratio, runs.quantile_ratio)
    hunt = Hunt(statement, seed, _STEPS, own=own)
    if own and (given := [*filter(ranges_over_arrays, hunt.statement.given)]):
        obstacle = f"in an MDP of one's own, no search can confirm that {given[0]}"
        return CrossCheck(Tally(0, 0, 0, None, obstacle=obstacle), (), None)
    result = replace(_tally(hunt, instances, climbing=True), alarm=runs.alarm)
    if statement.claim.op is ops.GE and statement.claim.args[0].op is ops.PROBABILITY:
        ratio = None  # the sides of Pr(…) ≥ 1 − δ meet as δ → 0, however loose the bound inside
    elif own:  # too large to work out again exactly
        ratio = max((round(best[0], 6) for best in hunt.tightest.values()), default=None)
    else:
        ratio = _worst_ratio(hunt)
    return CrossCheck(result, (), ratio, runs.quantile_ratio)


def _by_horizon(
    statement: Statement, instances: int, seed: int, own: OwnMDP | None, climbing: bool
) -> CrossCheck:
    if own:
        return CrossCheck(Tally(0, 0, 0, None, obstacle="it is about a finite horizon"), (), None)
    cases = fixed_horizons(testable(statement), _HORIZONS)
    cases = cases if climbing else cases[-2:]
    tried, unsettled, ratios = 0, 0, list[float]()
    for fixed in cases:
        hunt = Hunt(fixed.statement, seed, _STEPS)
        tally = _tally(hunt, -(-instances // len(cases)), climbing and fixed is cases[-1])
        tried, unsettled = tried + tally.instances, unsettled + tally.unsettled
        if tally.counterexample is not None:
            found = fixed.lifted(tally.counterexample)
            if found is not None:
                return CrossCheck(Tally(tried, tally.violations, unsettled, found), (), None)
            unsettled += tally.violations
        ratios += filter(None, [_worst_ratio(hunt)])
    return CrossCheck(Tally(tried, 0, unsettled, None), (), max(ratios, default=None))


def _line(line: Statement, instances: int, seed: int) -> Tally:
    if is_staged(line):
        return _by_horizon(line, instances, seed, None, climbing=False).result
    if not needs_runs(line):
        tally = _tally(Hunt(line, seed, _STEPS), instances, climbing=False)
        if tally.instances or not is_random(line):
            return tally
    return _of_runs(try_on_runs(line, instances // _SHARE_OF_RUNS, seed, thorough=False))


def _of_runs(runs: Findings) -> Tally:
    return Tally(runs.runs, 0, 0, None, True, runs.alarm, runs.obstacle)


def _tally(hunt: Hunt, wanted: int, climbing: bool) -> Tally:
    checks = _CONFIRMATIONS
    for trial in _trials(hunt, wanted, climbing):
        if climbing:
            hunt.note_ratio(trial)
        suspects = list(hunt.suspects(trial, 2, 0))[: max(checks, int((trial.score > 1e-3).any()))]
        checks -= len(suspects)
        found = [(point, exact) for point in suspects if (exact := hunt.confirm(point))]
        if found:
            return Tally(hunt.tried, len(found), hunt.unsettled, simplest(hunt, *found[0]))
    return Tally(hunt.tried, 0, hunt.unsettled, None)


def _trials(hunt: Hunt, wanted: int, climbing: bool) -> Iterator[Trial]:
    count = max(16, min(_CHUNK, -(-wanted // len(_SIZES))))
    if hunt.own:
        count = max(16, min(count, _OWN_FLOATS // hunt.own.mdp.P.size))
    rounds = max(len(_SIZES), _PATIENCE * wanted // count)
    for number, sizes in zip(range(rounds), cycle(_SIZES)):
        if (hunt.tried >= wanted and number >= len(_SIZES)) or hunt.work > _WORK * wanted:
            break
        variant = (0, 0, 0, 1, 0, 0, 3, 5)[number % 8]
        try:
            yield hunt.explore(Round(sizes, count, variant))
        except Unsupported:  # perhaps only too large
            count = max(16, count // 2)
    if climbing and (inequalities(hunt.statement.claim) or hunt.tried < wanted):
        for number, (sizes, generations) in enumerate(_CLIMBS[1:3] if hunt.own else _CLIMBS):
            with suppress(Unsupported):
                yield (start := hunt.explore(Round(sizes, count, variant=number % 2)))
                yield hunt.climb(
                    start, 6, generations // (4 if _is_tight(hunt) else 1), _CLIMB_WORK
                )
        # A loss from a wrong choice is sharpest with one state, where there is least to line up.
        for variant in (0, 1) if "A" in _sets(hunt) and not hunt.own else ():
            with suppress(Unsupported):
                if not _is_tight(hunt, 1e-3):
                    yield (start := hunt.explore(Round((1, 2), count, variant)))
                    yield hunt.climb(start, 6, _LAST_GENERATIONS, _CLIMB_WORK)


def _sets(hunt: Hunt) -> list[str]:
    return make_plan(hunt.statement, 0, hunt.own).index_sets


def _is_tight(hunt: Hunt, within: float = 1e-6) -> bool:
    return any(ratio > 1 - within for ratio, _, _ in hunt.tightest.values())


def _worst_ratio(hunt: Hunt) -> float | None:
    ratios: list[float] = []
    for estimate, trial, row in sorted(hunt.tightest.values(), key=lambda best: -best[0])[:8]:
        if ratios and max(ratios) >= min(estimate, 1) - 1e-4:
            break
        for _, evaluation in hunt.versions(trial.only(row), coarse=False):
            if found := _ratios(hunt.statement, evaluation):
                ratios += found
                break
    return max(ratios, default=None)


def _ratios(statement: Statement, evaluation: Evaluation) -> list[float]:
    """Where a side is known only within bounds, the lower end of the ratio."""
    ratios = []
    for relation in inequalities(statement.claim):
        sides = [evaluation(side) for side in relation.args]
        if not any(isinstance(side, Unknown) for side in sides):
            entries = [np.ravel(np.array(side, object)) for side in sides]
            for pair in zip(*entries[:: 1 if relation.op in (ops.LE, ops.LT) else -1], strict=True):
                smaller, larger = map(as_ball, pair)
                if larger > 0:
                    ratios.append(round(float((smaller / larger).lower()), 12))
    return ratios
