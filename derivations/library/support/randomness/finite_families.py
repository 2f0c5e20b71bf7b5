"""Finitely many variables or events: the mean of their sum, and the union bound."""

from collections.abc import Iterator, Sequence

from ....symbols import (
    eq,
    exists,
    forall,
    implies,
    omega,
    ones,
    sequence,
    size,
    sum_over,
    sum_range,
)
from ....tactics import (
    Proof,
    Proposals,
    Reason,
    Step,
    calc,
    for_any,
    have,
    induct,
    pick,
    suppose,
    when,
)
from ....tactics.proposals.random_terms import negated
from ....tactics.proposals.termwise import over_pairs
from ....tactics.proposals.weighted_draws import allowed_risk, extent_of
from ....tactics.views import ascending
from ....terms import BOOL, Term, Var, as_term, lam, open_with, ops, unbind
from ....terms.build import choose, fill
from ....terms.linear import X as INDICES
from ....terms.sorts import function
from ...topic import ProverTopic
from ..linear_algebra.index_sums import sum_monotone, sum_nonnegative, term_at_most_sum
from ..scalars.elementary import integers
from ..sequences.limit_laws import at, example
from ..sequences.range_sums import range_sum_monotone, sum_last, throughout
from ..variables import c, ix, ix2, j, l, m, u, z
from . import integrability, moments
from .bounded_variables import t
from .events import A, B, Pr, impossible, random, surely, union, within
from .generating_functions import counted
from .integrability import integrable
from .moments import E, indicates

topic = ProverTopic("Finite families", after=moments.topic)
UNION = "the union bound"
G = Var("G", function(u.sort, BOOL))
_NONE = fill(0, u.sort)
# A subset is a vector of zeros and ones, and this is the subset without the point x.
subset = forall(ix2, eq(u(ix2), 0) | eq(u(ix2), 1))
rest = lam(ix2, (1 - ops.DELTA(ix2, ix)) * u(ix2))


def _hereditary(holds: Term) -> list[Term]:
    return [subset, eq(u(ix), 1), open_with(holds, rest)]


_step = forall(u, forall(ix, implies(ops.AND(*_hereditary(G)), G(u))))


@topic.supporting(
    "finite-induction", "induction on the subset", G(ones(INDICES)), [G(_NONE), _step]
)
def _finite_induction() -> Proof:
    def small(count: Term) -> Term:
        return subset & (sum_over(ix2, u(ix2)) < count)

    def up_to(count: Term) -> Term:
        return forall(u, implies(small(count), G(u)))

    yield (base := suppose([small(as_term(0))], have(G(u), by=sum_nonnegative(u=u)), fixing=[u]))
    smaller = have(small(j).subs(u, rest))
    before = have(G(rest), by=[smaller, *at(up_to(j), rest)])
    some = exists(ix, eq(u(ix), 1))
    inhabited = suppose(
        [some], pick(ix, eq(u(ix), 1)), smaller, before, have(G(u), by=[before, *at(_step, u, ix)])
    )
    empty = suppose([~some], nothing := have(eq(u, _NONE)), have(G(u), by=nothing))
    step = suppose([small(j + 1)], inhabited, empty, have(G(u), by=[inhabited, empty]), fixing=[u])
    yield (always := induct(j, up_to(j), step, base=base))
    count = size(INDICES) + 1
    yield (enough := have(up_to(count), by=[always, *at(always.conclusion, count)]))
    yield have(G(ones(INDICES)), by=[enough, *at(up_to(count), ones(INDICES))])


def point_by_point(claim: Term, base: Sequence[Reason], *steps: Step) -> Proof:
    """The claim about a subset u holds for the whole set: the steps lead to it from `rest`."""
    holds = lam(u, claim)
    yield (empty := have(open_with(holds, _NONE), by=base))
    yield (step := suppose(_hereditary(holds), *steps, fixing=[u, ix]))
    yield have(open_with(holds, ones(INDICES)), by=[empty, step, _finite_induction(G=holds)])


_family = Var("Y", function(INDICES, ops.RANDOM_VARIABLE))
_each_integrable = forall(ix2, integrable(_family(ix2)(omega)))


