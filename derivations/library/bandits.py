"""The regret of UCB on a bandit."""

from itertools import permutations

from ..symbols import (
    A,
    a,
    a_prime,
    all_of,
    delta,
    eq,
    floor,
    forall,
    i,
    implies,
    log,
    max_over,
    omega,
    sequence,
    size,
    sqrt,
    sum_over,
    sum_range,
    vector,
)
from ..tactics import Proof, calc, for_any, have, induct, pick, suppose
from ..terms import BOOL, INTEGER, SAMPLE, Term, Var, as_term, lam, ops, substitute
from ..terms.sampling import PULLS
from ..terms.sorts import function
from .concentration import for_each, interval, likely, on_event, together_in_range
from .support.linear_algebra.index_sums import sum_monotone, sum_nonnegative, term_at_most_sum
from .support.randomness.bounded_variables import X, Y, bounded, t, within_bound
from .support.randomness.events import Pr, random, surely
from .support.randomness.moments import E, at_most, linear, markov, mean_in_range
from .support.scalars import roots_and_rounding
from .support.scalars.elementary import (
    exp_against_log,
    exp_sum,
    exp_tangent,
    integers,
    log_monotone,
)
from .support.sequences.range_sums import range_sum_monotone, sum_last, throughout
from .support.variables import b, c, ix, ix2, j, l, m, u, w, x
from .topic import Topic

topic = Topic("Exploration", after=roots_and_rounding.topic)
T, L, mu = Var("T", INTEGER), Var("L"), Var("mu", vector(A))
arms, estimates = Var("a", sequence(A)), Var("mu_hat", sequence(vector(A)))
_best = max_over(a, mu(a))


def _in_play(statement: Term) -> Term:
    """In each of the rounds, which are numbered from 0."""
    return throughout(statement, 0, T - 1)


def _pulls(arm: Term, time: Term = t) -> Term:
    return PULLS(arms, time, arm)


def _radius(count: Term) -> Term:
    return sqrt(L / (2 * count))


def _regret() -> Term:
    return sum_range(t, 0, T - 1, _best - mu(arms[t]))


def _plays_ucb() -> Term:
    """An arm is played again only once all have been tried, and if its upper bound is highest."""

    def upper(arm: Term) -> Term:
        return estimates[t](arm) + _radius(_pulls(arm))

    best = forall(a, (_pulls(a) >= 1) & (upper(a) <= upper(arms[t])))
    return _in_play(implies(_pulls(arms[t]) >= 1, best))


def _covered() -> Term:
    count = _pulls(a)
    close = abs(estimates[t](a) - mu(a)) <= _radius(count)
    return _in_play(forall(a, implies(count >= 1, close)))


def _hits(arm: Term, time: Term) -> Term:
    return sum_range(i, 0, time - 1, ops.DELTA(arms[i], arm))


def _is_whole(number: Term) -> Term:
    return eq(floor(number), number)


_below, _above = floor(x), floor(x + c)
_next_whole = topic.fact(
    "whole-successor",
    "counts are whole numbers",
    _is_whole(x + c),
    [_is_whole(x), eq(c, 0) | eq(c, 1)],
    by=[
        integers(m=low, n=high)
        for whole in (_below, _below + 1)
        for low, high in ((whole, _above), (_above, whole))
    ],
)
_arm = Var("x", A)
_counted = eq(_pulls(_arm, l), _hits(_arm, l)) & (_hits(_arm, l) >= 0) & (_hits(_arm, l) <= l)
_hit = ops.DELTA(arms[l], _arm)
_last_hit = sum_last(f=lam(i, ops.DELTA(arms[i], _arm)), m=0, j=l)


@topic.supporting("pull-counts", "the definition of the counts", _counted, [l >= 0])
def counts() -> Proof:
    yield (
        longer := suppose(
            [l >= 0], have(eq(_hits(_arm, l + 1), _hits(_arm, l) + _hit), by=_last_hit), fixing=[l]
        )
    )
    whole = _next_whole(x=_hits(_arm, l), c=_hit)
    bounds = [
        integers(m=low, n=high)
        for low, high in permutations([floor(_hits(_arm, l) + _hit), _pulls(_arm, l + 1)])
    ]
    yield (always := induct(l, _counted, by=[longer, whole, *bounds]))
    yield have(_counted, by=always)


_same = ops.DELTA(ix, ix2)
_squares = lam(ix2, _same * (u(ix2) - u(ix)) ** 2)
same_index = topic.fact(
    "equal-indices",
    "equal indices have equal entries",
    eq(_same, 0) | eq(u(ix), u(ix2)),
    by=term_at_most_sum(u=_squares, x=ix2),
)
_weight, _first, _second = (sum_over(ix, w(ix) * u(ix) ** power) for power in range(3))
weighted_squares = topic.fact(
    "weighted-cauchy-schwarz",
    "the Cauchy–Schwarz inequality",
    _first**2 <= _weight * _second,
    [w >= 0, _weight > 0],
    by=sum_nonnegative(u=lam(ix, w(ix) * (_weight * u(ix) - _first) ** 2)),
)


