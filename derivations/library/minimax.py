"""Planning from samples at the best rate, by Bernstein's inequality and the total variance."""

from ..symbols import (
    SA,
    I,
    N,
    P,
    Pi,
    Q_star,
    R_max,
    V,
    V_star,
    delta,
    distribution,
    eq,
    exp,
    forall,
    gamma,
    greedy,
    log,
    norm,
    omega,
    pi,
    r,
    s,
    size,
    sqrt,
)
from ..tactics import Proof, Reason, calc, for_any, have, let, pick, suppose
from ..tactics.proposals.random_terms import ONE, TWO
from ..terms import Term, Var, lam, mdp, standard
from ..theories.information import VARIANCE_UNDER
from . import sampled_steps
from .averaging import (
    average_at_most_max,
    greedy_exists,
    keeps_order,
    max_nonexpansive,
    nonexpansive,
)
from .concentration import for_each, likely, on_event
from .distributions import total_variance
from .distributions.total_variance import TOTAL, next_deviations, rho, through_variance
from .distributions.variances import variance_moments
from .generative_model import P_hat, V_max, d, pair, sampled_model
from .optimality import fixed_point, greedy_optimal, value_bound_optimal
from .perturbation import optimal_policy_error, optimal_values_error
from .sampled_steps import bernstein_at_a_pair, hoeffding_at_a_pair, next_variance
from .support.linear_algebra.index_sums import sum_nonnegative
from .support.randomness.chernoff import L
from .support.randomness.empirical_laws import is_distribution
from .support.randomness.events import Pr, complement, random, union
from .support.scalars.elementary import exp_sum, logarithm
from .support.variables import c, x, y, z
from .topic import Topic

topic = Topic("The best rate", after=total_variance.topic)


def _accurate(values: Term, top: Term, model: Term) -> Term:
    """At one pair: Hoeffding's bound, and Bernstein's with the variance under the estimate."""
    error = abs(((P - model) @ values)(pair))
    deviation = sqrt(VARIANCE_UNDER(model(pair), values))
    return (error <= top * rho / 2) & (error <= rho * deviation + 2 * top * rho**2)


_deviations_agree = topic.fact(
    "deviations-agree",
    "solving a quadratic inequality",
    x <= y + 3 * c / 2,
    [y >= 0, c >= 0, abs(z) <= c / 2, x**2 - (y**2 + z**2) <= c * x + c**2 / 6],
)
_error, _mean = ((P_hat - P) @ V)(pair), (P @ V)(pair)
_squares = lam(s, (V(s) - _mean) ** 2)
_variance = VARIANCE_UNDER(P(pair), V)
_sigma = sqrt(_variance)
_setting = [sampled_model, V >= 0, d >= V, d > 0, rho > 0, eq(N * rho**2, 2 * L)]
_is_row = have(distribution(P(pair)))
_level = topic.fact(
    "bernstein-level",
    "Bernstein's radius",
    (x * rho + c * rho**2 / 6 > 0)
    & (x * rho + c * rho**2 / 6 - c / N * L / 3 >= 0)
    & (TWO * (y / N) * L <= (x * rho + c * rho**2 / 6 - c / N * L / 3) ** 2),
    [x >= 0, c > 0, y <= x**2, *_setting[-2:]],
)
_failures = [
    abs(_error) > d * rho / 2,
    abs(_error) > _sigma * rho + d * rho**2 / 6,
    -((P_hat - P) @ _squares)(pair) > d * _sigma * rho + d**2 * rho**2 / 6,
]


