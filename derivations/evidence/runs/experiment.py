"""Settings that meet a statement's hypotheses, and batches of runs in them."""

from dataclasses import dataclass

import numpy as np

from numeric_check import Batch, Kind, select
from numeric_check.generators import distributions, each, normalised

from ...syntax import text
from ...terms import INTEGER, Statement, Term, Var, ops
from ...terms.binding import sort_variables
from ...terms.build import all_of, eq
from ...terms.sorts import vector
from ..construction import POSITIONS, OwnMDP
from ..exact import testable
from ..floats.frame import Rows
from ..floats.operations import LONG_RUN
from ..hunt import Hunt, Round
from ..trial import Trial
from .by_run import RunFrame, Runs
from .simulation import FREE_MEAN, simulate
from .sources import RUN, sources_of

_USUAL_DRAWS, _MOST_DRAWS, _MOST_SMOOTH_DRAWS = 1000, 1e15, 64  # that an estimate is made from
_SHORTEST = 8  # how far a ∀k goes at least
_LONGEST_SUM = 100
_ROOM = 1_000_000
_OWN_FLOATS = 150_000  # in the models that are estimated at once, of a user's MDP
_RUNS_AT_ONCE = 8  # when the hypotheses are checked on all


@dataclass(frozen=True)
class Settings:
    """Values of all that is not random, and the kind of law to draw from."""

    trial: Trial
    law: str

    def at(self, rows: Rows) -> "Settings":
        return Settings(self.trial.at(select(self.trial.batch, rows)), self.law)


class Experiment:
    """`rounds` is how long a bandit is played at most."""

    def __init__(self, statement: Statement, seed: int, rounds: int, own: OwnMDP | None) -> None:
        statement = testable(statement)
        self.sources = sources = sources_of(statement)
        parts = (statement.claim, *statement.given)
        sets = sorted({s for part in parts for s in sort_variables(part)}, key=lambda s: s.name)
        # The plan is made for the variables that a claim mentions, and the sets that they span.
        mentioned = [*sources.fixed, FREE_MEAN, *(Var(f"(on {s.name})", vector(s)) for s in sets)]
        given = (*dict.fromkeys(sources.setting), FREE_MEAN > 0, FREE_MEAN < 1)
        setting = Statement(all_of(*(eq(x, x) for x in mentioned)), given)
        self.hunt = Hunt(setting, seed, 0, own=own)
        self.runs_at_once = max(1, _OWN_FLOATS // own.mdp.P.size) if own else _ROOM
        self.counts = [draws.count for draws in sources.draws if draws.count is not None]
        self.lengths = [x for x in sources.fixed if x.sort == INTEGER and x not in self.counts]
        in_the_limit = any(x.op is ops.LIMSUP for x in statement.claim.subterms())
        self.shortest = LONG_RUN if in_the_limit else _SHORTEST
        self.longest = (
            rounds if sources.plays else _SHORTEST if sources.iterations else _LONGEST_SUM
        )

    def settings(self, sizes: tuple[int, int], count: int, law: str) -> Settings:
        """Drawn as for any cross-check, but with counts that can be run. Not all are usable."""
        trial, rng = self.hunt.explore(Round(sizes, count)), self.hunt.rng
        batch: Batch = dict(trial.batch)
        for variable, genes in trial.plan.genes.items():
            most: float = self.longest if variable in self.lengths else _USUAL_DRAWS
            most = min(most, self._most_draws(law)) if variable in self.counts else most
            for name in genes:
                if trial.plan.space[name].kind in (Kind.COUNT, Kind.INTEGER):
                    values = batch[name]
                    kept = (abs(values) < most) & (rng.random(values.shape) < 0.5)
                    batch[name] = np.where(kept, values, most ** rng.random(values.shape) // 1)
                elif trial.plan.space[name].kind is Kind.ROWS:  # sure moves are never misjudged
                    shape = batch[name].shape
                    spread = distributions(rng, shape, "dense") + rng.integers(2, size=each(shape))
                    kept = rng.random(each(shape)) < 0.5
                    batch[name] = np.where(kept, batch[name], normalised(spread))
        return Settings(trial.at(batch), law)

    def _most_draws(self, law: str) -> float:
        pays = any(draws.payoff is not None for draws in self.sources.draws)
        return _MOST_SMOOTH_DRAWS if pays and law == "smooth" else _MOST_DRAWS

    def usable(self, settings: Settings) -> Rows:
        """The rows that meet the hypotheses on what is not random, and can be run."""
        frame, usable = settings.trial.frame, settings.trial.met.copy()
        for length in self.lengths:
            usable &= abs(frame.value(length)) <= self.longest
        for count in self.counts:
            for variable in count.free & {*self.sources.fixed}:
                usable &= frame.value(variable) <= self._most_draws(settings.law)
        return np.flatnonzero(usable)

    def run(self, settings: Settings, runs: int) -> RunFrame:
        frame, plain = settings.trial.frame, settings.trial.setting
        furthest = int(max([self.shortest, *(frame.value(x).max() for x in self.lengths)]))
        setting = Runs(
            plain.sizes,
            plain.lookup,
            plain.reach,
            _ROOM,
            plain.precision,
            plain.beyond.copy(),
            plain.furthest.copy(),
            integers=np.arange(-1.0, furthest + 1),
            runs=runs,
            length=furthest + 2,
            exhaustive=bool(self.sources.events),
        )
        root = RunFrame(setting, frame.count)
        simulate(self.sources, root, self.hunt.rng, settings.law)
        return root

    def runs_are_as_given(self, root: RunFrame, runs: int) -> Rows:
        """For each setting, whether its first runs do what the hypotheses say that all do."""
        met = np.ones(root.count, bool)
        for first in range(0, runs if self.sources.surely else 0, _RUNS_AT_ONCE):
            frame = root.spread(RUN, np.arange(first, min(runs, first + _RUNS_AT_ONCE)))
            for hypothesis in self.sources.surely:
                met &= (frame.value(hypothesis) < 0).reshape(root.count, -1).all(1)
            root.setting.work = 0
        return met

    def described(self, settings: Settings, row: int) -> str:
        frame, sizes = settings.trial.frame, settings.trial.setting.sizes
        names = sorted(sizes.keys() - {POSITIONS}, key=lambda name: (name != "S", name))
        parts = [f"|{name}| = {sizes[name]}" for name in names]
        scalars: list[Term] = [x for x in self.sources.fixed if x.sort.is_scalar]
        parts += [f"{text(x)} = {frame.value(x)[row]:.6g}" for x in scalars]
        pays = self.sources.plays or any(d.payoff is not None for d in self.sources.draws)
        return ", ".join(parts + [f"with a {settings.law} law"] * bool(pays))
