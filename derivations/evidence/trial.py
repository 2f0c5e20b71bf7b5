"""A statement tried on a batch of genes, in floating point."""

from functools import cached_property, partial

import numpy as np

from numeric_check import Batch, Kind, select
from numeric_check.space import sizes_of

from ..terms import INTEGER, SAMPLE, Term, Var, ops
from ..terms.build import sides_in_order
from .construction import Plan, Recipe
from .construction.requirements import POSITION
from .floats import TIE, BatchSetting, Frame, Table
from .floats.binders import quantile
from .floats.frame import Rows, flat, lifted
from .floats.operations import sides

_ROUNDING = 1e-13
_ROWS_PER_REACH = 2


def gene_position(position: Rows, length: int) -> Rows:
    """Past their end, the last two genes of a sequence take turns."""
    period = min(2, length)
    return np.where(position < length, position, length - period + (position - length) % period)


class Trial:
    """`met` says which instances meet the hypotheses, and `gap` how false the claim is there."""

    def __init__(self, plan: Plan, batch: Batch, reach: int, room: int = 0) -> None:
        count = len(next(iter(batch.values())))
        batch = batch | {name: value.repeat(count, 0) for name, value in plan.fixed.items()}
        self.plan, self.batch = plan, batch
        precision = np.full(count, _ROUNDING)
        for name, block in plan.space.items():
            if block.kind is Kind.INTERIOR and not block.axes:
                precision = np.maximum(precision, _ROUNDING / (1 - batch[name]))
        self.setting = BatchSetting(
            sizes_of(plan.space, batch),
            partial(_lookup, plan, batch),
            reach,
            max(room, _ROWS_PER_REACH * reach * count),
            precision,
            np.zeros(count, bool),
            np.zeros(count, np.int64),
        )
        self.frame = Frame(self.setting, count)
        with np.errstate(all="ignore"):
            self.shortfall = np.zeros(count)
            for hypothesis in plan.statement.hypotheses:
                gaps = self.frame.value(hypothesis)
                self.shortfall += np.where(gaps < 0, 0, np.fmin(gaps, 2) + 1e-3)
            self.gap = self.frame.value(plan.statement.claim)
        self.met = (self.shortfall == 0) & ~self.setting.beyond

    def at(self, batch: Batch) -> "Trial":
        """Other instances, with room for sums as long as these had."""
        return Trial(self.plan, batch, self.setting.reach, self.setting.room)

    def only(self, row: int) -> "Trial":
        return self.at(select(self.batch, [row]))

    @cached_property
    def violated(self) -> Rows:
        """Beyond rounding error."""
        return self.met & (self.gap > TIE)

    @cached_property
    def doubtful(self) -> Rows:
        """Undefined, or a tie where the claim is strict."""
        return self.met & ((self.gap == TIE) | np.isnan(self.gap))

    @cached_property
    def score(self) -> Rows:
        """What to climb. Ties are everywhere and lead nowhere, so they count for little."""
        gap = self.gap
        if self.plan.yardstick is not None:
            with np.errstate(all="ignore"):
                smaller, larger, noise = sides(self.frame, self.plan.statement.claim)
                excess, unit = smaller - larger, abs(flat(self.frame.value(self.plan.yardstick)))
                gap = np.where(abs(excess) > noise, excess / (abs(excess) + unit), -1).max(1)
        if (nearness := self._nearness()) is not None:
            gap = np.where(self.gap > TIE, gap, np.clip(np.nan_to_num(nearness, nan=-1), -1, 0))
        gap = np.where(abs(self.gap) > TIE, gap, -0.9)
        return np.where(self.met, gap, -3 - self.shortfall - 3 * self.setting.beyond)

    def _nearness(self) -> Rows | None:
        """A probability moves in jumps, so a bound on it is climbed by a quantile of its event."""
        claim = self.plan.statement.claim
        if claim.op not in ops.ORDERS:
            return None
        smaller, larger = sides_in_order(claim)
        with np.errstate(all="ignore"):
            if smaller.op is ops.PROBABILITY:
                return quantile(self.frame, smaller.args[0], -1, self.frame.value(larger))
            if larger.op is ops.PROBABILITY:
                return quantile(self.frame, larger.args[0], 1, 1 - self.frame.value(smaller))
        return None

    @cached_property
    def ratios(self) -> Rows:
        """For an inequality, the side claimed smaller over the other; -inf where there is none."""
        ratios = np.full(len(self.met), -np.inf)
        for relation in inequalities(self.plan.statement.claim):
            with np.errstate(all="ignore"):
                smaller, larger, noise = sides(self.frame, relation)
                usable = lifted(self.met, larger) & (larger > 1e4 * noise) & np.isfinite(smaller)
                ratios = np.fmax(ratios, np.where(usable, smaller / larger, -np.inf).max(1))
        return ratios


def _lookup(plan: Plan, batch: Batch, frame: Frame, variable: Var) -> Rows | Table | Term:
    if variable in plan.sequences:
        return partial(_entries, plan.sequences[variable], [])
    if variable in plan.laws:
        return np.stack([frame.value(part.term) for part in plan.laws[variable]], 1)
    if variable in plan.recipes:
        term = plan.recipes[variable].term
        is_map = variable.sort.is_function and not variable.sort.is_array
        return term if is_map else frame.value(term)
    genes = batch[variable.name]
    if variable.sort.is_index:
        return flat(genes).argmax(1)
    if variable.sort.is_sequence:
        count, *shape = frame.shape(variable.sort.codomain)
        genes = genes.reshape(count, -1, *shape)
        return lambda _, rows, positions: genes[rows, gene_position(positions, genes.shape[1])]
    return genes.reshape(frame.shape(variable.sort))


def _entries(recipes: list[Recipe], known: list[Rows], root: Frame, rows: Rows, at: Rows) -> Rows:
    """A sequence is worked out as far as it is asked for."""
    first, last = at.min(), at.max()
    while (position := len(known)) <= last:
        frame = root.bind(POSITION, np.full(root.count, float(position)), root.instances, True)
        known.append(frame.value(recipes[min(position, len(recipes) - 1)].term))
    if first == last:
        return known[last][rows]
    return np.array(known[first : last + 1])[at - first, rows]


def inequalities(claim: Term) -> list[Term]:
    if claim.op is ops.AND:
        return [relation for part in claim.args for relation in inequalities(part)]
    return [claim] if claim.op in ops.ORDERS else []


def ranges_over_arrays(hypothesis: Term) -> bool:
    """Whether it is about all policies, vectors or reals, so that floats only seem to meet it."""
    domains = (x.args[0].sort.domain for x in hypothesis.subterms() if x.op is ops.FORALL)
    return any(not domain.is_index and domain not in (INTEGER, SAMPLE) for domain in domains)
