"""Bounds on the values of a finite horizon, and on what a change of model or policy does."""

from collections.abc import Callable
from typing import Unpack

from ....symbols import (
    A,
    Pi,
    Q,
    R_max,
    S,
    V,
    a,
    distribution,
    eq,
    forall,
    greedy,
    identity,
    implies,
    max_a,
    norm,
    ones,
    s,
    span,
    sum_over,
)
from ....tactics import Proof, Proposals, calc, for_any, have, induct, suppose, when
from ....tactics.views import value_of
from ....terms import Num, Term, Var, lam, linear, mdp, ops, standard
from ....theories.horizon import CHAIN, ONE, STAGE_Q_STAR, P, pi, pi_prime, r
from ....theories.trajectories import spread
from ...averaging import (
    average_at_most_max,
    holder_span,
    keeps_constants,
    max_nonexpansive,
    nonexpansive,
)
from ...norms import row_at_most_norm, row_attaining_norm, triangle_l1
from ...topic import ProverTopic, Result, Tags
from ..linear_algebra.index_sums import sum_monotone, weighted_sum_monotone
from ..linear_algebra.matrix_norms import stochastic_norm, submultiplicative
from ..linear_algebra.norm_comparisons import distribution_l1
from ..sequences.range_sums import throughout
from ..variables import M, b, c, ix, iy, j, l, m, q, step, u
from . import stage_values
from .expected_paths import spread_is_ignored
from .inverses import policy_gap
from .stage_values import (
    best_end,
    chain_last,
    chain_starts,
    descend,
    q_best,
    q_of,
    stage_bellman,
    stage_optimality,
    total_of,
    v_best,
    v_of,
    values_end,
)

topic = ProverTopic("Bounds by stage", after=stage_values.topic)
_end = m + 1
_staged = [j >= 0, j <= _end, c >= 0]
_RANGE = "each stage pays at most the largest reward"
Valued = Callable[[Term], Term]


def _within(values: Term, stage: Term) -> Term:
    return (values >= 0) & (values <= (m - stage + 1) * R_max)


def _range(name: str, pairs: Valued, states: Valued, ends: Result, equation: Result) -> Result:
    claim = _within(pairs(j), j) & _within(states(j), j)

    def steps() -> Proof:
        later = have(_within(P(q) @ states(q + 1), q + 1), by=keeps_constants(M=P(q)))
        now = have(_within(pairs(q), q), by=[later, equation(j=q)])
        base = [ends(j=_end)]
        return descend(claim, j, _end, later, now, base=base, by=keeps_constants(M=Pi(pi(q))))

    return topic.fact(name, _RANGE, claim, [*_staged, c <= 1], steps=steps, use=when(pairs(j)))


value_range = _range("stage-value-range", q_of, v_of, values_end, stage_bellman)
best_range = _range("best-stage-value-range", q_best, v_best, best_end, stage_optimality)

_dominates = (q_of(j) <= q_best(j)) & (v_of(j) <= v_best(j))
best_dominates = topic.fact(
    "best-stage-values-dominate",
    "no policy does better than backward induction",
    _dominates,
    _staged,
    steps=lambda: descend(
        _dominates,
        j,
        _end,
        have(q_of(q) <= q_best(q), by=[stage_bellman(j=q), stage_optimality(j=q)]),
        base=[values_end(j=_end), best_end(j=_end)],
        by=average_at_most_max(pi=pi(q), Q=q_best(q)),
    ),
    use=when(q_of(j), q_best(j)),
)

_acts_greedily = throughout(greedy(pi(step), q_best(step)), l, m)
_attains = eq(q_of(j), q_best(j)) & eq(v_of(j), v_best(j))
greedy_attains = topic.fact(
    "greedy-stages-attain",
    "acting greedily at every stage is optimal",
    _attains,
    [_acts_greedily, l <= j, *_staged],
    steps=lambda: descend(
        _attains,
        j,
        _end,
        have(greedy(pi(q), q_best(q))),
        have(eq(q_of(q), q_best(q)), by=[stage_bellman(j=q), stage_optimality(j=q)]),
        base=[values_end(j=_end), best_end(j=_end)],
    ),
    use=when(_acts_greedily, q_of(j), cost=0),
)

