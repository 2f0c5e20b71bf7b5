"""Fitted Q-iteration where the fit is good only on average over the data."""

from ...symbols import (
    SA,
    P,
    Pi,
    Q,
    Q_hat,
    Q_star,
    T,
    V,
    V_pi,
    V_star,
    Var,
    a,
    a_prime,
    distribution,
    epsilon,
    eq,
    for_every,
    forall,
    gamma,
    greedy,
    k,
    max_a,
    max_over,
    norm,
    pi,
    s,
    s_prime,
    sqrt,
    sum_over,
)
from ...tactics import Proof, calc, for_any, have, induct, pick
from ...terms import Term, lam
from ...theories.information import WEIGHTED_2 as weighted
from ..averaging import average_at_most_max, keeps_constants
from ..optimality import fixed_point
from ..policy_evaluation import bellman_equation
from ..support.bellman.action_maxima import max_within_norm
from ..support.linear_algebra.index_sums import (
    maximum_attained,
    maximum_bounds,
    sum_nonnegative,
    term_at_most_sum,
)
from ..support.variables import x, y, z
from ..topic import Topic
from . import weighted_norms
from .jensen import jensen_square

topic = Topic("Fitted Q-iteration in weighted norms", after=weighted_norms.topic)
mu, nu, C = Var("mu", V.sort), Var("nu", Q.sort), Var("C")
_data, _x = [distribution(nu), nu > 0], Var("x", SA)


_ratio_sign = topic.fact("ratio-sign", "signs", z >= 0, [x >= 0, y > 0, x / y <= z])


def _worst(error: Term) -> Term:
    return max_a(abs(error))


@topic.result(
    "fqi-concentrability.transfer",
    "From the data to another distribution",
    mu @ _worst(Q) <= sqrt(C) * weighted(Q, nu),
    [distribution(mu), *_data, forall(s, forall(a, mu(s) / nu(s, a) <= C))],
)
def transfer() -> Proof:
    r"""If the data $\nu$ cover $\mu$ up to a factor $C$, whichever action is taken, then an error
    that is small on the data is small under $\mu$."""
    row = lam(a_prime, nu(s, a_prime) * Q(s, a_prime) ** 2)
    largest = pick(a, _worst(Q)(s) <= abs(Q(s, a)), by=maximum_attained(u=lam(a, abs(Q(s, a)))))
    one = have(
        nu(s, a) * Q(s, a) ** 2 <= sum_over(a_prime, row(a_prime)), by=term_at_most_sum(u=row, x=a)
    )
    covered = have((mu(s) <= C * nu(s, a)) & (C >= 0))
    attained = have(eq(_worst(Q)(s), abs(Q(s, a))), by=largest)
    gap = C * sum_over(a_prime, row(a_prime)) - mu(s) * _worst(Q)(s) ** 2
    yield (
        each := for_any(
            [s], largest, one, covered, attained, have(gap >= 0, by=[one, covered, attained])
        )
    )
    yield (signs := have(C >= 0, by=_ratio_sign(x=mu(s), y=nu(s, a), z=C)))
    yield "and so"
    yield (
        squared := calc((mu @ _worst(Q)) ** 2)
        .le(mu @ lam(s, _worst(Q)(s) ** 2), by=jensen_square(w=mu, u=_worst(Q)))
        .le(C * weighted(Q, nu) ** 2, by=[each, sum_nonnegative(u=lam(s, gap))])
    )
    yield have(mu @ _worst(Q) <= sqrt(C) * weighted(Q, nu), by=[squared, signs])


_covers = forall(_x, forall(s_prime, forall(a_prime, P(_x, s_prime) / nu(s_prime, a_prime) <= C)))
_residual = Q_hat[k + 1] - T(Q_hat[k])
_now, _next = (_worst(Q_hat[at] - Q_star) for at in (k, k + 1))

