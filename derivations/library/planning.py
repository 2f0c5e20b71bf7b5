"""Planning in a known model: value iteration, policy iteration and finite horizons."""

from ..symbols import (
    INTEGER,
    P,
    P_pi,
    Q,
    Q_pi,
    Q_star,
    R_max,
    T,
    T_pi,
    V_pi,
    V_star,
    Var,
    epsilon,
    eq,
    exp,
    for_every,
    gamma,
    greedy,
    k,
    log,
    norm,
    pi,
    pi_prime,
    r,
    sequence,
    stochastic,
    sum_range,
    t,
)
from ..tactics import Proof, Step, calc, have, induct, when
from ..terms import Term, lam, ops
from ..terms.build import fill
from .averaging import keeps_constants
from .optimality import V_max, contraction, dominates, fixed_point, value_bound, value_bound_optimal
from .policy_evaluation import bellman_equation
from .policy_improvement import (
    approximate_improvement,
    greedy_is_best,
    improvement,
    lookahead_is_best,
    policy_step_states,
)
from .residuals import greedy_loss, loss, residual_bound, residual_loss, rho
from .support.scalars.convexity import power_below_exp
from .support.scalars.elementary import exp_against_log, log_quotient
from .support.sequences.range_sums import vector_sum_last
from .support.variables import b, j
from .topic import ProverTopic, Result

topic = ProverTopic("Planning in a known model")


def _enough_steps(count: Term = k) -> Term:
    return count >= log(R_max / (epsilon * (1 - gamma))) / (1 - gamma)


def _remaining(count: Term) -> Term:
    return gamma**count * R_max / (1 - gamma)


@topic.supporting(
    "enough-discounting",
    r"$\gamma^k \le e^{-(1-\gamma)k}$",
    gamma**k * b <= epsilon,
    [b > 0, k >= log(b / epsilon) / (1 - gamma)],
)
def decayed() -> Proof:
    rate = 1 - gamma
    yield (decay := have(gamma**k <= exp(-(rate * k)), by=power_below_exp(x=gamma, y=k)))
    yield (
        small := have(
            exp(-(rate * k)) <= epsilon / b,
            by=[exp_against_log(x=-(rate * k), y=epsilon / b), log_quotient],
        )
    )
    yield have(gamma**k * b <= epsilon, by=[decay, small])


_Q = Var("Q", sequence(Q.sort))
_iteration = for_every(k, eq(_Q[k + 1], T(_Q[k])))
_error, _first_error = norm(_Q[k] - Q_star), norm(_Q[0] - Q_star)
_starts_in_range = [_Q[0] >= 0, _Q[0] <= V_max]


@topic.result("value-iteration", "Value iteration", _error <= gamma**k * _first_error, [_iteration])
def value_iteration() -> Proof:
    r"""Repeated backups converge to $Q^\star$ from any start, at a geometric rate."""
    yield induct(
        k,
        _error <= gamma**k * _first_error,
        calc(norm(_Q[k + 1] - Q_star))
        .eq(norm(T(_Q[k]) - T(Q_star)), by=fixed_point)
        .le(gamma * _error, by=contraction)
        .le(gamma ** (k + 1) * _first_error, by="induction hypothesis"),
    )


@topic.result(
    "value-iteration.steps",
    "Backups needed for accurate values",
    _error <= epsilon,
    [_iteration, *_starts_in_range, _enough_steps()],
)
def value_iteration_steps() -> Proof:
    """Each further digit of accuracy takes a number of backups proportional to the horizon."""
    yield (
        calc(_error)
        .le(gamma**k * _first_error, by=value_iteration)
        .le(_remaining(k), by=value_bound_optimal)
        .le(epsilon, by=decayed(b=V_max))
    )


_loss_at_start = 2 * R_max / (1 - gamma) ** 2


@topic.result(
    "value-iteration.policy",
    "Backups needed for a good policy",
    loss <= epsilon,
    [
        _iteration,
        *_starts_in_range,
        k >= log(2 * R_max / (epsilon * (1 - gamma) ** 2)) / (1 - gamma),
        greedy(pi, _Q[k]),
    ],
)
def value_iteration_policy() -> Proof:
    """Acting on the values costs another factor of the horizon, but only inside the logarithm."""
    yield (
        near := calc(_error)
        .le(gamma**k * _first_error, by=value_iteration)
        .le(_remaining(k), by=value_bound_optimal)
    )
    yield "and so"
    yield (
        calc(loss)
        .le(gamma**k * _loss_at_start, by=[near, greedy_loss(Q=_Q[k], epsilon=_remaining(k))])
        .le(epsilon, by=decayed(b=_loss_at_start))
    )


