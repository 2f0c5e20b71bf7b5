"""Terms evaluated where a sample ω is the number of a run, and random variables are tables."""

from dataclasses import dataclass, field

import numpy as np

from ...terms import SAMPLE, App, Op, Term, Var, analysis, ops
from ...terms.sampling import PULLS
from ..exact.valuation import unbind
from ..floats import BatchSetting, Frame, Unsupported
from ..floats.binders import sample_points
from ..floats.frame import Rows, lifted
from ..floats.operations import sides


@dataclass(eq=False, kw_only=True)
class Runs(BatchSetting):
    """A table's axes are the instance, the run, and then the variable's other arguments."""

    runs: int
    length: int  # of every random sequence
    exhaustive: bool  # the runs are the whole sample space, and equally likely
    tables: dict[Var, Rows] = field(default_factory=dict)
    means: dict[Var, Rows] = field(default_factory=dict)  # of the laws of iid sequences


def applied(term: Term) -> tuple[Term, list[Term]]:
    """f and [x, y] in f(x)(y)."""
    arguments: list[Term] = []
    while term.op is ops.APPLY:
        term, arguments = term.args[0], [term.args[1], *arguments]
    return term, arguments


def drawn_in(mean: Term) -> tuple[Term, list[Term]] | None:
    """X and [a] in E[X(a)_i]."""
    if mean.op is not ops.EXPECTATION:
        return None
    sample, body = unbind(mean.args[0])
    source, arguments = applied(body)
    if len(arguments) < 2 or [x for x in arguments if sample in x.free] != [sample]:
        return None
    return (source, arguments[:-2]) if arguments[-1] == sample else None


class RunFrame(Frame):
    setting: Runs

    def _compute(self, term: Term) -> Rows:
        if isinstance(term, App) and (self.parent is None or self.variable in term.free):
            if term.op is ops.APPLY and term.args[1].sort == SAMPLE:
                source, arguments = applied(term)
                if source in self.setting.tables:
                    return self._entry(self.setting.tables[source], [term.args[1], *arguments[:-1]])
            elif term.op is PULLS:
                return self._pulls(*term.args)
            elif term.op is ops.EXPECTATION:
                return self._mean(term)
            elif term.op in (analysis.BOUNDED_VARIABLE, ops.INTEGRABLE):
                raise Unsupported("no run can show whether a variable is bounded")
            elif _binds_sample(term):
                return self._over_samples(term.op, term.args[0])
        return super()._compute(term)

    def _entry(self, table: Rows, arguments: list[Term]) -> Rows:
        at, outside = [], np.zeros(self.count, bool)
        for size, argument in zip(table.shape[1:], arguments, strict=False):
            wanted = self.value(argument)
            if not argument.sort.is_index:
                outside |= ~((wanted >= 0) & (wanted < size))
                wanted = np.where(outside, 0, wanted).astype(np.intp)
            at.append(wanted)
        values = table[self.instances, *at]
        if values.dtype == np.intp:  # an index has no NaN
            return values
        return np.where(lifted(outside, values), np.nan, values) if outside.any() else values

    def _pulls(self, choices: Term, time: Term, choice: Term) -> Rows:
        """By running totals, where the definition would add up again for every round."""
        owner = self.owner(choices)
        made = owner.across(choices, np.arange(float(self.setting.length)))
        totals = (made[..., None] == np.arange(self.size(choice.sort))).cumsum(1)
        rounds = self.value(time)
        last = np.clip(np.nan_to_num(rounds), 1, self.setting.length).astype(np.intp) - 1
        counts = totals[self.rows_in(owner), last, self.value(choice)] * (rounds >= 1)
        return np.where(rounds <= self.setting.length, counts, np.nan)

    def _mean(self, term: Term) -> Rows:
        source, arguments = drawn_in(term) or (None, [])
        if source not in self.setting.means:
            raise Unsupported(f"{term} is known only roughly")
        return self._entry(self.setting.means[source], arguments)

    def _over_samples(self, operation: Op, predicate: Term) -> Rows:
        if not self.setting.exhaustive:
            raise Unsupported("a probability is known only roughly")
        gaps = self.across(predicate, np.arange(self.setting.runs))
        if operation is ops.PROBABILITY:
            return ((gaps < 0) + 0 * gaps).mean(1)
        return gaps.max(1) if operation is ops.FORALL else gaps.min(1)


def _binds_sample(term: Term) -> bool:
    binders = (ops.PROBABILITY, ops.FORALL, ops.EXISTS)
    return term.op in binders and term.args[0].sort.domain == SAMPLE


def closeness(frame: Frame, event: Term) -> Rows:
    """The largest ratio of an error in the event to its bound; -inf where there is none."""
    if event.op is ops.AND:
        return np.max([closeness(frame, part) for part in event.args], 0)
    if event.op is ops.IMPLIES:
        return np.where(frame.value(event.args[0]) < 0, closeness(frame, event.args[1]), -np.inf)
    if event.op is ops.FORALL and not _binds_sample(event):
        (predicate,), (variable, body) = event.args, unbind(event.args[0])
        points = sample_points(frame, variable.sort, predicate)
        inner = frame.spread(variable, points, not variable.sort.is_index)
        ratios = closeness(inner, body)
        # The event's own value comes from the same rows at little more cost.
        frame.known.setdefault(event, inner.value(body).reshape(frame.count, -1).max(1))
        return ratios.reshape(frame.count, -1).max(1)
    negated = event.op is ops.NOT
    relation = event.args[0] if negated else event
    if relation.op not in ops.ORDERS:
        return np.full(frame.count, -np.inf)
    smaller, larger, noise = sides(frame, relation)
    error, bound = (larger, smaller) if negated else (smaller, larger)
    return np.where((bound > 1e4 * noise) & np.isfinite(error), error / bound, -np.inf).max(1)