_table, _choice = Var("Q_prime", Q.sort), mdp.pi


def _at_that_stage(
    Q_prime: Term, P_staged: Term, r_staged: Term, c: Term, m: Term, j: Term
) -> Proposals:
    if Q_prime.op is ops.APPLY and value_of(Q_prime.args[1] - j) == 0:
        yield {"Q": STAGE_Q_STAR(P_staged, r_staged, c, m, j)}


topic.fact(
    "greedy-for-close-values",
    "a policy that is greedy for close values is nearly greedy",
    max_a(Q) - Pi() @ Q <= 2 * norm(_table - Q),
    [greedy(_choice, _table)],
    by=[
        have(max_a(Q) - max_a(_table) <= norm(_table - Q), by=max_nonexpansive),
        have(Pi() @ (_table - Q) <= norm(_table - Q), by=nonexpansive(M=Pi(), v=_table - Q)),
    ],
    use=when(greedy(_choice, _table), q_best(j), cost=0, propose=_at_that_stage),
)

_rows, _other_rows = mdp.P, standard.P_hat
_apart = norm(_rows - _other_rows)


def _close(gap: Term, bound: Term) -> Term:
    return (gap <= bound) & (gap >= -bound)


rows_apart = topic.fact(
    "close-rows-bounded-values",
    holder_span.title,
    _close((_rows - _other_rows) @ V, _apart * b / 2),
    [V >= 0, b >= V],
    by=[
        have(span(V) <= b),
        have(norm((_rows - _other_rows) @ V) <= _apart * span(V) / 2, by=holder_span),
    ],
)


def _under_other_rows(name: str, pairs: Term, states: Term, within: Result) -> Result:
    top = (m - j + 1) * R_max
    return topic.corollary(
        name,
        _close((_rows - _other_rows) @ states, _apart * top / 2),
        [*_staged, c <= 1],
        by=[rows_apart(V=states, b=top), have(_within(states, j), by=within)],
        use=when(_apart, pairs, cost=0),
    )


next_values_close = _under_other_rows("close-rows-stage-values", q_of(j), v_of(j), value_range)
_under_other_rows("close-rows-best-stage-values", q_best(j), v_best(j), best_range)

_old, _new = mdp.pi, standard.pi_prime
_distance = norm(_new(s) - _old(s), 1)


@topic.supporting(
    "close-policies-bounded-values",
    "total variation bounds a difference of means",
    (Pi(_new) @ Q - Pi(_old) @ Q)(s) <= b * _distance / 2,
    [Q >= 0, b >= Q],
)
def policies_apart() -> Proof:
    gap = _new(s, a) - _old(s, a)
    gain, most = lam(a, gap * Q(s, a)), lam(a, b * (abs(gap) + gap) / 2)
    yield (each := for_any([a], have(gap * Q(s, a) <= b * (abs(gap) + gap) / 2)))
    yield (
        calc((Pi(_new) @ Q - Pi(_old) @ Q)(s))
        .le(sum_over(a, most(a)), by=[each, sum_monotone(u=gain, v=most)])
        .eq(b * (_distance + (_new @ ones(A))(s) - (_old @ ones(A))(s)) / 2)
        .eq(b * _distance / 2)
    )


def _under_other_choices(name: str, values: Term, within: Result) -> Result:
    top = (m - j + 1) * R_max
    turned = {"pi": _new, "pi_prime": _old}
    return topic.corollary(
        name,
        _close((Pi(_new) @ values - Pi(_old) @ values)(s), top * _distance / 2),
        [*_staged, c <= 1],
        by=[
            policies_apart(Q=values, b=top),
            policies_apart(Q=values, b=top, **turned),
            have(_within(values, j), by=within),
        ],
        use=when(_distance, values),
    )


choices_close = _under_other_choices("close-policies-stage-values", q_of(j), value_range)
_under_other_choices("close-policies-best-stage-values", q_best(j), best_range)