def _gap(arm: Term) -> Term:
    return _best - mu(arm)


_means_in_range = [mu >= 0, mu <= 1]
WIDTHS = [*_means_in_range, as_term(1) / 2 <= L, _plays_ucb(), _covered()]
_chosen, _seen = _gap(arms[t]), _pulls(arms[t])


@topic.result(
    "ucb-regret.round",
    "The cost of one round of UCB",
    (_seen + 1) * _chosen**2 <= 8 * L,
    [*WIDTHS, t < T],
)
def one_round() -> Proof:
    r"""Arm $a_t$ is played in round $t$, counted from 0, and $n_t(a)$ is how often $a$ was played
    before. While every mean is within its confidence interval, an arm that is played often must
    be nearly the best."""
    yield pick(a_prime, _best <= mu(a_prime))
    yield (gap := have((_chosen >= 0) & (_chosen <= 1) & (t <= T - 1)))
    optimism = (
        calc(_best)
        .le(estimates[t](a_prime) + _radius(_pulls(a_prime)), by=[gap, "its interval holds"])
        .le(estimates[t](arms[t]) + _radius(_seen), by=[gap, "the rule"])
        .le(mu(arms[t]) + 2 * _radius(_seen), by=[gap, "its interval holds"])
    )
    claim = one_round.statement.claim
    squared = have(_seen * _chosen**2 <= 2 * L, by=[optimism, gap])
    yield suppose([_seen >= 1], optimism, squared, have(claim, by=squared))
    yield suppose([_seen < 1], have(claim, by=[gap, integers(m=_seen, n=1)]))


def _regret_bound() -> Term:
    return as_term(2) * sqrt(2 * size(A) * T * L)


_count_rounds = topic.fact(
    "count-rounds", "counting", eq(sum_range(t, 0, l - 1, 1), l), [l >= 0], induction_on=l
)


@topic.result(
    "ucb-regret.widths",
    "Regret from confidence widths",
    _regret() <= _regret_bound(),
    [*WIDTHS, T >= 1],
)
def regret_from_widths() -> Proof:
    """An arm is either nearly the best or seldom played. The worst case spreads the rounds evenly
    over the arms."""

    def cost(time: Term) -> Term:
        return _hits(a, time) * _gap(a) ** 2

    after = lam(a, (_pulls(a, l) + 1) * _gap(a) ** 2)
    reasons = [
        one_round(t=l),
        same_index(u=after, x=arms[l], x_prime=a),
        counts(x=a),
        sum_last(f=lam(i, ops.DELTA(arms[i], a)), m=0, j=l),
    ]
    step = suppose([l + 1 <= T], have(cost(l + 1) <= 8 * L, by=reasons))
    always = induct(l, implies(l <= T, cost(l) <= 8 * L), step)
    each = have((cost(T) <= 8 * L) & (_hits(a, T) >= 0), by=[always, counts(x=a, l=T)])
    yield (arm_by_arm := for_any([a], always, each))
    squares = weighted_squares(w=lam(a, _hits(a, T)), u=lam(a, _gap(a)))
    costs = sum_monotone(u=lam(a, cost(T)), v=lam(a, 8 * L))
    yield (
        squared := calc(_regret() ** 2)
        .eq(sum_over(a, _hits(a, T) * _gap(a)) ** 2, by="arm by arm")
        .le(T * sum_over(a, cost(T)), by=[squares, arm_by_arm, _count_rounds(l=T)])
        .le(8 * size(A) * T * L, by=[costs, arm_by_arm])
    )
    yield have(_regret() <= _regret_bound(), by=squared)


_rewards = Var("X", function(A, X.sort))
_random_arms = Var("a", sequence(function(SAMPLE, A)))
_random_estimates = Var("mu_hat", sequence(function(SAMPLE, mu.sort)))
_played, _estimated = (lam(t, each[t](omega)) for each in (_random_arms, _random_estimates))
_logarithm = log(2 * size(A) * T / delta)
_true_mean = E(_rewards(a)[1](omega))


def _average(count: Term) -> Term:
    return sum_range(i, 1, count, _rewards(a)[i](omega)) / count


def _in_the_run(statement: Term) -> Term:
    """A statement about any arms and estimates, made of those that the run produces."""
    return substitute(statement, {arms: _played, estimates: _estimated})


