"""A finite-horizon statement, written out for one horizon at a time.

Each term of a sequence becomes a variable, so the search for instances needs no knowledge of
stages. What it finds is put together again, and confirmed for the statement itself.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache, reduce
from itertools import islice, product
from operator import add, eq, ge, gt, le, lt, matmul, mul, ne

from ..syntax import text
from ..terms import INTEGER, Lam, Num, Statement, Term, Var, as_term, lam, linear, mdp, ops
from ..terms.binding import open_with, sort_variables, substitute, unbind
from ..terms.build import all_of, conjuncts, false, fill, true
from ..terms.declaration import Trait, has
from ..terms.defaults import numeral
from ..terms.definition import unfold
from ..terms.model import INDEPENDENCE
from ..terms.nodes import Op
from ..theories import horizon
from .counterexample import Counterexample, describe
from .exact import Evaluation, Sequence
from .exact.infinite import Plain
from .instances import ExactInstance

LONGEST_HORIZON = 12
_MOST_TRIED = 5000  # choices of the integers
_STEPS = 400_000
_COMPARE = {ops.EQ: eq, ops.NE: ne, ops.LE: le, ops.LT: lt, ops.GE: ge, ops.GT: gt}
_EXTREMA = {ops.MAXIMUM: ops.MAX, ops.SUPREMUM: ops.MAX, ops.MINIMUM: ops.MIN, ops.INFIMUM: ops.MIN}


class _EndlessError(Exception):
    """It cannot be written out."""


def is_staged(statement: Statement) -> bool:
    parts = (statement.claim, *statement.hypotheses)
    return any(has(x, Trait.STAGED) for part in parts for x in part.subterms())


@dataclass(frozen=True)
class FixedHorizon:
    whole: Statement
    statement: Statement
    counts: dict[Var, int]
    terms: dict[Var, dict[int, Var]]  # of each sequence

    def lifted(self, found: Counterexample) -> Counterexample | None:
        """The same instance, if it breaks the whole statement."""
        values: dict[Var, Plain] = {**found.values, **self.counts}
        for variable in self.whole.free - values.keys():
            terms = self.terms.get(variable, {})
            known = {at: values[x] for at, x in terms.items() if x in values}
            values[variable] = _sequence(known) if known else _anything(variable)
        parts = (self.whole.claim, *self.whole.hypotheses)
        sizes = {x.name: 1 for part in parts for x in sort_variables(part)} | found.sizes
        if not Evaluation(values, sizes, _STEPS).breaks(self.whole):
            return None
        described = describe(self.whole, ExactInstance(values, sizes), [*self.whole.free], _STEPS)
        counts = {text(x): str(n) for x, n in sorted(self.counts.items(), key=lambda c: c[0].name)}
        return replace(described, shown=counts | found.shown)


def _sequence(known: dict[int, Plain]) -> Sequence:
    """A term that played no part is like the nearest that did."""
    *early, last = (known[min(known, key=lambda x: abs(x - at))] for at in range(max(known) + 1))
    return Sequence(tuple(early), (last,))


def _anything(variable: Var) -> Plain:
    if variable.sort.is_sequence:
        return Sequence((), (_anything(Var("x", variable.sort.codomain)),))
    if variable.sort.shape is None and not variable.sort.is_index:
        raise _EndlessError
    return fill(0, variable.sort) if variable.sort.is_array else 0


@lru_cache(maxsize=64)
def fixed_horizons(statement: Statement, most: int) -> list[FixedHorizon]:
    """The shortest first."""
    return list(islice(_each(statement), most))


def _each(statement: Statement) -> Iterator[FixedHorizon]:
    counters = _counters(statement)
    limits = [x for x in statement.hypotheses if x.free <= {*counters} and not sort_variables(x)]
    choices = (
        choice
        for top in range(LONGEST_HORIZON + 1)
        for choice in product(range(top + 1), repeat=len(counters))
        if max(choice, default=0) == top
    )
    for choice in islice(choices, _MOST_TRIED):
        counts = dict(zip(counters, choice, strict=True))
        writer = _Writer(counts, max([*choice, *_numbered_stages(statement)]) + 1)
        try:
            if all(writer.fixed(limit) != false for limit in limits):
                yield FixedHorizon(statement, writer.statement(statement), counts, writer.terms)
        except _EndlessError:
            continue


def _places(statement: Statement) -> Iterator[Term]:
    """The stages, positions and ends of sums."""
    for part in (x for whole in (statement.claim, *statement.hypotheses) for x in whole.subterms()):
        indexed = part.op is ops.APPLY and part.args[0].sort.is_sequence
        if indexed or has(part, Trait.STAGED) or part.op in (ops.SUM_RANGE, ops.PRODUCT_RANGE):
            yield from (arg for arg in part.args if arg.sort == INTEGER)


@lru_cache(maxsize=64)
def _numbered_stages(statement: Statement) -> list[int]:
    return [0, *(int(x.value) for x in _places(statement) if isinstance(x, Num))]


def _counters(statement: Statement) -> list[Var]:
    """Also those that bound a quantifier, or another counter."""
    found = {v for place in _places(statement) for v in place.free}
    for part in (x for whole in (statement.claim, *statement.given) for x in whole.subterms()):
        if part.op in ops.ORDERS and part.loose and all(x.sort == INTEGER for x in part.args):
            found |= part.free
    for fact in statement.given:
        if fact.free & found and all(v.sort == INTEGER for v in fact.free):
            found |= fact.free
    return sorted((v for v in found if v.sort == INTEGER), key=lambda v: v.name)


class _Writer:
    def __init__(self, counts: dict[Var, int], top: int) -> None:
        self.counts, self.top = {x: as_term(n) for x, n in counts.items()}, top
        self.terms: dict[Var, dict[int, Var]] = {}
        self.written = cache(self._written)

    def fixed(self, term: Term) -> Term:
        return self.written(substitute(term, self.counts))

    def statement(self, whole: Statement) -> Statement:
        if self.top > 2 * LONGEST_HORIZON:
            raise _EndlessError
        claim = self.fixed(whole.claim)
        given = [part for fact in whole.given for part in conjuncts(self.fixed(fact))]
        used = claim.free.union(*(fact.free for fact in given))
        ranges = [part for fact in whole.ranges for part in conjuncts(self.fixed(fact))]
        # A sequence keeps one term, so that there is a value in its range.
        idle = {
            term
            for terms in self.terms.values()
            for at, term in terms.items()
            if term not in used and (at != self.top or not used.isdisjoint(terms.values()))
        }
        if false in given or any(v.sort.is_sequence for v in used):
            raise _EndlessError
        for variable in whole.free - used - self.counts.keys():
            _anything(variable)
        return Statement(claim, tuple(given), tuple(x for x in ranges if idle.isdisjoint(x.free)))

    def number(self, term: Term) -> int:
        value = numeral(self.written(term))
        if value is None or not -1 <= value <= 3 * LONGEST_HORIZON:
            raise _EndlessError
        return int(value)

    def _written(self, term: Term) -> Term:
        if not term.args:
            return term
        if isinstance(term, Lam):
            variable, body = unbind(term)
            return lam(variable, self.written(body))
        if has(term, Trait.STAGED):
            return self.staged(term)
        if term.op in (ops.IMPLIES, ops.AND, ops.OR, ops.NOT):
            return self.connective(term)
        if term.op and term.op.binds and term.args[-1].sort.is_sequence:
            return self.over_integers(term)
        if term.op is ops.APPLY and isinstance(term.args[0], Var) and term.args[0].sort.is_sequence:
            return self.entry(term.args[0], self.number(term.args[1]))
        args = tuple(map(self.written, term.args))
        if args[0].sort == INTEGER and None not in map(numeral, args):
            if term.op in _COMPARE:
                return true if _COMPARE[term.op](*map(self.number, args)) else false
            if term.op in (ops.ADD, ops.SUB, ops.MUL):
                return as_term(numeral(term.with_args(args)))
        return term.with_args(args)

    def entry(self, sequence: Var, at: int) -> Var:
        if at < 0:
            raise _EndlessError
        term = Var(f"{sequence.name}_{at}", sequence.sort.codomain)
        if sequence in INDEPENDENCE:
            INDEPENDENCE[term] = INDEPENDENCE[sequence]
        return self.terms.setdefault(sequence, {}).setdefault(at, term)

    def connective(self, term: Term) -> Term:
        """What an earlier part has settled is not looked at."""
        first = self.written(term.args[0])
        if term.op is ops.NOT:
            return {true: false, false: true}.get(first, ~first)
        if term.op is ops.IMPLIES:
            if first in (true, false):
                return true if first == false else self.written(term.args[1])
            return ops.IMPLIES(first, self.written(term.args[1]))
        return self.joined(term.op, map(self.written, term.args))

    @staticmethod
    def joined(op: Op | None, parts: Iterator[Term]) -> Term:
        idle, decisive = (true, false) if op is ops.AND else (false, true)
        kept = []
        for part in parts:
            if part == decisive:
                return decisive
            kept += [] if part == idle else [part]
        return idle if not kept else ops.OR(*kept) if kept[1:] and op is ops.OR else all_of(*kept)

    def over_integers(self, term: Term) -> Term:
        def at(function: Term, position: int) -> Term:
            return self.written(open_with(function, as_term(position)))

        function, stages = term.args[-1], range(self.top + 1)
        if term.op in (ops.FORALL, ops.EXISTS):
            link = ops.AND if term.op is ops.FORALL else ops.OR
            return self.joined(link, (at(function, k) for k in stages))
        if term.op in (ops.SUM_RANGE, ops.PRODUCT_RANGE):
            first, last = map(self.number, term.args[:2])
            adds, parts = (
                term.op is ops.SUM_RANGE,
                [at(function, k) for k in range(first, last + 1)],
            )
            return reduce(add if adds else mul, parts) if parts else fill(int(not adds), term.sort)
        if term.op in _EXTREMA and (kept := [k for k in stages if at(term.args[0], k) == true]):
            return reduce(_EXTREMA[term.op], [at(function, k) for k in kept])
        raise _EndlessError

    def staged(self, term: Term) -> Term:
        if term.op is horizon.RECURSION:
            steps, first, stop, end = term.args
            stages = reversed(range(self.number(first), self.number(stop)))
            back = reduce(lambda v, k: open_with(open_with(steps, as_term(k)), v), stages, end)
            return self.written(back)
        if term.op in (horizon.CHAIN, horizon.MEAN_AT_STAGE):
            moves, policy, first, stop, *vectors = term.args
            if self.number(first) > self.number(stop):
                return ops.LOG(0) * (Num(1) if vectors else linear.identity(mdp.SA))  # undefined
            stages = reversed(range(self.number(first), self.number(stop)))
            start = vectors[0] if vectors else linear.identity(mdp.SA)
            chain = (horizon.pair_step(moves, policy, as_term(k)) for k in stages)
            whole = reduce(lambda rest, step: matmul(step, rest), chain, start)
            return self.written(vectors[1] @ whole if vectors else whole)
        if term.op in (horizon.STAGE_Q, horizon.STAGE_Q_STAR):
            return self.action_values(term)
        return self.written(unfold(term))

    def action_values(self, term: Term) -> Term:
        moves, rewards, discount, last, *policy, stage = term.args
        now = as_term(self.number(stage))
        if self.number(now) > self.number(last):
            return fill(0, term.sort)
        paid = self.written(open_with(rewards, now))
        if self.number(now) == self.number(last):
            return paid
        following = horizon.STAGE_V if policy else horizon.STAGE_V_STAR
        later = open_with(moves, now) @ following(*term.args[:-1], as_term(self.number(now) + 1))
        return paid + self.written(later if discount == horizon.ONE else discount * later)
