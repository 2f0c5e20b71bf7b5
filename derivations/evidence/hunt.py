"""The search that the cross-check and the refuter share: draw, climb, confirm, shrink."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from numeric_check import Batch, climb, draw, select, shrink

from ..terms import Statement, substitute_sorts
from ..terms.binding import sort_variables
from ..terms.sorts import index_set
from .construction import POSITIONS, Plan, make_plan
from .counterexample import Counterexample, describe
from .exact import Evaluation, Unknown
from .exact.evaluation import opened
from .floats import TIE
from .floats.frame import Rows, flat
from .instances import Instance, instances
from .trial import Trial

_GENES_ALONG_A_SEQUENCE = 6
_VERSIONS = 8  # exact instances tried for one point
_EXACT_SHRINK_TRIES = 60


@dataclass(frozen=True)
class Round:
    """One batch. Index sets take the two sizes in turn: S the first and A the second."""

    sizes: tuple[int, int]
    count: int
    variant: int = 0
    reach: int = 16


def testable(statement: Statement) -> Statement:
    """A statement whose counterexamples are the original's, with any domain made an index set."""
    parts = (statement.claim, *statement.hypotheses)
    sorts = {
        s: index_set(s.name) for part in parts for s in sort_variables(part) if s.kind == "any"
    }
    claim = substitute_sorts(statement.claim, sorts)
    given = tuple(substitute_sorts(part, sorts) for part in statement.given)
    return opened(Statement(claim, given, statement.ranges))