def _sum_of(weights: Term) -> Term:
    return sum_over(ix2, open_with(weights, ix2) * _family(ix2)(omega))


def _swapped(weights: Term) -> Term:
    means = sum_over(ix2, open_with(weights, ix2) * E(_family(ix2)(omega)))
    return eq(E(_sum_of(weights)), means) & implies(_each_integrable, integrable(_sum_of(weights)))


_whole = sum_over(ix2, _family(ix2)(omega))


@topic.supporting(
    "expectation-of-finite-sum",
    moments.linear.title,
    eq(E(_whole), sum_over(ix2, E(_family(ix2)(omega))))
    & implies(_each_integrable, integrable(_whole)),
)
def of_finite_sum() -> Proof:
    parts = u(ix), _family(ix)(omega), _sum_of(rest)
    yield from point_by_point(
        _swapped(u),
        [moments.constant(c=0), integrability.constant(c=0)],
        have(_swapped(u), by=[moments.combined(*parts), integrability.combined(*parts)]),
    )


def indicator(statement: Term) -> Term:
    return choose(z, indicates(z, statement))


_p = Var("p", BOOL)
_is_indicator = topic.fact(
    "indicator-exists",
    "an indicator is 1 or 0",
    indicates(indicator(_p), _p),
    by=have(
        exists(z, indicates(z, _p)),
        by=[example(D=lam(z, indicates(z, _p)), x=as_term(value) / 1) for value in (0, 1)],
    ),
)
events = Var("A", function(INDICES, A.args[0].sort))
_event = events(ix)(omega)
_some = exists(ix, _event)


@topic.supporting(
    "union-by-indicators",
    "the indicator of a union is at most the sum of the indicators",
    Pr(_some) <= sum_over(ix, Pr(_event)),
)
def union_over_set() -> Proof:
    one, whole = indicator(_event), sum_over(ix, indicator(_event))
    values = for_any([omega], have(indicates(one, _event), by=_is_indicator(p=_event)))
    mean = have(
        integrable(one) & eq(E(one), Pr(_event)),
        by=[values, moments.indicator_mean(Y=random(one), A=random(_event))],
    )
    yield (means := for_any([ix], values, mean))
    signs = for_any([ix], have(one >= 0, by=_is_indicator(p=_event)))
    reasons: list[Reason] = [signs, _is_indicator(p=_event), term_at_most_sum(u=lam(ix, one))]
    counted = suppose([_some], pick(ix, _event), have(whole >= 1, by=reasons))
    above = have(
        (whole >= 0) & implies(_some, whole >= 1),
        by=[signs, counted, sum_nonnegative(u=lam(ix, one))],
    )
    yield (always := for_any([omega], signs, counted, above))
    linear = of_finite_sum(Y=lam(ix, random(one)))
    yield (each := for_any([ix], have(integrable(one), by=[means, *at(means.conclusion, ix)])))
    yield (finite := have(integrable(whole), by=[each, linear]))
    yield (
        calc(Pr(_some))
        .le(E(whole), by=[always, finite, moments.markov(Y=random(whole), A=random(_some), c=1)])
        .eq(sum_over(ix, E(one)), by=linear)
        .le(
            sum_over(ix, Pr(_event)),
            by=[means, sum_monotone(u=lam(ix, E(one)), v=lam(ix, Pr(_event)))],
        )
    )


def _cases(B: Term) -> tuple[Term | None, Term] | None:
    """The event as a union: the range of the index if it has one, and the event at each index."""
    sample, event = unbind(B)
    failing = event.op is ops.NOT and event.args[0].op is ops.FORALL
    if failing or event.op is ops.EXISTS:
        index, body = unbind((event.args[0] if failing else event).args[0], [sample])
        guard = None
        nested = body.op is (ops.FORALL if failing else ops.EXISTS)
        if nested and index.sort.is_index and body.args[0].sort.domain.is_index:
            index, body = over_pairs(index, body.args[0])
        if body.op is (ops.IMPLIES if failing else ops.AND) and not index.sort.is_index:
            *guards, body = body.args
            guard = lam(index, ops.AND(*guards) if guards[1:] else guards[0])
        return guard, lam(index, lam(sample, negated(body) if failing else body))
    relation = ascending(event)
    if relation.op in (ops.LE, ops.LT) and relation.args[1].op in (ops.MAXIMUM, ops.MAX_OVER):
        level, top = relation.args
        index, term = unbind(top.args[-1], [sample, level])
        guard = top.args[0] if top.op is ops.MAXIMUM else None
        return guard, lam(index, lam(sample, relation.op(level, term)))
    return None


