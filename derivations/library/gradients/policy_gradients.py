"""The gradient of a policy's value."""

from ...symbols import (
    SA,
    A_pi,
    I,
    P,
    P_pi,
    Pi,
    Q,
    Q_pi,
    V,
    V_pi,
    Var,
    a,
    a_prime,
    distribution,
    eq,
    gamma,
    identity,
    log,
    s,
    s_prime,
    stochastic,
    sum_over,
)
from ...tactics import Proof, calc, for_any, have
from ...terms import Term, lam, mdp, ops
from ...theories import gradients
from ...theories.gradients import CENTRED_ROWS, Derivative, scored
from ...theories.information import SOFTMAX
from ..distributions.soft_maxima import softmax_distribution
from ..support.bellman.inverses import state_system
from ..topic import Topic
from . import scores
from .scores import delayed, mean_score, same_means, unrolled

topic = Topic("Policy gradients", after=scores.topic)
policy, score = Var("pi_theta", mdp.pi.sort), Var("score_pi", mdp.pi.sort)
mu, d, baseline = Var("mu", V.sort), Var("d", Q.sort), Var("b", V.sort)


def _score_of(term: Term) -> Term | None:
    if term.op is ops.APPLY:
        whole = _score_of(term.args[0])
        return whole and whole(term.args[1])
    return score if term == policy else None


def gradient(value: Term) -> Term:
    slope = Derivative(lambda term: policy in term.free, lambda _: None, _score_of).of(value)
    return gradients.written(gradients.GRADIENTS, Var("theta"), value, slope)


_smooth = [stochastic(policy), policy > 0, CENTRED_ROWS(score, policy)]
_resolvent = (I - gamma * P_pi(policy)) ** -1
_visits = [distribution(mu), eq(d, (1 - gamma) * (mu @ (Pi(policy) @ _resolvent)))]
_log_gradient = gradient(log(policy(s, a)))
_slope = gradient(mu @ V_pi(policy))


def _estimate(weight: Term) -> Term:
    return sum_over(s, sum_over(a, d(s, a) * weight * _log_gradient)) / (1 - gamma)


def _return(rewards: Term) -> Term:
    return mu @ mdp.V_VALUE(P, rewards, gamma, policy)


_scored = scored(Q_pi(policy), score)


@topic.result(
    "policy-gradient",
    "Policy-gradient theorem",
    eq(_slope, _estimate(Q_pi(policy)(s, a))),
    [*_smooth, *_visits],
)
def policy_gradient() -> Proof:
    r"""The gradient of the return is a mean under the policy's own occupancy $d$, so samples can
    estimate it. No derivative of $d$ appears."""
    now = sum_over(a, policy(s, a) * Q_pi(policy)(s, a) * _log_gradient)
    later = sum_over(a, policy(s, a) * gradient(Q_pi(policy)(s, a)))
    yield "By the product rule,"
    yield for_any([s], have(eq(gradient(V_pi(policy)(s)), now + later)))
    yield "The second sum is the same gradient one step later, discounted. So"
    yield have(eq(_slope, _estimate(Q_pi(policy)(s, a))), by=delayed(f=_scored, pi=policy))


@topic.result(
    "policy-gradient.baseline",
    "A baseline adds no bias",
    eq(_slope, _estimate(Q_pi(policy)(s, a) - baseline(s))),
    [*_smooth, *_visits],
)
def with_baseline() -> Proof:
    r"""Any function of the state may be taken off. With $b = V^{\pi_\theta}$ the weights are the
    advantages, which are smaller and so vary less."""
    pair = Var("x", SA)
    lowered = scored(lam(pair, Q_pi(policy)(pair) - baseline(ops.FIRST(pair))), score)
    centred = mean_score(pi=policy, score=score)
    yield (
        same := for_any(
            [s], have(eq((Pi(policy) @ lowered)(s), (Pi(policy) @ _scored)(s)), by=centred)
        )
    )
    yield "and so"
    yield (
        calc(_slope)
        .eq(_return(_scored), by=policy_gradient)
        .eq(_return(lowered), by=[same, same_means(f=_scored, g=lowered, pi=policy)])
        .eq(_estimate(Q_pi(policy)(s, a) - baseline(s)), by="definition of $d$")
    )


theta, visits = Var("theta", Q.sort), Var("d", V.sort)
_logits = lam(a_prime, theta(s_prime, a_prime))
_softmax = lam(s_prime, SOFTMAX(_logits))
_moved = Derivative(lambda term: theta in term.free, lambda _: identity(SA)(s, a)).of(_softmax)
_by_logit = Derivative(lambda term: policy in term.free, lambda _: _moved).of(mu @ V_pi(policy))
_partial = gradients.written(gradients.DERIVATIVES, theta(s, a), mu @ V_pi(policy), _by_logit)
_gain = policy(s, a) * A_pi(policy)(s, a)


@topic.result(
    "policy-gradient.softmax",
    "The gradient of a softmax policy",
    eq(_partial, visits(s) * _gain / (1 - gamma)),
    [
        eq(policy, _softmax),
        distribution(mu),
        eq(visits, (1 - gamma) * (mu @ state_system(policy) ** -1)),
    ],
)
def softmax_gradient() -> Proof:
    r"""With one parameter for each pair, a parameter rises in proportion to its action's advantage
    and to how often the policy takes it. So an action that is seldom taken learns slowly."""
    first = mdp.POLICY_MATRIX(_moved) @ Q_pi(policy)
    rows = for_any(
        [s_prime], have(distribution(_softmax(s_prime)), by=softmax_distribution(u=_logits))
    )
    yield rows
    yield (valid := have(stochastic(policy), by=rows))
    reached = state_system(policy) ** -1
    yield (calc(_partial).eq(mu @ (reached @ first), by=[valid, unrolled(V=first, pi=policy)]))
    yield (
        calc(mu @ (reached @ first)).eq(
            (mu @ reached)(s) * _gain, by="only the state $s$ feels the change"
        )
    )
    yield calc((mu @ reached)(s) * _gain).eq(
        visits(s) * _gain / (1 - gamma), by="definition of $d$"
    )