_is_average = _in_play(forall(a, implies(_pulls(a) >= 1, eq(estimates[t](a), _average(_pulls(a))))))
BANDIT = [
    T >= 1,
    eq(L, _logarithm),
    forall(a, ops.IID(_rewards(a), 0, 1) & eq(_true_mean, mu(a))),
    surely(_in_the_run(_is_average)),
    surely(_in_the_run(_plays_ucb())),
]
_random_regret = _in_the_run(_regret())
_holds = Var("D", function(INTEGER, BOOL))
_at = topic.fact(
    "range-instance", "one case of many", _holds(l), [throughout(_holds(t)), l >= m, l <= j]
)


@topic.supporting("arm-means-range", mean_in_range.title, all_of(*_means_in_range), [BANDIT[2]])
def _arm_means() -> Proof:
    entry = have((mu(a) >= 0) & (mu(a) <= 1), by=mean_in_range(X=_rewards(a), a=0, b=1))
    yield for_any([a], entry)


@topic.result("ucb-regret", "Regret of UCB", likely(_random_regret <= _regret_bound()), BANDIT)
def ucb_regret() -> Proof:
    r"""The $i$-th pull of arm $a$ pays $X_i(a)$. UCB tries each arm once, and then plays one with
    the highest upper confidence bound. Its regret grows like $\sqrt{T}$, up to a logarithm."""
    close, risk = abs(_average(t) - _true_mean) <= _radius(t), delta / (size(A) * T)
    one = interval(X=_rewards(a), n=t, a=0, b=1, delta=risk)
    each = suppose([(t >= 1) & (t <= T)], have(likely(close, risk), by=one), fixing=[t])
    jointly = together_in_range(A=lam(t, random(close)), m=1, j=T, c=risk)
    always = throughout(close, 1, T)
    known = yield from for_each(
        a, always, each, have(likely(always, delta / size(A)), by=[each, jointly])
    )
    count = _in_the_run(_pulls(a))
    within = have(count <= T, by=counts(a=_played, x=a, l=t))
    at_count = have(close.subs(t, count), by=[within, _at(D=lam(t, close), l=count, m=1, j=T)])
    holds = have(abs(_random_estimates[t](omega)(a) - mu(a)) <= _radius(count), by=at_count)
    one_arm = suppose([count >= 1], within, at_count, holds, fixing=[a])
    covered = suppose([(t >= 0) & (t <= T - 1)], one_arm, fixing=[t])
    half = as_term(1) / 2
    laws = [
        exp_against_log(x=half, y=2),
        exp_sum(x=half, y=-half),
        exp_tangent(x=-half),
        log_monotone(x=2, y=2 * size(A) * T / delta),
    ]
    large = have(half <= L, by=laws)
    deterministic = regret_from_widths(a=_played, mu_hat=_estimated)
    last = have(
        _random_regret <= _regret_bound(), by=[covered, large, _arm_means(mu=mu), deterministic]
    )
    yield from on_event(known, covered, large, last)


@topic.supporting(
    "mean-from-tail",
    "splitting the mean at the event",
    E(Y) <= c + delta * b,
    [bounded(Y), surely(b >= Y), likely(c >= Y), b >= 0, c >= 0],
)
def mean_from_tail() -> Proof:
    slack = markov(Y=random(b - Y), A=random(c >= Y), c=b - c)
    yield (
        gain := have(
            (b - c) * Pr(c >= Y) <= b - E(Y), by=[slack, linear(c=-1, Y=random(Y), Z=random(b))]
        )
    )
    yield have(E(Y) <= c + delta * b, by=[gain, at_most(Y=random(Y), c=b)])


@topic.result(
    "ucb-regret.expected",
    "Expected regret of UCB",
    E(_random_regret) <= _regret_bound() + delta * T,
    BANDIT,
)
def expected_regret() -> Proof:
    """Where the intervals fail, the regret is still at most 1 a round."""
    gap, bound = lam(t, _in_the_run(_chosen)), _regret_bound()
    limits = [
        range_sum_monotone(f=low, g=high, m=0, j=T - 1)
        for low, high in ((lam(t, 0), gap), (gap, lam(t, 1)))
    ]
    inside = (_random_regret >= 0) & (_random_regret <= T)
    yield (
        always := for_any(
            [omega], have(inside, by=[*limits, _arm_means(mu=mu), _count_rounds(l=T)])
        )
    )
    yield (
        finite := have(
            bounded(_random_regret), by=[always, within_bound(Y=random(_random_regret), c=T)]
        )
    )
    split = mean_from_tail(Y=random(_random_regret), c=bound, b=T)
    positive = have(bound >= 0, by=log_monotone(x=1, y=2 * size(A) * T / delta))
    yield positive
    yield have(
        E(_random_regret) <= bound + delta * T,
        by=[always, finite, positive, ucb_regret(T=T), split],
    )