_paid = Var("g", r.sort)


@topic.supporting(
    "discounted-total-is-value",
    stage_values.total_is_value.title,
    eq(total_of(l, _paid), q_of(l)),
    [throughout(eq(_paid(step), c ** (step - l) * r(step)), l, m), l >= 0, l <= _end],
    use=when(total_of(l, _paid), q_of(l), cost=0, propose=lambda c: c != ONE),
)
def _discounted_total() -> Proof:
    yield from descend(
        eq(total_of(j, _paid), c ** (j - l) * q_of(j)),
        j,
        _end,
        have(eq(c ** (q + 1 - l), c * c ** (q - l))),
        have(eq(_paid(q), c ** (q - l) * r(q))),
        base=[values_end(j=_end), stage_values.total_ends(j=_end, r_staged=_paid)],
        by=[stage_bellman(j=q), stage_values.total_first(j=q, r_staged=_paid)],
        bottom=l,
    )


def visits(policy: Term, stage: Term) -> Term:
    """The chances of the state at a stage, from each state at stage j."""
    return Pi(policy(j)) @ (CHAIN(P, policy, j, stage) @ spread)


_pairs = Pi(pi(j)) @ CHAIN(P, pi, j, m)
_plain = {"M": P, "N": pi}


def _follows(name: str, values: Var, **tags: Unpack[Tags]) -> Result:
    claim = eq(visits(pi, m) @ (Pi(pi(m)) @ values), _pairs @ values)
    base = [chain_starts(m=j, **_plain), spread_is_ignored(pi=pi(j))]
    onwards = [chain_last(**_plain), spread_is_ignored(pi=pi(m + 1))]
    return topic.fact(
        name,
        "the action is drawn from the policy",
        claim,
        [j >= 0, j <= m],
        steps=lambda: induct(m, claim, start=j, base=base, by=onwards),
        **tags,
    )


_follows(
    "action-follows-state-by-stage",
    Q,
    use=when(CHAIN(P, pi, j, m) @ (spread @ (Pi(pi(m)) @ Q)), cost=0),
)
_rows_follow = _follows("moves-follow-state-by-stage", Var("L", mdp.P.sort))
_onwards = eq(visits(pi, m + 1), visits(pi, m) @ (Pi(pi(m)) @ P(m)))
visits_move = topic.fact(
    "state-law-moves",
    "the Markov property",
    _onwards,
    [j >= 0, j <= m],
    steps=lambda: (
        calc(visits(pi, m + 1))
        .eq(_pairs @ P(m) @ Pi(pi(m + 1)) @ spread, by=chain_last(**_plain))
        .eq(_pairs @ P(m), by=spread_is_ignored(pi=pi(m + 1)))
        .eq(visits(pi, m) @ (Pi(pi(m)) @ P(m)), by=_rows_follow(L=P(m)))
    ),
)


@topic.supporting(
    "mixture-of-rows",
    "a mixture of rows is no longer than the longest",
    norm(u @ M, 1) <= norm(u, 1) * norm(M),
)
def _mixture() -> Proof:
    sizes = lam(iy, sum_over(ix, abs(u(ix)) * abs(M(ix, iy))))
    terms, size = lam(ix, u(ix) * M(ix, iy)), lam(ix, abs(u(ix)) * abs(M(ix, iy)))
    entry = have(
        abs((u @ M)(iy)) <= sizes(iy),
        by=[sum_monotone(u=terms, v=size), sum_monotone(u=-terms, v=size)],
    )
    yield (each := for_any([iy], entry))
    rows = lam(ix, norm(M(ix), 1))
    longest = weighted_sum_monotone(w=abs(u), u=rows, v=norm(M) * ones(ix.sort))
    yield (
        calc(norm(u @ M, 1))
        .le(sum_over(iy, sizes(iy)), by=[each, sum_monotone(u=abs(u @ M), v=sizes)])
        .le(norm(u, 1) * norm(M), by=[longest, row_at_most_norm])
    )