@topic.supporting(
    "squared-deviations-are-close",
    "Bernstein's inequality for the squared deviations",
    Pr(_failures[2]) <= exp(-L),
    _setting,
)
def _of_squares() -> Proof:
    yield _is_row
    yield (inside := have((P @ V >= 0) & (d >= P @ V), by=keeps_order))
    between = have((_mean >= 0) & (_mean <= d), by=inside)
    yield between
    yield (small := for_any([s], have(_squares(s) <= d**2, by=between)))
    yield (signs := for_any([s], have(_squares(s) >= 0)))
    slack = lam(s, P(pair)(s) * _squares(s) * (d**2 - _squares(s)))
    spread = next_variance.subs(V, _squares)
    yield (each := for_any([s], have(slack(s) >= 0, by=[_is_row, small])))
    yield (fourth := have(spread <= d**2 * _variance, by=[each, sum_nonnegative(u=slack)]))
    level = _level(x=d * _sigma, c=d**2, y=spread)
    yield (enough := have(level.parts[1], by=[fourth, level]))
    below = sampled_steps.topic.lemma("sampled-bernstein-below")
    tail = below(A=random(_failures[2]), V=_squares, c=0, d=d**2, y=_failures[2].args[1])
    yield have(_of_squares.claim, by=[small, signs, enough, tail])


@topic.supporting(
    "empirical-bernstein-at-a-pair",
    "Bernstein's inequality, with the variance under the estimate",
    Pr(_accurate(V, d, P_hat)) >= 1 - 5 * exp(-L),
    _setting,
)
def _at_one_pair() -> Proof:
    first, second, third = _failures
    yield _is_row
    yield (
        rough := have(
            Pr(first) <= 2 * exp(-L), by=hoeffding_at_a_pair(A=random(first), c=0, y=first.args[1])
        )
    )
    level = _level(x=_sigma, c=d, y=next_variance)
    yield (enough := have(level.parts[1], by=[_is_row, variance_moments(w=P(pair), u=V), level]))
    yield (
        fine := have(
            Pr(second) <= 2 * exp(-L),
            by=[enough, bernstein_at_a_pair(A=random(second), c=0, y=second.args[1])],
        )
    )
    estimated = VARIANCE_UNDER(P_hat(pair), V)
    row = have(
        distribution(P_hat(pair)), by=is_distribution(q_hat=random(P_hat(pair)), q=P(pair), n=N)
    )
    split = have(eq((P_hat @ _squares)(pair), estimated + _error**2), by=row)
    signs = have((estimated >= 0) & (_variance >= 0), by=row)
    agree = have(
        _sigma <= sqrt(estimated) + 3 * (d * rho) / 2,
        by=[split, signs, _deviations_agree(x=_sigma, y=sqrt(estimated), z=_error, c=d * rho)],
    )
    good = _accurate(V, d, P_hat)
    yield (
        always := suppose(
            [~first, ~second, ~third],
            row,
            split,
            signs,
            agree,
            have(good, by=agree),
            fixing=[omega],
        )
    )
    unions = [
        union(C=random(~good), A=random(first | second), B=random(third)),
        union(C=random(first | second), A=random(first), B=random(second)),
    ]
    yield have(
        _at_one_pair.claim,
        by=[always, rough, fine, _of_squares(V=V), *unions, complement(A=random(good))],
    )


_model = standard.P_hat
_optimum = mdp.Q_STAR(_model, r, gamma)
_gap, _one_step = Q_star - _optimum, (P - _model) @ V_star
_drift, _rest = gamma / (1 - gamma) * (V_max * rho / 2), 2 * V_max * rho**2
_bound = gamma * (rho * TOTAL + (rho * _drift + _rest) / (1 - gamma))


