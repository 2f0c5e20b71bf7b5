"""Backups and fitted Q-iteration, with transitions and rewards from a generative model."""

from ..symbols import (
    SA,
    N,
    P,
    Q,
    R_max,
    S,
    T,
    V,
    delta,
    forall,
    gamma,
    log,
    max_a,
    max_over,
    min_over,
    norm,
    omega,
    ones,
    r,
    s,
    size,
    span,
    sqrt,
    stochastic,
)
from ..tactics import Proof, Reasons, Weight, calc, for_any, have, let
from ..terms import SAMPLE, Term, Var, as_term, mdp, ops
from ..terms.sampling import SAMPLE_MEAN
from ..terms.sorts import function
from . import generative_model
from .concentration import (
    average_in_range,
    averages_are_close,
    given_both,
    given_likely,
    likely,
)
from .fitted_iteration import sampling_error
from .generative_model import (
    P_hat,
    alpha,
    alpha_at,
    beta,
    beta_at,
    d,
    model_concentration,
    model_distance,
    one_vector,
    pair,
    sampled_model,
)
from .norms import triangle
from .support.randomness.events import random
from .support.scalars.elementary import log_monotone, log_product
from .support.variables import b, c, x, y, z
from .topic import Topic

topic = Topic("Backups from samples")
r_hat = Var("r_hat", function(SAMPLE, r.sort))(omega)


def sampled_with_rewards(model: Term = P_hat, rewards: Term = r_hat) -> Term:
    """At each pair, N draws of a next state and a reward."""
    drawn = (random(model(pair)), P(pair), N, random(rewards(pair)), r(pair), 0, R_max)
    return forall(pair, ops.EMPIRICAL_WITH(*drawn))


def T_hat(values: Term, model: Term = P_hat, rewards: Term = r_hat) -> Term:
    return mdp.BELLMAN(model, rewards, gamma)(values)


_sampled = sampled_with_rewards()
_draws: dict[str, object] = {"q_hat": random(P_hat(pair)), "q": P(pair), "n": N}
_draws |= {"Y": random(r_hat(pair)), "mu": r(pair), "a": 0, "b": R_max}
_marginal = topic.axiom("empirical-marginal", "the next states alone are independent draws")
_pairs = topic.axiom("empirical-pairs", "each target is a function of one draw")

next_states = topic.fact(
    "sampled-next-states",
    _marginal.title,
    sampled_model,
    [_sampled],
    steps=lambda: for_any([pair], have(sampled_model.args[0](pair), by=_marginal(**_draws))),
)
is_stochastic = topic.fact(
    "sampled-pairs-stochastic",
    generative_model.estimate_is_stochastic.title,
    stochastic(P_hat),
    [_sampled],
    by=[next_states, generative_model.estimate_is_stochastic],
    backward=True,
    counts_as=Weight.EVIDENT,
)
_estimate, _truth = r_hat + P_hat @ V, r + P @ V
_averages = forall(pair, SAMPLE_MEAN(random(_estimate(pair)), _truth(pair), N, c, R_max + d))
_within = [_sampled, c <= V, d >= V]
targets_are_averages = topic.fact(
    "sampled-targets",
    _pairs.title,
    _averages,
    _within,
    steps=lambda: for_any([pair], have(_averages.args[0](pair), by=_pairs(v=V, **_draws))),
)
targets_are_close = topic.fact(
    "sampled-targets-close",
    "Hoeffding's inequality at each pair, for targets that are fixed in advance",
    likely(norm(_estimate - _truth) <= (R_max + d - c) * beta),
    [*_within, beta_at()],
    by=[
        targets_are_averages(V=V),
        averages_are_close(u=random(_estimate), v=_truth, n=N, a=c, b=R_max + d),
    ],
)
_no_values = {"V": 0 * ones(S), "c": 0, "d": 0}
_reward_error = norm(r_hat - r)
rewards_are_close = topic.fact(
    "sampled-rewards-close",
    "Hoeffding's inequality for the reward at each pair",
    likely(_reward_error <= R_max * beta),
    [_sampled, beta_at()],
    by=targets_are_close(**_no_values),
)


@topic.supporting(
    "sampled-rewards-range", average_in_range.title, (r_hat >= 0) & (r_hat <= R_max), [_sampled]
)
def rewards_in_range() -> Proof:
    yield (
        averages := have(
            forall(pair, SAMPLE_MEAN(random(r_hat(pair)), r(pair), N, 0, R_max)),
            by=targets_are_averages(**_no_values),
        )
    )
    inside = average_in_range(Y=random(r_hat(pair)), mu=r(pair), n=N, a=0, b=R_max)
    entry = have((r_hat(pair) >= 0) & (r_hat(pair) <= R_max), by=[averages, inside])
    yield for_any([pair], entry)