class Hunt:
    def __init__(
        self, statement: Statement, seed: int, steps: int, deadline: float | None = None
    ) -> None:
        self.statement, self.steps, self.deadline = testable(statement), steps, deadline
        self.rng = np.random.default_rng(seed)
        self.tried = 0  # instances that met the hypotheses
        self.unsettled = 0  # violations in floating point that exact arithmetic could not decide
        # For each size, the highest ratio and where it is.
        self.tightest: dict[object, tuple[float, Trial, int]] = {}
        self._checked: set[bytes] = set()

    @property
    def out_of_time(self) -> bool:
        return self.deadline is not None and time.monotonic() > self.deadline

    def explore(self, round: Round) -> Trial:
        plan = make_plan(self.statement, round.variant)
        names = sorted(plan.index_sets, key=lambda name: (name != "S", name))
        sizes = {name: round.sizes[place % 2] for place, name in enumerate(names)}
        if len(names) == 1:
            sizes[names[0]] = round.sizes[0] * round.sizes[1]
        sizes[POSITIONS] = _GENES_ALONG_A_SEQUENCE
        with np.errstate(all="ignore"):
            return self._trial(plan, draw(plan.space, sizes, round.count, self.rng), round.reach)

    def _trial(self, plan: Plan, batch: Batch, reach: int) -> Trial:
        trial = Trial(plan, batch, reach)
        self.tried += int(trial.met.sum())
        return trial

    def climb(self, start: Trial, climbers: int, generations: int, offspring: int = 16) -> Trial:
        """Where climbers from the best of a batch end, or are when one has found a violation."""
        plan, reach, order = (
            start.plan,
            start.setting.reach,
            np.argsort(-start.score, kind="stable"),
        )
        # The very best are often at a harmless limit such as γ → 0, so half start further down.
        spread = np.linspace(climbers, len(order) // 2, climbers - climbers // 2).astype(int)
        best = select(start.batch, order[np.r_[: climbers // 2, spread] % len(order)])

        def score(batch: Batch) -> Rows:
            return self._trial(plan, batch, reach).score

        with np.errstate(all="ignore"):
            ascent = climb(score, plan.space, best, self.rng, offspring)
            for _ in range(generations):
                best, heights = next(ascent)
                if heights.max() > 1e-3 or self.out_of_time:
                    break
        return Trial(plan, best, reach, start.setting.room)

    def note_ratio(self, trial: Trial) -> None:
        row = int((trial.ratios - 1e3 * trial.setting.precision).argmax())
        if np.isfinite(ratio := trial.ratios[row]):
            sizes = tuple(values.shape[1:] for values in trial.batch.values())
            if sizes not in self.tightest or ratio > self.tightest[sizes][0]:
                self.tightest[sizes] = float(ratio), trial, row

    def suspects(self, trial: Trial, limit: int, ties: int) -> Iterator[Trial]:
        """Likely violations, the clearest first; then a few ties, where rounding may hide one."""
        clarity = (
            np.minimum(trial.gap, 0.01) / trial.setting.precision / (1 + trial.setting.furthest)
        )
        violated = np.flatnonzero(trial.violated)
        rows = [*violated[np.argsort(-clarity[violated], kind="stable")][:limit]]
        rows += [*np.flatnonzero(trial.doubtful)[:limit]]
        rows += [*np.flatnonzero(trial.met & (trial.gap == -TIE))[:ties]]
        for row in rows:
            key = b"".join(values[row].tobytes() for values in trial.batch.values())
            if key not in self._checked and not self.out_of_time:
                self._checked.add(key)
                yield trial.only(row)

    def versions(self, point: Trial, coarse: bool = True) -> Iterator[tuple[Instance, Evaluation]]:
        """Exact instances at the point that certainly meet the hypotheses."""
        furthest = int(point.setting.furthest[0])
        for instance in islice(
            instances(point.plan, point.batch, furthest, self.steps, coarse), _VERSIONS
        ):
            evaluation = Evaluation(instance.values, instance.sizes, self.steps)
            if evaluation.meets(self.statement):
                yield instance, evaluation

    def confirm(self, point: Trial) -> Instance | None:
        cleared = False
        for instance, evaluation in self.versions(point):
            if evaluation.breaks(self.statement):
                return instance
            cleared = cleared or not isinstance(evaluation(self.statement.claim), Unknown)
            if cleared and not point.violated[0]:
                break
        self.unsettled += bool(point.violated[0] and not cleared)
        return None

    def counterexample(self, point: Trial, instance: Instance) -> Counterexample:
        """The confirmed instance, or a simpler one that is confirmed too."""
        plan, reach = point.plan, point.setting.reach
        confirmed, tries = (point, instance), _EXACT_SHRINK_TRIES

        def in_floats(batch: Batch) -> Rows:
            trial = Trial(plan, batch, reach, point.setting.room)
            return trial.violated if point.violated[0] else trial.doubtful

        def exactly(batch: Batch) -> Rows:
            nonlocal confirmed, tries
            trial = Trial(plan, batch, reach, point.setting.room)
            failing = np.zeros(len(trial.met), bool)
            for row in np.flatnonzero(trial.met & ~(trial.gap < -TIE))[: min(tries, 12)]:
                if self.out_of_time:
                    break
                tries -= 1
                if found := self.confirm(candidate := trial.only(row)):
                    confirmed, failing[row] = (candidate, found), True
                    break
            return failing

        with np.errstate(all="ignore"):
            seen_in_floats = point.violated[0] or point.doubtful[0]
            if not (seen_in_floats and exactly(shrink(in_floats, plan.space, point.batch))[0]):
                shrink(exactly, plan.space, point.batch)
            idle = self._idle(confirmed[0])
        return describe(self.statement, confirmed[1], idle, self.steps)

    def _idle(self, point: Trial) -> set[str]:
        """Variables that no given mentions and on which neither side was seen to depend."""
        plan, claim, count = point.plan, self.statement.claim, 24
        mentioned = {variable for part in self.statement.given for variable in part.free}
        idle = {v.name for v in self.statement.free - claim.free - mentioned}
        candidates = [v for v in plan.genes if v in claim.free - mentioned and v.sort.is_array]
        if not candidates or not claim.args or claim.args[0].sort.shape is None:
            return idle
        sizes = {axis: size for axis, size in point.setting.sizes.items() if isinstance(size, int)}
        batch = select(point.batch, [0] * (count * len(candidates)))
        others = draw(plan.space, sizes, count, self.rng)
        for place, variable in enumerate(candidates):
            for gene in plan.genes[variable]:
                batch[gene][place * count : (place + 1) * count] = others[gene]
        trial = Trial(plan, batch, point.setting.reach, point.setting.room)
        same = trial.met.copy()
        for side in (x for x in claim.args if x.sort.shape is not None):
            here, there = flat(point.frame.value(side)), flat(trial.frame.value(side))
            same &= np.all(np.isclose(there, here, 1e-12, 1e-14), axis=1)
        unmoved = same.reshape(-1, count).all(1)
        return idle | {v.name for v, still in zip(candidates, unmoved, strict=True) if still}
