"""Filling the tables of a batch of runs, with the samplers and algorithms of `numeric_check`."""

import numpy as np
from numpy.random import Generator

from numeric_check import MDP, Bandit, algorithms, generators
from numeric_check.data_sources import coupled_averages, unit_averages, unit_draws

from ...terms import SAMPLE, Term, Var
from ..floats import Frame
from ..floats.frame import Rows, lifted
from .by_run import RunFrame
from .sources import RUN, Draws, Iteration, Play, Sources

FREE_MEAN = Var("(share)")  # of the way from a to b, where the mean of a law on [a, b] is not given


def simulate(sources: Sources, root: RunFrame, rng: Generator, law: str) -> None:
    for draws in sources.draws:
        _draw(draws, root, rng, law)
    for iteration in sources.iterations:
        _iterate(iteration, root, rng, law)
    for play in sources.plays:
        _play(play, root, rng, law)
    for events in sources.events:
        _choose_events(events, root, rng)


def _table(root: RunFrame, term: Term, indices: tuple[Var, ...] = ()) -> Rows:
    """A term's values, with axes for the instance, the run and each of the indices."""
    runs, random = root.setting.runs, RUN in term.free
    frame: Frame = root.spread(RUN, np.arange(runs)) if random else root
    shape = []
    for index in indices:
        size = root.size(index.sort) if index.sort.is_index else root.setting.length
        frame = frame.spread(index, np.arange(size if index.sort.is_index else 1.0 * size), True)
        shape.append(size)
    values = frame.value(term)
    values = values.reshape(root.count, runs if random else 1, *shape, *values.shape[1:])
    return np.broadcast_to(values, (root.count, runs, *values.shape[2:]))


def _draw(draws: Draws, root: RunFrame, rng: Generator, law: str) -> None:
    def table(term: Term | None) -> Rows:
        return None if term is None else _table(root, term, draws.indices)

    tables, rows = root.setting.tables, table(draws.law)
    counts: Rows = None if draws.count is None else table(draws.count).astype(np.int64)
    if draws.estimate is not None and (draws.payoff is None or law == "smooth"):
        seen = rng.multinomial(counts, generators.normalised(np.maximum(rows, 0)))
        tables[draws.estimate] = seen / counts[..., None]
    if draws.payoff is None:
        return
    low, high = map(table, draws.ends)
    width = high - low
    if draws.mean is None:
        share = table(FREE_MEAN)
    else:
        share = np.clip((table(draws.mean) - low) / np.where(width > 0, width, 1), 0, 1)
    if counts is None:
        root.setting.means[draws.payoff] = (low + width * share)[:, 0]
        unit = unit_draws(rng, share, root.setting.length + 1, law)
    elif draws.estimate is None or law == "smooth":
        unit = unit_averages(rng, share, counts, law)
    else:
        tables[draws.estimate], unit = coupled_averages(rng, np.maximum(rows, 0), share, counts)
    tables[draws.payoff] = lifted(low, unit) + lifted(width, unit) * unit


def _iterate(iteration: Iteration, root: RunFrame, rng: Generator, law: str) -> None:
    """From zero or from rewards for ever; with errors that all push one way, or at random."""
    setting = root.setting
    fresh = (iteration.step,) * any(iteration.step in part.free for part in iteration.operator)
    count = root.count * setting.runs
    P, r, gamma = (_table(root, part, fresh) for part in iteration.operator)
    shape = (count, -1, P.shape[-1], P.shape[-2] // P.shape[-1])
    P, r, gamma = P.reshape(*shape, P.shape[-1]), r.reshape(shape), gamma.reshape(count, -1)

    def model(k: int) -> MDP:
        at = k if fresh else 0
        return MDP(P[:, at], r[:, at], gamma[:, at])

    eta = _table(root, iteration.fit_error).ravel()
    fit = algorithms.injected_error(eta, rng if law == "smooth" else None)
    first = r[:, 0] / (1 - gamma[:, :1, None]) * (law == "smooth")
    iterates = algorithms.fitted_q_iteration(model, fit, first, setting.length - 1)
    by_run = iterates.reshape(setting.length, root.count, setting.runs, -1)
    setting.tables[iteration.iterates] = np.moveaxis(by_run, 0, 2)


def _play(play: Play, root: RunFrame, rng: Generator, law: str) -> None:
    setting = root.setting
    if play.rewards in setting.tables:
        rewards = setting.tables[play.rewards][..., 1:]  # pulls are counted from 1
        means = setting.means[play.rewards].repeat(setting.runs, 0)
    else:
        means = np.clip(root.value(play.rewards), 0, 1).repeat(setting.runs, 0)
        rewards = unit_draws(rng, means, setting.length, law)
    bandit = Bandit(means, rewards.reshape(*means.shape, -1))
    algorithms.ucb(bandit, setting.length, _table(root, play.logarithm).reshape(-1, 1))
    for variable, record in ((play.arms, bandit.played), (play.estimates, bandit.estimates)):
        history = np.stack(record, 1)
        setting.tables[variable] = history.reshape(root.count, setting.runs, *history.shape[1:])


def _choose_events(events: Var, root: RunFrame, rng: Generator) -> None:
    """Families that are independent, disjoint or nested, and the complements of such."""
    sort, sizes = events.sort, []
    while sort.domain != SAMPLE:
        sizes.append(root.size(sort.domain) if sort.domain.is_index else root.setting.length)
        sort = sort.codomain
    members, one = int(np.prod(sizes)), (root.count, 1, 1)
    shape = (root.count, root.setting.runs, members)
    common = rng.random((*shape[:2], 1))
    styles = rng.random(shape), (common + np.arange(members) / members) % 1, common
    chosen = np.choose(rng.integers(3, size=one), styles) < rng.random(one) ** 2
    holds = chosen ^ (rng.random(one) < 0.5)
    root.setting.tables[events] = np.where(holds, -1.0, 1.0).reshape(*shape[:2], *sizes)