def _over_set(B: Term) -> Iterator[dict[str, Term]]:
    guard, family = _cases(B) or (None, None)
    if family is not None and guard is None and family.sort.domain.is_index:
        yield {"A": family}


def _shared_over_set(B: Term, goal: Term) -> Proposals:
    if (risk := allowed_risk(goal)) is not None:
        for found in _over_set(B):
            yield found | {"c": risk / size(found["A"].sort.domain)}


_covered = surely(implies(B, _some))
topic.fact(
    "union-over-set",
    UNION,
    Pr(B) <= sum_over(ix, Pr(_event)),
    [_covered],
    by=[union_over_set(A=events), within(B, _some)],
    use=when(Pr(B), cost=0, propose=_over_set),
)
shared_risk = topic.fact(
    "union-over-set-uniform",
    UNION,
    Pr(B) <= size(INDICES) * c,
    [_covered, forall(ix, Pr(_event) <= c)],
    by=[
        union_over_set(A=events),
        within(B, _some),
        sum_monotone(u=lam(ix, Pr(_event)), v=lam(ix, c)),
    ],
    use=when(Pr(B), cost=0, propose=_shared_over_set),
)

_in_turn = Var("A", sequence(A.args[0].sort))[t](omega)


def _by(last: Term) -> Term:
    return exists(t, (t >= m) & (t <= last) & _in_turn)


def _summed(last: Term) -> Term:
    return Pr(_by(last)) <= sum_range(t, m, last, Pr(_in_turn))


def _over_range(B: Term) -> Iterator[dict[str, Term]]:
    guard, family = _cases(B) or (None, None)
    if family is not None and guard is not None and (ends := extent_of(guard)):
        yield {"A": family, "m": ends[0], "j": ends[1]}


def _shared_over_range(B: Term, goal: Term) -> Proposals:
    if (risk := allowed_risk(goal)) is not None:
        yield from (each | {"c": risk / (each["j"] - each["m"] + 1)} for each in _over_range(B))


@topic.supporting(
    "union-in-turn",
    UNION,
    Pr(B) <= _summed(j).args[1],
    [j >= m - 1, surely(implies(B, _by(j)))],
    use=when(Pr(B), cost=0, propose=_over_range),
)
def union_over_range() -> Proof:
    latest = _in_turn.subs(t, l + 1)
    either = _by(l) | latest
    last = suppose([eq(t, l + 1)], have(latest))
    earlier = suppose([t <= l], have(_by(l)))
    which = pick(t, (t >= m) & (t <= l + 1) & _in_turn)
    split = suppose(
        [_by(l + 1)],
        which,
        last,
        earlier,
        have(either, by=[last, earlier, integers(m=l, n=t)]),
        fixing=[omega],
    )
    reasons = [
        union(C=random(_by(l + 1)), A=random(_by(l)), B=random(latest)),
        sum_last(f=lam(t, Pr(_in_turn)), j=l + 1),
    ]
    step = have(_summed(l + 1), by=[split, *reasons])
    yield (
        always := induct(
            l, _summed(l), split, step, start=m - 1, base=impossible(A=random(_by(m - 1)))
        )
    )
    yield have(union_over_range.claim, by=[always, *at(always.conclusion, j), within(B, _by(j))])


shared_in_turn = topic.fact(
    "union-in-turn-uniform",
    UNION,
    Pr(B) <= (j - m + 1) * c,
    [*union_over_range.given, throughout(Pr(_in_turn) <= c)],
    by=[
        union_over_range(m=m),
        range_sum_monotone(f=lam(t, Pr(_in_turn)), g=lam(t, c)),
        counted(m=m),
    ],
    use=when(Pr(B), cost=0, propose=_shared_over_range),
)
