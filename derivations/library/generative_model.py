"""Evaluating and planning in a model that is estimated from a generative model."""

from ..symbols import (
    SA,
    N,
    P,
    Q_pi,
    Q_star,
    R_max,
    S,
    V,
    V_star,
    delta,
    e,
    epsilon,
    eq,
    for_every,
    gamma,
    greedy,
    log,
    norm,
    omega,
    pi,
    pi_hat_star,
    pi_star,
    r,
    size,
    sqrt,
    stochastic,
)
from ..tactics import Calc, Proof, Step, Weight, calc, for_any, have, let, suppose
from ..tactics.script import Suppose
from ..terms import Term, Var, as_term, mdp, standard, substitute
from ..terms.linear import DISTRIBUTION
from ..terms.sampling import SAMPLE_MEAN
from ..theories.laws import SAMPLED_MODEL, sampled_from
from . import model_error
from .concentration import (
    averages_are_close,
    for_each,
    given_likely,
    l1_interval,
    l1_radius,
    likely,
    on_event,
    width,
)
from .norms import row_attaining_norm
from .optimality import value_bound_optimal
from .perturbation import optimal_policy_error, optimal_values_error
from .support.randomness.empirical_laws import is_average, is_distribution
from .support.randomness.events import random
from .support.scalars.elementary import exp_against_log
from .support.variables import c, x
from .topic import Result, Topic

topic = Topic("Planning from samples")
d, pair = Var("d"), Var("x", SA)
P_hat, sampled_model = SAMPLED_MODEL(omega), sampled_from(P, N)
_row = {"q_hat": random(P_hat(pair)), "q": P(pair), "n": N}


alpha, beta = Var("alpha"), Var("beta")


def alpha_at(events: object = None) -> Term:
    """α is the radius of a confidence ball for a row, with δ shared among so many events."""
    return eq(alpha, l1_radius(size(S), N, as_term(events or size(SA)) / delta))


def beta_at(tails: object = None) -> Term:
    """β is the radius of a confidence interval in [0, 1], with δ shared among so many tails."""
    return eq(beta, width(N, tails or 2 * size(SA)))


@topic.supporting(
    "sampled-model-stochastic",
    is_distribution.title,
    stochastic(P_hat),
    [sampled_model],
    backward=True,
    counts_as=Weight.EVIDENT,
)
def estimate_is_stochastic() -> Proof:
    row = have(DISTRIBUTION(P_hat(pair)), by=is_distribution(**_row))
    yield (rows := for_any([pair], row))
    yield have(stochastic(P_hat), by=rows)


model_distance = norm(P - P_hat)
_model_is_close = model_distance <= alpha


@topic.result(
    "model-concentration",
    "Error of a sampled model",
    likely(_model_is_close),
    [sampled_model, alpha_at()],
)
def model_concentration() -> Proof:
    r"""The union over pairs turns $\delta$ into $\delta/(|S||A|)$, and no constant can absorb
    that. Nothing needs the draws at different pairs to be independent."""
    row, risk = norm(P_hat(pair) - P(pair), 1) <= alpha, delta / size(SA)
    one = have(likely(row, risk), by=l1_interval(delta=risk, **_row))
    known = yield from for_each(pair, row, one)
    yield from on_event(known, have(_model_is_close, by=row_attaining_norm(M=P - P_hat)))


_confident = size(SA) / delta >= e
_logarithm = log(size(SA) / delta)
_rate = sqrt(size(S) * _logarithm / N)


@topic.supporting(
    "l1-radius-simplified",
    "the logarithm is at least 1",
    alpha <= 2 * _rate,
    [_confident, alpha_at()],
)
def _simpler() -> Proof:
    yield (large := have(_logarithm >= 1, by=exp_against_log(x=1, y=size(SA) / delta)))
    yield (
        calc(alpha).le(2 * sqrt(size(S) / N) * sqrt(_logarithm), by=large).eq(2 * _rate, by=large)
    )


@topic.result(
    "model-concentration.simplified",
    "Error of a sampled model, with one constant",
    likely(model_distance <= 2 * _rate),
    [sampled_model, _confident],
)
def model_concentration_simplified() -> Proof:
    yield let(*alpha_at().args)
    chain = calc(model_distance).le(alpha).le(2 * _rate, by=_simpler)
    yield from given_likely(_model_is_close, model_concentration, chain)


_gap = norm(Q_pi() - mdp.Q_VALUE(P_hat, r, gamma, pi))
_accuracy = gamma * R_max * alpha / (2 * (1 - gamma) ** 2)
_accurate = for_every(pi, _gap <= _accuracy)


@topic.result(
    "evaluation-error", "Evaluation error", likely(_accurate), [sampled_model, alpha_at()]
)
def evaluation_error() -> Proof:
    r"""The event on which the model is accurate does not mention $\pi$. So the bound holds for all
    policies at once, even one that was chosen from the data."""
    chain = (
        calc(_gap)
        .le(
            gamma * model_distance * R_max / (2 * (1 - gamma) ** 2),
            by=model_error.model_error_halved(P_hat=P_hat),
        )
        .le(_accuracy)
    )
    policies = suppose([stochastic(pi)], chain, fixing=[pi])
    yield from given_likely(_model_is_close, model_concentration, policies)


def _weakened(bound: Term, *steps: Step) -> Proof:
    """The last step shows that the bound of `evaluation-error` is at most this one."""
    yield let(*alpha_at().args)
    yield from steps
    policies = suppose([stochastic(pi)], have(_gap <= bound, by=steps[-1]), fixing=[pi])
    yield from given_likely(_accurate, evaluation_error, policies)


