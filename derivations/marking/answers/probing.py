"""A quick look at a statement about numbers: on a grid of round values, and beside a threshold.

Floats only point to an instance. It counts once exact evaluation has confirmed it.
"""

import zlib
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from ...evidence import Counterexample, Evaluation, Search
from ...evidence.counterexample import describe
from ...evidence.floats import Unsupported
from ...evidence.floats.operations import ON_FLOATS
from ...evidence.instances import ExactInstance
from ...terms import INTEGER, App, Num, Statement, Term, Var, analysis, ops, standard, unfold
from ...terms.build import conjuncts

POINTS = 1500
_CONFIRMATIONS, _STEPS = 24, 5000
_MARGIN = 1e-10  # relative: sides that are closer may differ only by rounding

# The plainest come first, and the first points of the grid use only those.
_UNIT = "1/2 1/10 9/10 1/4 3/4 1/100 99/100 1/20 2/3 1/3 1/5 4/5 3/5 2/5 1/1000 999/1000 1e-6"
_POSITIVE = "1 1/2 1/10 2 1/4 3 1/100 10 3/4 3/2 5 1/3 9/10 1/5 2/3 100 1/20 1/1000 1000 7/5"
_VALUES = {
    "unit": [Fraction(each) for each in _UNIT.split()],
    "positive": [Fraction(each) for each in _POSITIVE.split()],
    "real": [Fraction(each) * sign for each in _POSITIVE.split() for sign in (1, -1)] + [0],
    "count": [1, 2, 3, 4, 10, 5, 100, 1, 7, 2, 20, 1000],
    "integer": [1, 0, 2, 3, 4, 10, 5, 100, -1, 7, 20, 1000],
}
_KINDS = {
    **dict.fromkeys((standard.STANDARD["gamma"], standard.delta), "unit"),
    **dict.fromkeys((standard.epsilon, standard.R_max), "positive"),
    **dict.fromkeys((standard.n, standard.N), "count"),
}


