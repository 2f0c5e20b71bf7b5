"""A statement tried on a batch of genes, in floating point."""

from functools import cached_property, partial

import numpy as np

from numeric_check import Batch, Kind, select
from numeric_check.space import sizes_of

from ..terms import Term, Var, ops
from .construction import Plan
from .construction.rules import POSITION
from .floats import TIE, Frame, Setting, Table
from .floats.frame import Rows, flat, lifted
from .floats.operations import sides

ORDERS = (ops.LE, ops.LT, ops.GE, ops.GT)
_ROUNDING = 1e-13
_ROWS_PER_REACH = 2


def gene_position(position: Rows, length: int) -> Rows:
    """Past their end, the last two genes of a sequence take turns."""
    period = min(2, length)
    return np.where(position < length, position, length - period + (position - length) % period)


class Trial:
    """`met` says which instances meet the hypotheses, and `gap` how false the claim is there."""

    def __init__(self, plan: Plan, batch: Batch, reach: int, room: int = 0) -> None:
        self.plan, self.batch = plan, batch
        count = len(next(iter(batch.values())))
        sizes: dict[str, Rows] = {name: batch[gene] + 1 for name, gene in plan.counted.items()}
        precision = np.full(count, _ROUNDING)
        for name, block in plan.space.items():
            if block.kind is Kind.INTERIOR and not block.axes:
                precision = np.maximum(precision, _ROUNDING / (1 - batch[name]))
        self.setting = Setting(
            sizes | sizes_of(plan.space, batch),
            self._lookup,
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

    def only(self, row: int) -> "Trial":
        """One instance by itself, with room for the longest sum that it had in the batch."""
        return Trial(self.plan, select(self.batch, [row]), self.setting.reach, self.setting.room)

    def _lookup(self, variable: Var) -> Rows | Table | Term:
        plan = self.plan
        if variable in plan.sequences:
            return partial(self._entries, variable, [])
        if variable in plan.laws:
            return np.stack([self.frame.value(part.term) for part in plan.laws[variable]], 1)
        if variable in plan.recipes:
            term = plan.recipes[variable].term
            is_map = variable.sort.is_function and not variable.sort.is_array
            return term if is_map else self.frame.value(term)
        genes = self.batch[variable.name]
        if variable.sort.is_index:
            return flat(genes).argmax(1)
        if variable.sort.is_sequence:
            count, *shape = self.frame.shape(variable.sort.codomain)
            genes = genes.reshape(count, -1, *shape)
            return lambda rows, positions: genes[rows, gene_position(positions, genes.shape[1])]
        return genes.reshape(self.frame.shape(variable.sort))

    def _entries(self, variable: Var, known: list[Rows], rows: Rows, positions: Rows) -> Rows:
        """A sequence is worked out as far as it is asked for."""
        recipes, first, last = self.plan.sequences[variable], positions.min(), positions.max()
        while len(known) <= last:
            at, everyone = len(known), self.frame.instances
            frame = self.frame.bind(POSITION, np.full(len(everyone), float(at)), everyone, True)
            known.append(frame.value(recipes[min(at, len(recipes) - 1)].term))
        if first == last:
            return known[last][rows]
        return np.array(known[first : last + 1])[positions - first, rows]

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
        gap = np.where(abs(self.gap) > TIE, self.gap, -0.9)
        return np.where(self.met, gap, -3 - self.shortfall - 3 * self.setting.beyond)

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


def inequalities(claim: Term) -> list[Term]:
    if claim.op is ops.AND:
        return [relation for part in claim.args for relation in inequalities(part)]
    return [claim] if claim.op in ORDERS else []