_lecture_bound = gamma * R_max / (1 - gamma) ** 2 * _rate


@topic.result(
    "evaluation-error.simplified",
    "Evaluation error, with one constant",
    likely(for_every(pi, _gap <= _lecture_bound)),
    [sampled_model, _confident],
)
def evaluation_error_simplified() -> Proof:
    """The constant in front is 1."""
    yield from _weakened(_lecture_bound, have(_accuracy <= _lecture_bound, by=_simpler))


_enough = (
    gamma**2
    * R_max**2
    * size(S)
    * (1 + sqrt(_logarithm)) ** 2
    / (4 * epsilon**2 * (1 - gamma) ** 4)
)


_large_enough = topic.fact(
    "sample-size-suffices", "the size of $N$", x <= epsilon, [eq(x**2, epsilon**2 * c / N), c <= N]
)


@topic.result(
    "evaluation-error.sample-size",
    "Samples that suffice for evaluation",
    likely(for_every(pi, _gap <= epsilon)),
    [sampled_model, _enough <= N],
)
def evaluation_sample_size() -> Proof:
    """The bound asks for the fourth power of the horizon, at each pair."""
    squared = have(eq(_accuracy**2, epsilon**2 * _enough / N))
    small = have(_accuracy <= epsilon, by=[squared, _large_enough(x=_accuracy, c=_enough)])
    yield from _weakened(epsilon, squared, small)


Q_hat_star = mdp.Q_STAR(P_hat, r, gamma)


def _corollary(name: str, title: str, bound: Term, meaning: str) -> Result:
    """A result about a uniformly accurate model, on the event of `evaluation-error`."""
    (uniform,) = (each for each in model_error.topic.own if each.name == f"{name}uniform")
    error = substitute(uniform.statement.claim.args[0], {standard.P_hat: P_hat, pi_hat_star: pi})
    policy = {"pi_hat_star": pi} if pi in error.free else {}
    step: Calc | Suppose = have(
        error <= bound, by=uniform(P_hat=P_hat, epsilon=_accuracy, **policy)
    )
    if policy:
        step = suppose([stochastic(pi)], suppose([greedy(pi, Q_hat_star)], step), fixing=[pi])

    def steps() -> Proof:
        yield from given_likely(_accurate, evaluation_error, step)

    steps.__doc__ = meaning
    return topic.result(
        f"{name}sampled", title, likely(step.conclusion), [sampled_model, alpha_at()]
    )(steps)


_corollary(
    "optimal-q-error.",
    "Error in the optimal values, from samples",
    _accuracy,
    "The optimal values are as accurate as those of a single policy.",
)
_corollary(
    "greedy-suboptimality.a-",
    "Loss from planning in a sampled model",
    gamma * R_max * alpha / (1 - gamma) ** 2,
    "The policy depends on the data, so it is named inside the event: any greedy one will do.",
)
_corollary(
    "greedy-suboptimality.b-",
    "Loss in state values, from samples",
    gamma * R_max * alpha / (1 - gamma) ** 2,
    "This bounds the loss in return from any start.",
)
_corollary(
    "greedy-suboptimality.c-",
    "Loss in action values, sharpened, from samples",
    gamma**2 * R_max * alpha / (1 - gamma) ** 2,
    r"The first reward is common to both policies, which gains a factor $\gamma$.",
)


@topic.supporting(
    "sampled-next-value",
    "Hoeffding's inequality at each pair, for a vector that is fixed in advance",
    likely(norm((P - P_hat) @ V) <= (d - c) * beta),
    [sampled_model, c <= V, d >= V, beta_at()],
)
def one_vector() -> Proof:
    average = SAMPLE_MEAN(random((P_hat @ V)(pair)), (P @ V)(pair), N, c, d)
    yield (each := for_any([pair], have(average, by=is_average(v=V, **_row))))
    close = averages_are_close(u=random(P_hat @ V), v=P @ V, n=N, a=c, b=d)
    yield have(one_vector.statement.claim, by=[each, close])


V_max = R_max / (1 - gamma)
_optimal_accuracy = gamma * R_max * beta / (1 - gamma) ** 2


def _through_optimal_values(error: Term, result: Result) -> Proof:
    one_step = norm((P - P_hat) @ V_star)
    chain = (
        calc(error).le(gamma / (1 - gamma) * one_step, by=result(P_hat=P_hat)).le(_optimal_accuracy)
    )
    reasons = [one_vector(V=V_star, c=0, d=V_max), value_bound_optimal(P=P)]
    yield from given_likely(one_step <= V_max * beta, reasons, chain)


_optimal_gap = norm(Q_star - Q_hat_star)
_policy_gap = norm(Q_star - mdp.Q_VALUE(P_hat, r, gamma, pi_star))


@topic.result(
    "optimal-q-hoeffding",
    "Error in the optimal values, by Hoeffding's inequality",
    likely(_optimal_gap <= _optimal_accuracy),
    [sampled_model, beta_at()],
)
def optimal_q_hoeffding() -> Proof:
    r"""As $V^\star$ does not depend on the data, the factor $\sqrt{|S|}$ goes."""
    yield from _through_optimal_values(_optimal_gap, optimal_values_error)


@topic.result(
    "optimal-q-hoeffding.policy",
    "Estimated value of the optimal policy, from samples",
    likely(_policy_gap <= _optimal_accuracy),
    [sampled_model, beta_at()],
)
def optimal_policy_hoeffding() -> Proof:
    r"""This says nothing about the true value of $\hat\pi^\star$."""
    yield from _through_optimal_values(_policy_gap, optimal_policy_error)
