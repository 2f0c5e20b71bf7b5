"""Deciding whether runs contradict a claim.

Settings are screened with a few runs each. Only fresh runs in the most suspect ones can raise an
alarm, so picking the worst of many does not make chance look like evidence.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle, islice

import numpy as np

from numeric_check import LAWS, Batch, FailureRate, climb
from numeric_check.rates import mean_exceeds

from ...terms import INTEGER, SAMPLE, Statement, Term, as_term, open_with, ops
from ...terms.build import conjuncts, sides_in_order
from ..construction import OwnMDP
from ..floats import TIE, Frame, Unsupported
from ..floats.frame import Rows
from .by_run import closeness, drawn_in
from .experiment import Experiment, Settings
from .sources import RUN

_SIZES = ((2, 1), (2, 2), (3, 2), (2, 4), (1, 2))  # odd in number, so each meets both laws
_SETTINGS, _RUNS = 18, 24  # of one batch of screening
_FRESH_RUNS = 1000
_CLIMBS, _GENERATIONS, _OFFSPRING = 3, 5, 12
_POINTS = 16  # of a sample space on which events are chosen freely
_ROUNDS, _ROUNDS_IN_BRIEF, _ROUNDS_FOLLOWED = 150, 12, 24  # of a bandit
_LARGEST_RISK = 0.95  # above it, no number of failures in the fresh runs would be telling
_PATIENCE = 12
_SAMPLED = (ops.SUPREMUM, ops.MAXIMUM, ops.INFIMUM, ops.MINIMUM, ops.LIMIT, ops.LIMSUP, ops.TENDS)


@dataclass(frozen=True)
class Findings:
    runs: int = 0  # that met the hypotheses
    alarm: str | None = None
    quantile_ratio: float | None = None  # of a bound that holds with high probability
    ratio: float | None = None  # of a bound on every run, or on a mean
    obstacle: str | None = None  # why nothing was tested


@dataclass(frozen=True)
class _Rate:
    """Part of a claim: the event `subject` fails with probability at most `limit`."""

    subject: Term
    limit: Term

    def observe(self, frame: Frame) -> tuple[Rows, Rows]:
        """For each run, whether it failed (NaN if undefined), and its error over the bound."""
        ratios, gaps = closeness(frame, self.subject), frame.value(self.subject)
        return (gaps > TIE) + 0 * gaps, ratios

    def tightness(self, ratios: Rows, risk: Rows) -> Rows:
        runs, risk = ratios.shape[1], np.nan_to_num(risk, nan=1)
        place = np.clip(np.ceil((1 - risk) * runs) - 1, 0, runs - 1).astype(np.intp)
        quantile = np.sort(ratios, 1)[np.arange(len(ratios)), place]
        return np.where(risk <= _LARGEST_RISK, quantile, -np.inf)

    def alarm(self, values: Rows, limit: float) -> str | None:
        rate = FailureRate(int(values.sum()), len(values), limit + 1e-12, None)
        return str(rate) if rate.alarm else None


@dataclass(frozen=True)
class _Mean:
    """Part of a claim: the mean of `subject`, which is never negative, is at most `limit`."""

    subject: Term
    limit: Term

    def observe(self, frame: Frame) -> tuple[Rows, Rows]:
        values = frame.value(self.subject)
        if (values < 0).any():
            raise Unsupported("the mean of a variable that can be negative is not tested")
        return values, values / frame.value(self.limit)

    def tightness(self, ratios: Rows, limit: Rows) -> Rows:
        return np.where(limit > 0, ratios.mean(1), -np.inf)

    def alarm(self, values: Rows, limit: float) -> str | None:
        if not mean_exceeds(values, limit):
            return None
        return f"the mean of {len(values):,} runs is {values.mean():.4g}, against {limit:.4g}"


def _estimated(term: Term) -> bool:
    """Whether it has a probability, or a mean other than that of a given law."""
    if term.op is ops.EXPECTATION and not term.loose:
        return not drawn_in(term)
    return term.op is ops.PROBABILITY or any(map(_estimated, term.args))


def _statistic(claim: Term) -> _Rate | _Mean:
    if claim.op in ops.ORDERS:
        smaller, larger = sides_in_order(claim)
        if RUN not in claim.free:
            if larger.op is ops.PROBABILITY and not _estimated(smaller):
                return _Rate(open_with(larger.args[0], RUN), as_term(1) - smaller)
            if smaller.op is ops.PROBABILITY and not _estimated(larger):
                return _Rate(~open_with(smaller.args[0], RUN), larger)
            if smaller.op is ops.EXPECTATION and not _estimated(larger):
                return _Mean(open_with(smaller.args[0], RUN), larger)
    raise Unsupported("it is not a bound on one probability or mean")


def try_on_runs(
    statement: Statement, wanted: int, seed: int, thorough: bool = True, own: OwnMDP | None = None
) -> Findings:
    """A check that is not `thorough` is shorter, and does not look for the tightest case."""
    try:
        with np.errstate(all="ignore"):
            experiment = Experiment(statement, seed, _ROUNDS if thorough else _ROUNDS_IN_BRIEF, own)
            claim = experiment.sources.claim
            if experiment.sources.events or not _estimated(claim):
                found = _in_every_run(experiment, wanted)
            else:
                found = _statistically(experiment, wanted, thorough)
    except Unsupported as error:
        return Findings(obstacle=str(error))
    return found if found.runs else Findings(obstacle="no run met the hypotheses")


def _batches(experiment: Experiment, count: int, wanted: int) -> Iterator[Settings]:
    count = min(count, experiment.runs_at_once)
    rounds = max(len(_SIZES), _PATIENCE * wanted // count)
    for sizes, law in islice(zip(cycle(_SIZES), cycle(LAWS)), rounds):
        settings = experiment.settings(sizes, 2 * count + 32, law)
        if len(rows := experiment.usable(settings)[:count]):
            yield settings.at(rows)


def _in_every_run(experiment: Experiment, wanted: int) -> Findings:
    sources, tried, ratio = experiment.sources, 0, -np.inf
    if sources.plays:
        experiment.longest = min(experiment.longest, _ROUNDS_FOLLOWED)
    runs = _POINTS if sources.events else 2
    count = min(200, max(16, wanted // 4))
    for number, settings in enumerate(_batches(experiment, count, wanted), 1):
        root = experiment.run(settings, runs)
        frame = root.spread(RUN, np.arange(1 if sources.events else runs))
        met = experiment.runs_are_as_given(root, runs)[frame.instances]
        for hypothesis in sources.supposed:
            met &= frame.value(hypothesis) < 0
        ratios, gaps = closeness(frame, sources.claim), frame.value(sources.claim)
        met &= ~root.setting.beyond[frame.instances] & ~np.isnan(gaps)
        tried, ratio = tried + int(met.sum()), max(ratio, ratios[met].max(initial=-np.inf))
        if len(failed := frame.instances[met & (gaps > TIE)]):
            _require_certainty(experiment, sources.claim)
            where = experiment.described(settings, failed[0])
            return Findings(tried, f"at {where}: it failed in a run, in floating point")
        if tried >= wanted and number >= 3:
            break
    return Findings(tried, ratio=_finite(ratio))


def _require_certainty(experiment: Experiment, claim: Term) -> None:
    """Only some vectors and policies are tried, so a ∀ may only seem true, and an ∃ false."""
    sources = experiment.sources
    hypotheses = sources.setting + sources.supposed + sources.surely
    if _may_only_seem(False, claim) or any(_may_only_seem(True, part) for part in hypotheses):
        raise Unsupported("it seems to fail, but runs cannot try all that a quantifier ranges over")


def _may_only_seem(truth: bool, term: Term) -> bool:
    if term.op is ops.NOT:
        return _may_only_seem(not truth, term.args[0])
    if term.op is ops.IMPLIES:
        return _may_only_seem(not truth, term.args[0]) or _may_only_seem(truth, term.args[1])
    if term.op in (ops.FORALL, ops.EXISTS):
        domain, universal = term.args[0].sort.domain, term.op is ops.FORALL
        complete = domain.is_index or domain == SAMPLE or (universal and domain == INTEGER)
        if universal == truth and not complete:
            return True
    return term.op in _SAMPLED or any(_may_only_seem(truth, part) for part in term.args)


def _finite(ratio: float) -> float | None:
    return round(float(ratio), 9) if np.isfinite(ratio) else None


@dataclass(frozen=True)
class _Candidate:
    score: float
    settings: Settings


def _best(scores: Rows, settings: Settings) -> list[_Candidate]:
    row = int(scores.argmax())
    return [_Candidate(scores[row], settings.at([row]))] if scores[row] > -np.inf else []


def _leading(candidates: list[_Candidate], count: int) -> list[Settings]:
    return [each.settings for each in sorted(candidates, key=lambda c: -c.score)[:count]]


class _Screening:
    """Of each batch, it keeps the highest ratio, and the setting that most exceeds its limit."""

    def __init__(self, experiment: Experiment, part: _Rate | _Mean) -> None:
        self.experiment, self.part, self.tried = experiment, part, 0
        self.tight: list[_Candidate] = []
        self.suspect: list[_Candidate] = []

    def observe(self, settings: Settings, runs: int, strict: bool = False) -> tuple[Rows, ...]:
        """For each setting: its limit, if it meets the hypotheses, its runs, and its tightness.

        What is given of every run is checked on all if `strict`, and otherwise on a few.
        """
        count, pieces = settings.trial.frame.count, []
        step, met = max(1, self.experiment.runs_at_once // count), np.ones(count, bool)
        for done in range(0, runs, step):
            root = self.experiment.run(settings, size := min(step, runs - done))
            met &= self.experiment.runs_are_as_given(root, size if strict else int(not done))
            seen = self.part.observe(root.spread(RUN, np.arange(size)))
            pieces.append(np.reshape(seen, (2, count, size)))
            limit = root.value(self.part.limit)
            met &= ~root.setting.beyond
        values, ratios = np.concatenate(pieces, 2)
        met &= ~np.isnan(values.sum(1) + limit)
        self.tried += runs * int(met.sum())
        return limit, met, values, np.where(met, self.part.tightness(ratios, limit), -np.inf)

    def screen(self, settings: Settings) -> Rows:
        limit, met, values, ratios = self.observe(settings, _RUNS)
        seen = values.mean(1)
        excess = np.sqrt(seen) - np.sqrt(np.maximum(limit, 0))  # roots even out the variance
        self.suspect += _best(np.where(met & (seen > limit), excess, -np.inf), settings)
        self.tight += _best(ratios, settings)
        return ratios

    def ascend(self, start: Settings) -> Settings:
        def score(batch: Batch) -> Rows:
            settings = replace(start, trial=start.trial.at(batch))
            scores = np.full(settings.trial.frame.count, -np.inf)
            if len(rows := self.experiment.usable(settings)):
                scores[rows] = self.screen(settings.at(rows))
            return scores

        space, rng = start.trial.plan.space, self.experiment.hunt.rng
        *_, (end, _) = islice(climb(score, space, start.trial.batch, rng, _OFFSPRING), _GENERATIONS)
        return replace(start, trial=start.trial.at(end))

    def follow_up(self, settings: Settings) -> tuple[float, str | None]:
        if not len(self.experiment.usable(settings)):
            return -np.inf, None
        for strict in (False, True):
            limit, met, values, ratios = self.observe(settings, _FRESH_RUNS, strict)
            if not (alarm := met[0] and self.part.alarm(values[0], float(limit[0]))):
                return ratios[0], None
        _require_certainty(self.experiment, self.part.subject)
        return ratios[0], f"at {self.experiment.described(settings, 0)}: {alarm}"


def _statistically(experiment: Experiment, wanted: int, thorough: bool) -> Findings:
    sources = experiment.sources
    if sources.supposed:
        raise Unsupported(f"no run can show that {sources.supposed[0]}")
    tried, alarm, ratios = [], None, {_Rate: -np.inf, _Mean: -np.inf}
    for part in map(_statistic, conjuncts(sources.claim)):
        screening = _Screening(experiment, part)
        for number, settings in enumerate(_batches(experiment, _SETTINGS, wanted // _RUNS), 1):
            screening.screen(settings)
            if screening.tried >= wanted and number >= (len(_SIZES) if thorough else 2):
                break
        climbs = 1 if experiment.hunt.own else _CLIMBS * thorough
        peaks = [*map(screening.ascend, _leading(screening.tight, climbs))]
        for settings in _leading(screening.suspect, 1 + thorough) + peaks:
            if alarm is None:
                ratio, alarm = screening.follow_up(settings)
                ratios[type(part)] = max(ratios[type(part)], ratio)
        tried.append(screening.tried)
    return Findings(min(tried), alarm, _finite(ratios[_Rate]), _finite(ratios[_Mean]))