backup_error = norm(T_hat(Q) - T(Q))
_half = delta / 2
halves = [alpha_at(2 * size(SA)), beta_at(4 * size(SA))]
_rewards_half = (_reward_error <= R_max * beta, rewards_are_close(delta=_half))
_two_terms = R_max * beta + 2 * gamma * norm(Q) * beta


@topic.result(
    "sampling-error.b",
    "Error of one sampled backup",
    likely(backup_error <= _two_terms),
    [_sampled, beta_at(4 * size(SA))],
)
def fixed_backup() -> Proof:
    """The vector $Q$ is fixed before the data are drawn. The bound is false for one that was
    computed from them."""
    next_error = norm((P - P_hat) @ max_a(Q))
    values = one_vector(V=max_a(Q), c=-norm(Q), d=norm(Q), delta=_half)
    yield from given_both(
        [_rewards_half, (next_error <= 2 * norm(Q) * beta, [values, next_states])],
        calc(backup_error).le(_reward_error + gamma * next_error, by=triangle).le(_two_terms),
    )


_termwise = topic.fact(
    "two-scaled-terms",
    "term by term",
    b * x + 2 * c * x <= b * y + c * z,
    [b >= 0, c >= 0, x <= y, z >= 2 * x],
)
_odds = size(SA) / delta
_lecture_form = sqrt(3) * R_max * sqrt(log(_odds) / (2 * N)) + sqrt(6) * norm(Q) * sqrt(
    log(_odds) / N
)


@topic.result(
    "sampling-error.b-simplified",
    "Error of one sampled backup, with one logarithm",
    likely(backup_error <= _lecture_form),
    [_sampled, _odds >= 2],
)
def fixed_backup_simplified() -> Proof:
    r"""This is the form $2R_{\max} c_1 \sqrt{L/(2N)} + c_2 \|Q\|_\infty \sqrt{L/N}$, with
    $c_1 = \sqrt{3}/2$ and $c_2 = \sqrt{6}$."""
    yield let(*beta_at(4 * size(SA)).args)
    laws = [log_product(x=2, y=2 * _odds), log_product(x=2, y=_odds), log_monotone(x=2, y=_odds)]
    yield (logarithms := have((log(4 * _odds) <= 3 * log(_odds)) & (log(_odds) > 0), by=laws))
    yield (first := have(beta <= sqrt(3) * sqrt(log(_odds) / (2 * N)), by=logarithms))
    yield (second := have(as_term(2) * beta <= sqrt(6) * sqrt(log(_odds) / N), by=logarithms))
    rewards, values = first.conclusion.args[1], second.conclusion.args[1]
    terms = _termwise(b=R_max, c=norm(Q), x=beta, y=rewards, z=values)
    chain = (
        calc(backup_error)
        .le(R_max * beta + 2 * norm(Q) * beta, by=r"$\gamma < 1$")
        .le(_lecture_form, by=[first, second, terms])
    )
    yield from given_likely(backup_error <= _two_terms, fixed_backup, chain)


_sharp = (R_max + gamma * span(max_a(Q))) * beta


@topic.result(
    "sampling-error.b-sharp",
    "Error of one sampled backup, sharpened",
    likely(backup_error <= _sharp),
    [_sampled, beta_at()],
)
def fixed_backup_sharp() -> Proof:
    """Treat each target, reward and next value together, as one draw."""
    low, high = gamma * min_over(s, max_a(Q)(s)), gamma * max_over(s, max_a(Q)(s))
    yield (between := have((gamma * max_a(Q) >= low) & (gamma * max_a(Q) <= high)))
    targets = targets_are_close(V=gamma * max_a(Q), c=low, d=high)
    yield have(likely(backup_error <= _sharp), by=[between, targets])


def step_error(bound: Term) -> Term:
    return R_max * beta + gamma * bound * alpha


uniformly_close = forall(Q, backup_error <= step_error(norm(Q)))


@topic.result(
    "sampling-error.c",
    "Error of every sampled backup",
    likely(uniformly_close),
    [_sampled, *halves],
)
def every_backup() -> Proof:
    r"""This covers a $Q$ that was computed from the data, at the price of a factor $\sqrt{|S|}$."""
    chain = (
        calc(backup_error)
        .le(
            _reward_error + gamma * model_distance * norm(Q),
            by=sampling_error(P_hat=P_hat, r_hat=r_hat),
        )
        .le(step_error(norm(Q)))
    )
    reasons: Reasons = [model_concentration(delta=_half), next_states]
    model = (model_distance <= alpha, reasons)
    yield from given_both([_rewards_half, model], for_any([Q], chain))