_one_backup = topic.fact(
    "worst-error-backup",
    "maximising over actions does not expand",
    _next <= _worst(_residual) + gamma * norm(P @ _now),
    steps=lambda: [
        moved := have((max_a(Q_hat[k]) - V_star <= _now) & (V_star - max_a(Q_hat[k]) <= _now)),
        carried := have(abs(T(Q_hat[k]) - Q_star) <= gamma * (P @ _now), by=[moved, fixed_point]),
        for_any([s], have(_next(s) <= _worst(_residual)(s) + gamma * norm(P @ _now), by=carried)),
    ],
)
_level = sqrt(C) * epsilon / (1 - gamma) + gamma**k * norm(Q_hat[0] - Q_star)
_fitted = [*_data, _covers, for_every(k, weighted(_residual, nu) <= epsilon)]


@topic.result(
    "fqi-concentrability",
    "Fitted Q-iteration under concentrability",
    P @ _now <= _level,
    _fitted,
)
def concentrability() -> Proof:
    r"""Each fit need be good only in the mean square over the data $\nu$, provided that no
    transition reaches a state more than $C$ times as often as the data have it with any action.
    Then the error is small on average after any one step."""
    worst = _worst(_residual)
    fit = have((P @ worst)(_x) <= sqrt(C) * epsilon, by=transfer(mu=P(_x), Q=_residual))
    positive = have(_now >= 0)
    so_far = have(norm(P @ _now) <= _level, by=["induction hypothesis", positive])
    step = (
        calc((P @ _next)(_x))
        .le((P @ worst)(_x) + gamma * norm(P @ _now), by=_one_backup)
        .le(sqrt(C) * epsilon + gamma * _level, by=[fit, so_far])
        .le(_level.subs(k, k + 1))
    )
    yield (signs := have(C >= 0, by=_ratio_sign(x=P(_x, s_prime), y=nu(s_prime, a_prime), z=C)))
    start = _worst(Q_hat[0] - Q_star)
    yield (
        first := have(
            P @ start <= norm(Q_hat[0] - Q_star), by=max_within_norm(Q=abs(Q_hat[0] - Q_star))
        )
    )
    yield (floor := have(sqrt(C) * epsilon / (1 - gamma) >= 0, by=signs))
    yield induct(
        k, P @ _now <= _level, positive, so_far, for_any([_x], fit, step), base=[first, floor]
    )


_loss, _b = V_star - V_pi(), Var("b")


@topic.result(
    "fqi-concentrability.policy",
    "Loss of the greedy policy",
    P @ _loss <= 2 * _b / (1 - gamma),
    [greedy(pi, Q), P @ _worst(Q - Q_star) <= _b],
)
def greedy_loss_on_average() -> Proof:
    r"""With the last bound for $b$, the greedy policy loses at most
    $2\sqrt{C}\epsilon/(1-\gamma)^2$ after any one step, and a term that vanishes with $k$."""
    worst = _worst(Q - Q_star)
    yield (first := have(V_star <= max_a(Q) + worst))
    yield (second := have(Pi() @ (Q - Q_star) <= worst, by=average_at_most_max(Q=abs(Q - Q_star))))
    yield (
        recursion := have(
            _loss <= 2 * worst + gamma * (Pi() @ (P @ _loss)),
            by=[first, second, fixed_point, bellman_equation],
        )
    )
    yield "Average over the next state, and look where the left side is largest:"
    top = max_over(_x, (P @ _loss)(_x))
    yield (entries := have(P @ _loss <= top, by=maximum_bounds(u=P @ _loss)))
    yield (later := have(Pi() @ (P @ _loss) <= top, by=[entries, keeps_constants]))
    yield (each := have(_loss <= 2 * worst + gamma * top, by=[recursion, later]))
    yield (mean := have(P @ _loss <= 2 * _b + gamma * top, by=[each, keeps_constants]))
    yield have(top <= 2 * _b + gamma * top, by=mean)
