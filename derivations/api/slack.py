"""Trying a claim in a user's own MDP, however large, and measuring the room that it has there."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from numeric_check import InvalidMDP

from ..evidence import OwnMDP
from ..evidence.fixed_horizons import is_staged
from ..evidence.floats import Unsupported
from ..evidence.floats.operations import sides
from ..evidence.hunt import Hunt, Round
from ..evidence.runs import needs_runs
from ..evidence.trial import Trial, ranges_over_arrays
from ..runtime.errors import UsageError
from ..runtime.options import File, check_options, several
from ..runtime.workers import Done, Job, shared_pool
from ..syntax import ReadError, interpretations
from ..syntax.notation_file import load_notation
from ..terms import SortError, Statement, ops
from ..terms.build import conjuncts
from ..verdicts.margins import Slack
from .own_mdp import is_large, load

_FLOATS = 200_000  # in the copies of P that one batch holds
_WORK = 400_000_000  # floats computed, after which no batch is begun
_STEPS = 60_000  # of exact arithmetic, for one instance
_SECONDS = 300.0


def _trials(hunt: Hunt, own: OwnMDP, wanted: int) -> Iterator[Trial]:
    count = max(1, min(64, _FLOATS // own.mdp.P.size))
    varies = not hunt.statement.free <= own.values.keys()
    for number in range(-(-4 * wanted // count) if varies else 1):
        if hunt.tried >= wanted or hunt.work > _WORK:
            return
        variant = (0, 0, 0, 1, 0, 0, 3, 5)[number % 8]
        yield (trial := hunt.explore(Round((2, 2), count if varies else 1, variant)))
        if varies and not number and not is_large(own):
            with suppress(Unsupported):
                yield hunt.climb(trial, 6, 40, _WORK // 20)


def _least(trial: Trial) -> Iterator[tuple[float, tuple[float, float]]]:
    """For each relation of the claim, its least slack, and its left and right sides there."""
    for relation in conjuncts(trial.plan.statement.claim):
        if relation.op in (*ops.ORDERS, ops.EQ) and relation.args[0].sort.shape is not None:
            with np.errstate(all="ignore"):
                smaller, larger, noise = (
                    x[trial.met].ravel() for x in sides(trial.frame, relation)
                )
                room = -abs(larger - smaller) if relation.op is ops.EQ else larger - smaller
            room = np.where(abs(room) <= noise, 0.0, room)
            if not np.isnan(room).all():
                at = np.nanargmin(room)
                pair = float(smaller[at]), float(larger[at])
                yield (
                    float(room[at]),
                    (pair[1], pair[0]) if relation.op in (ops.GE, ops.GT) else pair,
                )


def slack_in(own: OwnMDP, statement: Statement, instances: int, seed: int) -> Slack:
    """P, r, γ and R_max are the MDP's, and every other letter varies within the givens."""
    if is_staged(statement) or needs_runs(statement):
        return Slack(obstacle="it is about a finite horizon or sampled data")
    try:
        hunt = Hunt(own.fitted(statement), seed, _STEPS, own=own)
    except InvalidMDP as error:
        return Slack(obstacle=f"it needs rewards in [0, R_max]: {error}")
    if given := [*filter(ranges_over_arrays, hunt.statement.given)]:
        return Slack(obstacle=f"no search can confirm that {given[0]}")
    found, why = Slack(), "no instance met the givens"
    try:
        for trial in _trials(hunt, own, instances):
            for slack, pair in _least(trial):
                if found.slack is None or slack < found.slack:
                    found = replace(found, slack=slack, sides=pair)
            if np.isfinite(ratio := trial.ratios.max()):
                found = replace(found, ratio=round(max(float(ratio), found.ratio or -np.inf), 6))
            if (trial.violated | trial.doubtful).any():
                suspects = () if is_large(own) else hunt.suspects(trial, 2, 0)
                confirmed = any(hunt.confirm(point) for point in suspects)
                # Where floats give no value or a tie, only exact arithmetic can say more.
                if confirmed or trial.violated.any():
                    return replace(found, instances=hunt.tried, fails=True, confirmed=confirmed)
                hunt.tried -= int(trial.doubtful.sum())
                why = "it is undefined there, or too close to call"
    except Unsupported as error:
        why = f"it is beyond the search in an MDP of this size ({error})"
    return replace(found, instances=hunt.tried) if hunt.tried else Slack(obstacle=why)


def try_claim(
    claim: object,
    given: Iterable[object],
    mdp: Any,
    gamma: float | None,
    r_max: float | None,
    instances: int,
    seed: int,
    timeout: float | None = None,
    notation: File = None,
) -> Slack:
    """In a worker, under its limits of time and memory."""
    check_options(seed, seconds := timeout or _SECONDS)
    own, letters = load(mdp, gamma, r_max), load_notation(notation)
    try:
        usual, *others = interpretations(claim, (*several(given), *letters.given), letters.notation)
    except (ReadError, SortError) as error:
        raise UsageError(f"unreadable: {error}") from None
    if others := [other for other in others if other.follows_from is None]:
        return Slack(obstacle=f"it has several readings; for the usual one, {usual.advice}")
    outcome = shared_pool().run(
        Job(partial(slack_in, own, usual.statement, instances, seed), seconds)
    )
    return outcome.value if isinstance(outcome, Done) else Slack(obstacle=outcome.message)