_last, _before = _Q[k + 1], _Q[k]
_one_backup = eq(_last, T(_before))
_small_step = [_one_backup, norm(_last - _before) <= rho]
_next_residual = norm(T(_last) - _last)


def _residual_shrinks() -> Step:
    return (
        calc(_next_residual)
        .eq(norm(T(_last) - T(_before)), by="hypothesis")
        .le(gamma * norm(_last - _before), by=contraction)
        .le(gamma * rho, by="hypothesis")
    )


@topic.result(
    "stopping-rule",
    "Error after a small step",
    norm(_last - Q_star) <= gamma * rho / (1 - gamma),
    _small_step,
)
def stopping_rule() -> Proof:
    """When a backup changes little, the values are nearly optimal."""
    yield (shrinks := _residual_shrinks())
    yield "and so"
    yield (
        calc(norm(_last - Q_star))
        .le(_next_residual / (1 - gamma), by=residual_bound)
        .le(gamma * rho / (1 - gamma), by=shrinks)
    )


@topic.result(
    "stopping-rule.policy",
    "Loss after a small step",
    loss <= 2 * gamma * rho / (1 - gamma),
    [*_small_step, greedy(pi, _last)],
)
def stopping_loss() -> Proof:
    """The greedy policy is then nearly optimal too."""
    yield (shrinks := _residual_shrinks())
    yield "and so"
    yield (
        calc(loss)
        .le(2 * _next_residual / (1 - gamma), by=residual_loss(Q=_last))
        .le(2 * gamma * rho / (1 - gamma), by=shrinks)
    )


_threshold = epsilon * (1 - gamma) / (2 * gamma)


@topic.result(
    "stopping-rule.threshold",
    "When to stop",
    loss <= epsilon,
    [_one_backup, norm(_last - _before) <= _threshold, greedy(pi, _last)],
)
def stopping_threshold() -> Proof:
    r"""This test needs nothing but the last two iterates, and certifies an $\epsilon$-optimal
    policy."""
    yield have(loss <= epsilon, by=stopping_loss(rho=_threshold))


def _gap(policy: Term) -> Term:
    return norm(Q_star - Q_pi(policy))


@topic.result(
    "policy-iteration.step",
    "One step of policy iteration",
    _gap(pi_prime) <= gamma * _gap(pi),
    [greedy(pi_prime, Q_pi())],
)
def policy_step() -> Proof:
    """An improvement step does at least as well as a backup."""
    yield (above := have(Q_pi(pi_prime) <= Q_star, by=dominates(pi=pi_prime)))
    yield "and so"
    yield (
        calc(_gap(pi_prime))
        .le(norm(Q_star - T(Q_pi())), by=[above, improvement])
        .eq(norm(T(Q_star) - T(Q_pi())), by=fixed_point)
        .le(gamma * _gap(pi), by=contraction)
    )


_pi = Var("pi", sequence(pi.sort))
_improvements = [for_every(k, stochastic(_pi[k])), for_every(k, greedy(_pi[k + 1], Q_pi(_pi[k])))]
_rate = _gap(_pi[k]) <= gamma**k * _gap(_pi[0])


def _at_count(j: Term, **_: Term) -> list[dict[str, Term]]:
    return [{"k": j}] if j.free else []


@topic.result(
    "policy-iteration",
    "Policy iteration",
    _rate & (gamma**k * _gap(_pi[0]) <= _remaining(k)),
    _improvements,
    use=when(_improvements[1], Q_pi(_pi[j]), Q_star, cost=0, propose=_at_count),
)
def policy_iteration() -> Proof:
    """Policy iteration converges at least at the rate of value iteration."""
    yield induct(
        k,
        _rate,
        calc(_gap(_pi[k + 1]))
        .le(gamma * _gap(_pi[k]), by=policy_step(pi=_pi[k], pi_prime=_pi[k + 1]))
        .le(gamma ** (k + 1) * _gap(_pi[0]), by="induction hypothesis"),
    )
    yield "At the start,"
    yield have(_gap(_pi[0]) <= V_max, by=[value_bound(pi=_pi[0]), value_bound_optimal])


_estimates = Var("Q", sequence(Q.sort))
_floor = 2 * gamma * epsilon / (1 - gamma) ** 2
_inexact_rate = _gap(_pi[k]) <= gamma**k * _gap(_pi[0]) + _floor