@lru_cache(maxsize=256)
def _column(name: str, kind: str, seed: int) -> tuple[Any, Any]:
    """A quantity's value at each point, exactly and as a float."""
    choices = np.array(_VALUES[kind], dtype=object)
    reach = np.minimum(2 + np.arange(POINTS) // 25, len(choices))
    chosen = np.random.default_rng([seed, zlib.crc32(name.encode())]).integers(reach)
    return choices[chosen], choices.astype(float)[chosen]


@lru_cache(maxsize=1024)
def _is_rational(term: Term) -> bool:
    if term.op in (ops.CEIL, ops.FLOOR):
        return True
    inexact = term.op in (ops.LOG, ops.EXP, ops.SQRT, analysis.EULER, analysis.LOG_BASE)
    return not inexact and all(map(_is_rational, term.args))


class _Grid:
    def __init__(self, statement: Statement, seed: int) -> None:
        self.statement, self.seed = statement, seed
        self.floats: dict[Term, Any] = {}
        self.exact: dict[Var, Any] = {}
        self.sizes: dict[str, Any] = {}
        self.defined: dict[Var, Term] = {}
        for given in statement.given:
            name = given.args[0] if given.op is ops.EQ else None
            fits = isinstance(name, Var) and name.sort.accepts(given.args[1].sort)
            if isinstance(name, Var) and fits and not self._leads_to(name, given.args[1]):
                self.defined.setdefault(name, given.args[1])

    def _leads_to(self, name: Var, value: Term) -> bool:
        through = (self.defined[used] for used in value.free if used in self.defined)
        return name in value.free or any(self._leads_to(name, each) for each in through)

    def value(self, term: Term) -> Any:
        if term not in self.floats:
            self.floats[term] = self._computed(term)
        return self.floats[term]

    def _computed(self, term: Term) -> Any:
        if isinstance(term, Num):
            return np.float64(float(term.value) if term.value < 1e300 else np.inf)
        if not term.sort.is_scalar:
            raise Unsupported
        if isinstance(term, Var):
            if term in self.defined:
                return self.value(self.defined[term])
            kind = _KINDS.get(term) or ("integer" if term.sort == INTEGER else "real")
            kind = "positive" if kind == "real" and (term > 0) in self.statement.given else kind
            self.exact[term], floats = _column(term.name, kind, self.seed)
            return floats
        if isinstance(term, App) and term.op is ops.SIZE:
            names = [index.name for index in term.over[0].parts or term.over]
            self.sizes |= {name: _column(name, "count", self.seed)[0] for name in names}
            return reduce(np.multiply, (_column(name, "count", self.seed)[1] for name in names))
        if term.op in (analysis.EULER, analysis.LOG_BASE):
            return self.value(unfold(term))
        if term.op not in ON_FLOATS:
            raise Unsupported
        return ON_FLOATS[term.op](*map(self.value, term.args))

    def truth(self, claim: Term) -> tuple[Any, Any]:
        """Where it clearly holds, and where it clearly fails."""
        if claim.op is ops.AND:
            holds, fails = zip(*map(self.truth, claim.args), strict=True)
            return reduce(np.logical_and, holds), reduce(np.logical_or, fails)
        if claim.op is ops.OR:
            holds, fails = zip(*map(self.truth, claim.args), strict=True)
            return reduce(np.logical_or, holds), reduce(np.logical_and, fails)
        if claim.op is ops.NOT:
            return self.truth(claim.args[0])[::-1]
        if claim.op not in ops.RELATIONS:
            raise Unsupported
        left, right = map(self.value, claim.args[:: -1 if claim.op in (ops.GE, ops.GT) else 1])
        apart = abs(left - right) > _MARGIN * (abs(left) + abs(right))
        # Equal floats are believed only where intervals will not be needed to confirm them.
        tied = (left == right) & _is_rational(claim)
        below, above = apart & (left < right), apart & (left > right)
        if claim.op in (ops.EQ, ops.NE):
            return (tied, apart) if claim.op is ops.EQ else (apart, tied)
        return (below | tied, above) if claim.op in (ops.LE, ops.GE) else (below, above | tied)

    def placements(self, subject: Var, bound: Term) -> Iterator[Any]:
        """Move the subject from place to place near its bound, giving its exact values at each."""
        centre = np.broadcast_to(self.value(bound), POINTS)
        steady = {term: value for term, value in self.floats.items() if subject not in term.free}
        if subject.sort == INTEGER:
            places = [np.ceil(centre) + step for step in (-1, 0, 1)] + [np.ceil(100 * centre)]
        else:
            scale = 10.0 ** (np.floor(np.log10(abs(centre))) - np.array([[0], [1], [3], [6]]))
            places = [*((np.ceil(centre / scale) - 1) * scale), *((centre // scale + 1) * scale)]
        for place in places:
            self.floats = steady | {subject: place}
            yield place

    def instance(self, point: int, subject: Var | None, place: Any) -> ExactInstance:
        values = {variable: column[point] for variable, column in self.exact.items()} | self.defined
        if subject is not None and place is not None:
            at = place[point]
            values[subject] = int(at) if subject.sort == INTEGER else Fraction(f"{at:.10g}")
        return ExactInstance(values, {name: column[point] for name, column in self.sizes.items()})


def probe(statement: Statement, seed: int, threshold: Term | None = None) -> Search | None:
    """None if the statement is not plain arithmetic. `threshold` is a bound on a symbol."""
    try:
        with np.errstate(all="ignore"):
            return _probe(_Grid(statement, seed), statement, threshold)
    except (Unsupported, RecursionError):
        return None


def _probe(grid: _Grid, statement: Statement, threshold: Term | None) -> Search:
    subject = None if threshold is None else threshold.args[0]
    movable = subject if isinstance(subject, Var) and subject not in grid.defined else None

    def places() -> Iterator[Any]:
        if movable is not None and threshold is not None:
            yield from grid.placements(movable, threshold.args[1])
            grid.floats = {}
        yield None

    tried, suspects = 0, []
    definitions = {ops.EQ(name, value) for name, value in grid.defined.items()}
    sides = [side for part in conjuncts(statement.claim) for side in part.args]
    for place in places():
        met = np.ones(POINTS, bool) if place is None else np.isfinite(place)
        for hypothesis in statement.hypotheses:
            if hypothesis not in definitions:
                met = met & grid.truth(hypothesis)[0]
        fails = grid.truth(statement.claim)[1]
        finite = reduce(np.logical_and, (np.isfinite(grid.value(side)) for side in sides), met)
        tried += int(np.sum(finite & ~fails))
        suspects += [(0, int(at), place) for at in _spread(np.flatnonzero(met & fails))]
        suspects += [(1, int(at), place) for at in np.flatnonzero(met & ~finite)[:1]]
    for _, point, place in sorted(suspects, key=lambda each: each[:2])[:_CONFIRMATIONS]:
        if found := _confirmed(statement, grid.instance(point, movable, place)):
            return Search(found, tried, None)
    unexplained = any(not undefined for undefined, _, _ in suspects)
    return Search(None, 0 if unexplained else tried, None)


def _spread(points: Any) -> Any:
    return points[:: max(1, len(points) // 3)][:3]


def _confirmed(statement: Statement, instance: ExactInstance) -> Counterexample | None:
    if Evaluation(instance.values, instance.sizes, _STEPS).breaks(statement):
        return describe(statement, instance, [], _STEPS)
    return None