_mu = Var("mu", V.sort)


def _drift(stage: Term) -> Term:
    return norm(_mu @ visits(pi, stage) - _mu @ visits(pi_prime, stage), 1)


def _choices(stage: Term) -> Term:
    return norm(pi(stage)(s) - pi_prime(stage)(s), 1)


_stay_close = throughout(forall(s, _choices(step) <= b), j, m - 1)


def _bound_on_choices(given: list[Term]) -> Proposals:
    """The b of a given that says |π_h(· | s) − π'_h(· | s)| ≤ b, or half of that."""
    for part in (x for fact in given for x in fact.subterms() if x.op in (ops.LE, ops.LT)):
        size, bound = part.args
        halved = size.op is ops.DIV and size.args[1] == Num(2)
        norms = (size.args[0] if halved else size).op in (linear.NORM_1, linear.MATRIX_NORM)
        if norms and not bound.loose:
            yield {"b": 2 * bound if halved else bound}


@topic.supporting(
    "policies-drift-apart",
    "each stage adds the distance between the policies",
    _drift(m) <= (m - j) * b,
    [_stay_close, distribution(_mu), j >= 0, j <= m],
    use=when(_drift(m), cost=0, propose=_bound_on_choices),
)
def drift() -> Proof:
    own, other = (_mu @ visits(policy, l) for policy in (pi, pi_prime))
    moves, other_moves = (Pi(policy(l)) @ P(l) for policy in (pi, pi_prime))
    carried, added = (own - other) @ moves, other @ (moves - other_moves)
    turned, unit = {"pi_staged": pi_prime}, identity(S)(s)
    gaps = Pi(pi(l)) - Pi(pi_prime(l))
    rows = have(norm(pi(l) - pi_prime(l)) <= b, by=row_attaining_norm(M=pi(l) - pi_prime(l)))
    near = (
        calc(norm(moves - other_moves))
        .le(norm(gaps) * norm(P(l)), by=submultiplicative(M=gaps, L=P(l)))
        .le(b, by=[rows, stochastic_norm(M=P(l)), policy_gap(pi=pi(l), pi_prime=pi_prime(l))])
    )
    chances = visits(pi_prime, l)
    mass = (
        calc(norm(other, 1))
        .le(norm(_mu, 1) * norm(chances), by=_mixture(u=_mu, M=chances))
        .eq(1, by=[stochastic_norm(M=chances), distribution_l1(u=_mu)])
    )
    moved = [
        for_any(
            [s], have(eq(_mu @ (visits(x, l + 1) @ unit), _mu @ (visits(x, l) @ y @ unit)), by=why)
        )
        for x, y, why in (
            (pi, moves, visits_move(m=l)),
            (pi_prime, other_moves, visits_move(m=l, **turned)),
        )
    ]
    parts = have(
        eq(_mu @ visits(pi, l + 1) - _mu @ visits(pi_prime, l + 1), carried + added), by=moved
    )
    bound = (
        calc(_drift(l + 1))
        .eq(norm(carried + added, 1), by=parts)
        .le(norm(carried, 1) + norm(added, 1), by=triangle_l1(u=carried, v=added))
        .le(
            _drift(l) + b,
            by=[
                *(_mixture(u=own - other, M=moves), stochastic_norm(M=moves)),
                *(_mixture(u=other, M=moves - other_moves), mass, near),
            ],
        )
    )
    so_far = implies(l <= m, _drift(l) <= (l - j) * b)
    unmoved = [
        have(
            eq(visits(x, j), identity(S)),
            by=[chain_starts(m=j, M=P, N=x), spread_is_ignored(pi=x(j))],
        )
        for x in (pi, pi_prime)
    ]
    yield from unmoved
    yield (start := have(_drift(j) <= 0, by=unmoved))
    onwards = suppose([l + 1 <= m], rows, near, mass, *moved, parts, bound)
    yield (always := induct(l, so_far, onwards, start=j, base=start, by=onwards))
    yield have(_drift(m) <= (m - j) * b, by=[always, stage_values.at(always.conclusion, m)])
