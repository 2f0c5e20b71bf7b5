"""The search that the cross-check and the refuter share: draw, climb, confirm."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from numeric_check import Batch, climb, draw, select
from numeric_check.shrinking import rounded
from numeric_check.space import exaggerated, joined

from ..terms import Statement
from ..terms.binding import sort_variables
from .construction import POSITIONS, OwnMDP, Plan, make_plan
from .exact import Evaluation, Unknown, evaluate, testable
from .exact.numbers import Undecided
from .floats import TIE, Unsupported
from .floats.frame import Rows
from .instances import Builder, ExactInstance
from .trial import Trial

_GENES_ALONG_A_SEQUENCE = 6
_DIGITS = (2, 7, 30)  # to which an irrational bound is rounded, in turn
_OFFSPRING = 16
_WIDENING = 15  # generations after a violation is found: a wide one leaves room to simplify
_LARGEST_FORCED_SIZE = 32
_WORK_PER_BLOCK = 15_000  # to draw or mutate one
WORK_PER_STEP = 800  # an exact step costs about as much as this many floats


@dataclass(frozen=True)
class Round:
    """One batch. Index sets take the two sizes in turn: S the first and A the second."""

    sizes: tuple[int, int]
    count: int
    variant: int = 0
    reach: int = 16
    extreme: bool = False  # scalars go many more orders of magnitude from 1


class Hunt:
    """`work` counts what has been spent, in floats computed; it never depends on the clock."""

    def __init__(
        self,
        statement: Statement,
        seed: int,
        steps: int,
        deadline: float = math.inf,
        own: OwnMDP | None = None,
    ) -> None:
        self.own = own
        self.statement, self.steps, self.deadline = testable(statement), steps, deadline
        self.rng = np.random.default_rng(seed)
        self.work = self.exact_work = 0
        self.tried = 0  # instances that met the hypotheses
        self.unsettled = 0  # violations in floating point that exact arithmetic could not decide
        # For each size, the highest ratio and where it is.
        self.tightest: dict[object, tuple[float, Trial, int]] = {}
        self._checked: set[bytes] = set()

    @property
    def out_of_time(self) -> bool:
        return time.monotonic() > self.deadline

    def explore(self, round: Round) -> Trial:
        plan = make_plan(self.statement, round.variant, self.own)
        sizes = _sizes(self.statement, tuple(plan.index_sets), round.sizes)
        if self.own:
            sizes = sizes | self.own.sizes
        with np.errstate(all="ignore"):
            batch = draw(plan.space, sizes, round.count, self.rng, plan.fixed)
            if round.extreme:
                batch = exaggerated(plan.space, batch, self.rng)
        return self._trial(plan, batch, round.reach)

    def _trial(self, plan: Plan, batch: Batch, reach: int, room: int = 0) -> Trial:
        trial = Trial(plan, batch, reach, room)
        self.tried += int(trial.met.sum())
        self.work += trial.setting.work + sum(_WORK_PER_BLOCK + 10 * x.size for x in batch.values())
        return trial

    def climb(self, start: Trial, climbers: int, generations: int, work: int) -> Trial:
        """Where climbers from the best of a batch end, or are when one has found a violation.

        Their places come rounded too, since a tie or a pole is approached but never hit.
        """
        plan, reach, stop = start.plan, start.setting.reach, self.work + work
        order = np.argsort(-start.score, kind="stable")
        # The very best are often at a harmless limit such as γ → 0, so half start further down.
        spread = np.linspace(climbers, len(order) // 2, climbers - climbers // 2).astype(int)
        best = select(start.batch, order[np.r_[: climbers // 2, spread] % len(order)])

        def score(batch: Batch) -> Rows:
            return self._trial(plan, batch, reach).score

        with np.errstate(all="ignore"):
            ascent = climb(score, plan.space, best, self.rng, _OFFSPRING)
            widening = _WIDENING
            while widening and not self.out_of_time:
                best, heights = next(ascent)
                generations -= 1
                if heights.max() > 1e-3:
                    widening -= 1
                elif generations <= 0 or self.work > stop:
                    break
            ends = joined([*rounded(plan.space, best), best])
        return self._trial(plan, ends, reach, len(ends[next(iter(ends))]) * reach * _OFFSPRING)

    def note_ratio(self, trial: Trial) -> None:
        row = int((trial.ratios - 1e3 * trial.setting.precision).argmax())
        if np.isfinite(ratio := trial.ratios[row]):
            sizes = tuple(values.shape[1:] for values in trial.batch.values())
            if sizes not in self.tightest or ratio > self.tightest[sizes][0]:
                self.tightest[sizes] = float(ratio), trial, row

    def suspects(self, trial: Trial, limit: int, ties: int) -> Iterator[Trial]:
        """Likely violations, the clearest first; then a few of which floats can tell nothing."""
        setting = trial.setting
        clarity = np.minimum(trial.gap, 0.05) / setting.precision / (1 + setting.furthest)
        violated = np.flatnonzero(trial.violated)
        rows = [*violated[np.argsort(-clarity[violated], kind="stable")][:limit]]
        rows += [*np.flatnonzero(trial.doubtful)[:limit]]
        rows += [*np.flatnonzero(trial.met & ((trial.gap == -TIE) | trial.plan.endless))[:ties]]
        if trial.met.sum() < setting.beyond.sum():
            rows += [*np.flatnonzero(setting.beyond & (trial.shortfall == 0))[:ties]]
        for row in rows:
            key = b"".join(values[row].tobytes() for values in trial.batch.values())
            if key not in self._checked and not self.out_of_time:
                self._checked.add(key)
                try:
                    yield trial.only(row)
                except Unsupported:  # by itself it had room for longer sums
                    continue

    def versions(
        self, point: Trial, coarse: bool = True
    ) -> Iterator[tuple[ExactInstance, Evaluation]]:
        """Exact instances at the point that certainly meet the hypotheses, simplest first."""
        stop = self.exact_work + 2 * self.steps * WORK_PER_STEP
        for digits in _DIGITS[0 if coarse else 1 :]:
            builder = Builder(point.plan, point.batch, digits, self.steps, self.deadline)
            try:
                for instance in builder.instances(int(point.setting.furthest[0])):
                    evaluation = Evaluation(
                        instance.values, instance.sizes, self.steps, self.deadline
                    )
                    try:
                        if evaluation.meets(self.statement):
                            yield instance, evaluation
                    finally:
                        self.exact_work += WORK_PER_STEP * evaluation.spent
                    if self.exact_work > stop or self.out_of_time:
                        return
            except Undecided:
                return
            finally:
                self.exact_work += WORK_PER_STEP * builder.spent
            if not builder.rounded:
                return

    def confirm(self, point: Trial) -> ExactInstance | None:
        cleared = False
        for instance, evaluation in self.versions(point):
            if evaluation.breaks(self.statement):
                return instance
            cleared = cleared or not isinstance(evaluation(self.statement.claim), Unknown)
            if cleared and not point.violated[0]:
                break
        self.unsettled += bool(point.violated[0] and not cleared)
        return None


@lru_cache(maxsize=256)
def _sizes(statement: Statement, sets: tuple[str, ...], wanted: tuple[int, int]) -> dict[str, int]:
    """The wanted sizes, or the least that hypotheses on sizes alone allow."""
    names = sorted(sets, key=lambda name: (name != "S", name))
    sizes = {name: wanted[place % 2] for place, name in enumerate(names)}
    if len(names) == 1:
        sizes[names[0]] = wanted[0] * wanted[1]
    limits = [
        part
        for part in statement.given
        if not part.free and set() < {sort.name for sort in sort_variables(part)} <= set(names)
    ]

    def allowed(choice: dict[str, int]) -> bool:
        return all(evaluate(part, {}, choice, 100) is True for part in limits)

    if not allowed(sizes):
        pairs = product(range(1, _LARGEST_FORCED_SIZE + 1), repeat=min(2, len(names)))
        nearest = sorted(
            pairs, key=lambda p: sum(abs(x - sizes[n]) for x, n in zip(p, names, strict=False))
        )
        others = (sizes | dict(zip(names, pair, strict=False)) for pair in nearest)
        sizes = next(filter(allowed, others), sizes)
    return sizes | {POSITIONS: _GENES_ALONG_A_SEQUENCE}
