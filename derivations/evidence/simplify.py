"""From a confirmed instance to the simplest counterexample nearby."""

import numpy as np

from numeric_check import Batch, Kind, draw, select, shrink

from ..terms import Var
from .counterexample import Counterexample, describe
from .floats import TIE, Unsupported
from .floats.frame import Rows, flat
from .hunt import WORK_PER_STEP, Hunt
from .instances import ExactInstance
from .trial import Trial

_EXACT_TRIES = 12  # for one round of shrinking
_EXACT_STEPS = 20_000  # for all rounds
_RESAMPLES = 24


def simplest(hunt: Hunt, point: Trial, instance: ExactInstance) -> Counterexample:
    """Shrinking is done in floats where they show the fault, and its end is confirmed exactly."""
    if hunt.own:  # its states must stay as they are numbered
        return describe(hunt.statement, instance, [], hunt.steps)
    plan, confirmed = point.plan, (point, instance)
    stop = hunt.exact_work + _EXACT_STEPS * WORK_PER_STEP

    def in_floats(batch: Batch) -> Rows:
        trial = point.at(batch)
        return (trial.violated if point.violated[0] else trial.doubtful) & (not hunt.out_of_time)

    def exactly(batch: Batch) -> Rows:
        nonlocal confirmed
        trial = point.at(batch)
        failing = np.zeros(len(trial.met), bool)
        unsure = (trial.shortfall == 0) & (trial.setting.beyond | ~(trial.gap < -TIE))
        for row in np.flatnonzero(unsure)[:_EXACT_TRIES]:
            if hunt.exact_work > stop or hunt.out_of_time:
                break
            if found := hunt.confirm(candidate := trial.only(row)):
                confirmed, failing[row] = (candidate, found), True
                break
        return failing

    with np.errstate(all="ignore"):
        try:
            shown = point.violated[0] or point.doubtful[0]
            if not (shown and exactly(shrink(in_floats, plan.space, point.batch))[0]):
                shrink(exactly, plan.space, point.batch)
            idle = _idle(hunt, confirmed[0])
        except Unsupported:
            idle = []
    return describe(hunt.statement, confirmed[1], idle, hunt.steps)


def _idle(hunt: Hunt, point: Trial) -> list[Var]:
    """Arrays that no given mentions and that, drawn afresh together, leave both sides the same."""
    plan, claim = point.plan, point.plan.statement.claim
    mentioned = {variable for part in hunt.statement.given for variable in part.free}
    if not claim.args or any(side.sort.shape is None for side in claim.args):
        return []
    sizes = {axis: size for axis, size in point.setting.sizes.items() if isinstance(size, int)}
    others = draw(plan.space, sizes, _RESAMPLES, hunt.rng)
    batch, idle = select(point.batch, [0] * _RESAMPLES), []
    for variable in (v for v in plan.genes if v.sort.is_array and v not in mentioned):
        kinds = {plan.space[gene].kind for gene in plan.genes[variable]}
        if kinds == {Kind.ROWS} and point.frame.shape(variable.sort)[-1] == 1:
            idle.append(variable)  # distributions on one point
            continue
        changed = batch | {gene: others[gene] for gene in plan.genes[variable]}
        trial = point.at(changed)
        met, values = trial.met, flat(trial.frame.value(variable))
        if 2 * met.sum() < _RESAMPLES or (values[met] == values[met][0]).all():
            continue
        # Another variable may be built from this one, and make up for its change.
        rest = [v for v in claim.free - {variable, *idle} if v.sort.shape is not None]
        pairs = [(trial.frame.value(x)[met], point.frame.value(x)) for x in (*claim.args, *rest)]
        if all(np.allclose(there, here, 1e-11, 1e-13) for there, here in pairs):
            batch, idle = changed, [*idle, variable]
    return idle