@topic.result(
    "approximate-policy-iteration.unrolled",
    "Approximate policy iteration",
    _inexact_rate,
    [
        _improvements[0],
        for_every(k, norm(_estimates[k] - Q_pi(_pi[k])) <= epsilon),
        for_every(k, greedy(_pi[k + 1], _estimates[k])),
    ],
)
def approximate_iteration() -> Proof:
    r"""The start is forgotten, and in the long run the loss is at most
    $2\gamma\epsilon/(1-\gamma)^2$."""
    step = approximate_improvement(pi=_pi[k], pi_prime=_pi[k + 1], Q=_estimates[k])
    yield induct(
        k,
        _inexact_rate,
        calc(_gap(_pi[k + 1]))
        .le(gamma * _gap(_pi[k]) + 2 * gamma * epsilon / (1 - gamma), by=step)
        .le(gamma ** (k + 1) * _gap(_pi[0]) + _floor, by="induction hypothesis"),
    )


@topic.result(
    "policy-iteration.steps",
    "Improvements needed",
    _gap(_pi[k]) <= epsilon,
    [*_improvements, _enough_steps()],
)
def policy_iteration_steps() -> Proof:
    """The count does not depend on the numbers of states and actions."""
    yield (
        calc(_gap(_pi[k])).le(_remaining(k), by=policy_iteration).le(epsilon, by=decayed(b=V_max))
    )


def _in_state_values(name: str, improves: Term, *reasons: Result) -> None:
    """The same rate, for one of the ways in which notes say that a policy is improved."""
    old, new, first = (norm(V_star - V_pi(_pi[at])) for at in (k, k + 1, 0))
    policies = {"pi": _pi[k], "pi_prime": _pi[k + 1]}
    always = for_every(k, improves.subs({pi: _pi[k], pi_prime: _pi[k + 1]}))
    step = (
        calc(new)
        .le(gamma * old, by=[lemma(**policies) for lemma in (*reasons, policy_step_states)])
        .le(gamma ** (k + 1) * first, by="induction hypothesis")
    )
    topic.fact(
        f"policy-iteration-{name}",
        "policy iteration",
        old <= gamma**k * first,
        [_improvements[0], always],
        steps=lambda: induct(k, old <= gamma**k * first, step),
        use=when(always, V_pi(_pi[j]), V_star, cost=0, propose=_at_count),
    )


_in_state_values("backups", eq(T_pi(V_pi(), pi_prime), T(V_pi())))
_in_state_values("lookahead", greedy(pi_prime, r + gamma * (P @ V_pi())), lookahead_is_best)
_in_state_values("action-values", greedy(pi_prime, Q_pi()), greedy_is_best)

_H = Var("H", INTEGER)
_reward_at = gamma**t * (P_pi() ** t @ r)
_tail = Q_pi() - sum_range(t, 0, _H - 1, _reward_at)
_value_later = gamma**_H * (P_pi() ** _H @ Q_pi())


@topic.result(
    "horizon-truncation.tail",
    "What a finite horizon leaves out",
    eq(_tail, _value_later),
    [_H >= 0],
)
def truncation_tail() -> Proof:
    """The rewards from step $H$ on are worth the discounted value of the pair reached then."""
    yield induct(
        _H,
        eq(_tail, _value_later),
        calc(Q_pi() - sum_range(t, 0, _H, _reward_at))
        .eq(
            gamma**_H * (P_pi() ** _H @ (Q_pi() - r)),
            by=[vector_sum_last(f=lam(t, _reward_at), m=0, j=_H), "induction hypothesis"],
        )
        .eq(gamma ** (_H + 1) * (P_pi() ** (_H + 1) @ Q_pi()), by=bellman_equation),
    )


@topic.result(
    "horizon-truncation",
    "Truncating the horizon",
    ops.LE(fill(0, Q.sort), _tail) & (_tail <= _remaining(_H)),
    [_H >= 0],
)
def truncation() -> Proof:
    """Counting only the first $H$ rewards underestimates the value, by a geometrically small
    amount."""
    yield calc(_tail).eq(_value_later, by=truncation_tail).ge(0, by=value_bound)
    yield "and"
    yield (
        calc(_tail)
        .eq(_value_later, by=truncation_tail)
        .le(_remaining(_H), by=[value_bound, keeps_constants])
    )


@topic.result(
    "horizon-truncation.steps",
    "The effective horizon",
    _tail <= epsilon,
    [_H >= 0, _enough_steps(_H)],
)
def effective_horizon() -> Proof:
    r"""Up to a logarithm, only the first $1/(1-\gamma)$ steps matter."""
    yield calc(_tail).le(_remaining(_H), by=truncation).le(epsilon, by=decayed(b=V_max, k=_H))