@topic.supporting(
    "optimal-error-by-variance",
    "the total deviation, along the optimal policy of either model",
    norm(_gap) <= _bound,
    [forall(pair, _accurate(V_star, V_max, _model)), rho >= 0],
)
def _by_variance() -> Proof:
    radius = rho * next_deviations(V_star, _model) + _rest
    yield (rough := have(norm(_one_step) <= V_max * rho / 2))
    yield (
        backups := have(
            eq(_gap, gamma * (P @ V_star) - gamma * (_model @ mdp.STATE_MAX(_optimum))),
            by=[fixed_point, fixed_point(P=_model)],
        )
    )
    for sign, policy, best, other in (
        (ONE, Var("pi_1", pi.sort), Q_star, _optimum),
        (-ONE, Var("pi_2", pi.sort), _optimum, Q_star),
    ):
        yield (chosen := pick(policy, greedy(policy, best), by=greedy_exists(Q=best)))
        values, actions = (each(_model, r, gamma, policy) for each in (mdp.V_VALUE, mdp.Q_VALUE))
        if sign == ONE:
            close = have(
                norm(Q_star - actions) <= _drift, by=[rough, optimal_policy_error(pi_star=policy)]
            )
            states = have(
                norm(V_star - values) <= norm(Q_star - actions),
                by=nonexpansive(M=Pi(policy), v=Q_star - actions),
            )
            yield from (close, states)
        else:
            yield (close := have(norm(_gap) <= _drift, by=[rough, optimal_values_error]))
            yield (same := have(eq(actions, _optimum), by=greedy_optimal(P=_model, pi_star=policy)))
            yield (
                states := have(
                    norm(V_star - values) <= norm(_gap),
                    by=[same, max_nonexpansive(Q=Q_star, Q_prime=_optimum)],
                )
            )
        system = I - gamma * mdp.TRANSITION(_model, policy)
        lower = keeps_order(M=_model, v=Pi(policy) @ other, w=mdp.STATE_MAX(other))
        yield (
            worse := have(
                _model @ (Pi(policy) @ other) <= _model @ mdp.STATE_MAX(other),
                by=[lower, average_at_most_max(pi=policy, Q=other)],
            )
        )
        yield (
            residual := have(
                system @ (sign * _gap) <= gamma * (sign * _one_step), by=[chosen, backups, worse]
            )
        )
        one = have(
            sign * _one_step(pair) <= rho * sqrt(VARIANCE_UNDER(_model(pair), V_star)) + _rest
        )
        entry = have(
            (system @ (sign * _gap))(pair) <= gamma * (sign * _one_step(pair)), by=residual
        )
        yield (
            each := for_any(
                [pair],
                one,
                entry,
                have((system @ (sign * _gap))(pair) <= gamma * radius(pair), by=[one, entry]),
            )
        )
        through = through_variance(P=_model, pi=policy, u=sign * _gap, V=V_star, b=_drift, c=_rest)
        yield have(sign * _gap <= _bound, by=[each, close, states, through])


_rate = Var("x")
_logarithm = log(5 * size(SA) / delta)
_radius = gamma * R_max * (2 * sqrt(_rate) + 5 * _rate)


@topic.supporting(
    "minimax-radius",
    "collecting terms",
    _bound <= _radius,
    [rho >= 0, eq(rho**2, 2 * _rate * (1 - gamma) ** 3)],
)
def _collected() -> Proof:
    yield (first := have(eq(rho * sqrt(2 / (1 - gamma) ** 3), 2 * sqrt(_rate))))
    yield (second := have((rho * _drift + _rest) / (1 - gamma) <= 5 * R_max * _rate))
    yield have(_collected.claim, by=[first, second])


_sampled_error = norm(Q_star - mdp.Q_STAR(P_hat, r, gamma))


@topic.result(
    "minimax-q-error",
    "Error in the optimal values, at the best rate",
    likely(_sampled_error <= _radius),
    [sampled_model, eq(_rate, _logarithm / (N * (1 - gamma) ** 3))],
)
def minimax_error() -> Proof:
    r"""An error $\epsilon$ that is small takes samples of the order $(1-\gamma)^{-3}\epsilon^{-2}$
    at each pair: one factor of the horizon less than Hoeffding's inequality asks for."""
    yield let(rho, sqrt(2 * _logarithm / N))
    yield (positive := have(_logarithm > 0))
    yield (fits := have((rho > 0) & eq(N * rho**2, 2 * _logarithm), by=positive))
    laws = [logarithm(x=_logarithm.args[0]), exp_sum(x=_logarithm, y=-_logarithm)]
    yield (risk := have(eq(5 * exp(-_logarithm), delta / size(SA)), by=laws))
    good = _accurate(V_star, V_max, P_hat)
    reasons: list[Reason] = [
        fits,
        risk,
        value_bound_optimal(P=P),
        _at_one_pair(V=V_star, d=V_max, L=_logarithm),
    ]
    known = yield from for_each(pair, good, have(likely(good, delta / size(SA)), by=reasons))
    chain = (
        calc(_sampled_error)
        .le(_bound, by=[fits, _by_variance(P_hat=P_hat)])
        .le(_radius, by=[fits, _collected(x=_rate)])
    )
    yield from on_event(known, chain)
