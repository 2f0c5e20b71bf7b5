"""Improving a policy by acting greedily on its values."""

from ..symbols import (
    SA,
    P,
    Pi,
    Q,
    Q_pi,
    Q_star,
    T,
    T_pi,
    V_pi,
    V_star,
    epsilon,
    eq,
    gamma,
    greedy,
    max_a,
    norm,
    ones,
    pi,
    pi_prime,
    r,
)
from ..tactics import Proof, calc, have, when
from .averaging import average_at_most_max, keeps_constants
from .bellman_monotonicity import (
    BELOW,
    CONTRACTION,
    FIXED,
    MONOTONE,
    NEARLY_BELOW,
    best_backup,
    greedy_backup,
)
from .optimality import contraction, contraction_policy, dominates, fixed_point, fixed_point_unique
from .policy_evaluation import bellman_equation
from .support.bellman.operators import OPTIMAL, POLICY, POLICY_STATES, STATES, Operator
from .topic import ProverTopic, Result

topic = ProverTopic("Improving a policy")
_improving = [greedy(pi_prime, Q_pi())]


@topic.result(
    "policy-improvement",
    "Policy improvement",
    (Q_pi() <= T(Q_pi())) & (T(Q_pi()) <= Q_pi(pi_prime)),
    _improving,
    use=when(*_improving, cost=0),
)
def improvement() -> Proof:
    """Acting greedily on a policy's values gains at least as much as one backup does."""
    new = {"pi": pi_prime}
    yield (gain := calc(Q_pi()).eq(T_pi(Q_pi()), by=bellman_equation).le(T(Q_pi()), by=best_backup))
    yield (same := have(eq(T(Q_pi()), T_pi(Q_pi(), pi_prime)), by=greedy_backup(Q=Q_pi(), **new)))
    yield r"So a backup under $\pi'$ does not lower $Q^\pi$, and"
    yield (
        better := have(Q_pi() <= Q_pi(pi_prime), by=[gain, same, BELOW[POLICY](Q=Q_pi(), **new)])
    )
    yield "One more backup gives"
    yield (
        calc(T(Q_pi()))
        .eq(T_pi(Q_pi(), pi_prime), by=same)
        .le(
            T_pi(Q_pi(pi_prime), pi_prime),
            by=[better, MONOTONE[POLICY](Q=Q_pi(), Q_prime=Q_pi(pi_prime), **new)],
        )
        .eq(Q_pi(pi_prime), by=bellman_equation)
    )


@topic.result(
    "policy-improvement.states",
    "Policy improvement, in state values",
    (V_pi() <= max_a(Q_pi())) & (max_a(Q_pi()) <= V_pi(pi_prime)),
    _improving,
    use=when(*_improving, cost=0),
)
def improvement_states() -> Proof:
    """The new policy is at least as good from every state."""
    yield calc(V_pi()).eq(Pi() @ Q_pi(), by="definition").le(max_a(Q_pi()), by=average_at_most_max)
    yield "and"
    yield (
        calc(max_a(Q_pi()))
        .eq(Pi(pi_prime) @ Q_pi(), by=r"$\pi'$ is greedy")
        .le(Pi(pi_prime) @ Q_pi(pi_prime), by=improvement)
        .eq(V_pi(pi_prime))
    )


@topic.result(
    "policy-improvement.optimal",
    "A policy that cannot be improved is optimal",
    eq(Q_pi(), Q_star) & eq(V_pi(), V_star),
    [*_improving, eq(V_pi(pi_prime), V_pi())],
)
def unimprovable() -> Proof:
    """Improvement cannot get stuck at a policy that is only locally the best."""
    yield (tight := have(eq(max_a(Q_pi()), V_pi()), by=improvement_states))
    yield "and so"
    yield (
        fixed := calc(T(Q_pi()))
        .eq(r + gamma * (P @ V_pi()), by=tight)
        .eq(Q_pi(), by=bellman_equation)
    )
    yield "Therefore"
    yield (same := have(eq(Q_pi(), Q_star), by=[fixed, fixed_point_unique(Q=Q_pi())]))
    yield "and"
    yield calc(V_pi()).eq(max_a(Q_pi()), by=tight).eq(V_star, by=same)


def _improved_by_best_backup(optimal: Operator, policy: Operator) -> Result:
    """Policy improvement, for notes that say "greedy" by an equation between backups."""
    old, new = policy.fixed_point, policy.fixed_point.subs(pi, pi_prime)
    best, chosen = optimal(old), T_pi(old, pi_prime)

    def steps() -> Proof:
        at_most = best_backup if policy is POLICY else average_at_most_max(Q=r + gamma * (P @ old))
        yield (gain := calc(old).eq(policy(old), by=FIXED[policy]).le(best, by=at_most))
        yield (better := have(old <= new, by=[gain, policy.at(BELOW[policy], old, pi=pi_prime)]))
        yield (
            calc(best)
            .eq(chosen, by="hypothesis")
            .le(
                T_pi(new, pi_prime), by=[better, policy.at(MONOTONE[policy], old, new, pi=pi_prime)]
            )
            .eq(new, by=FIXED[policy](pi=pi_prime))
        )

    return topic.fact(
        f"best-backup-improves-{optimal.name}",
        "policy improvement",
        (old <= best) & (best <= new),
        [eq(chosen, best)],
        steps=steps,
        use=[when(same, cost=0) for same in (eq(chosen, best), eq(best, chosen))],
    )


_improved_by_best_backup(OPTIMAL, POLICY)
_improves_states = _improved_by_best_backup(STATES, POLICY_STATES)
_best_for_states = eq(T_pi(V_pi(), pi_prime), T(V_pi()))
_looks_ahead = greedy(pi_prime, r + gamma * (P @ V_pi()))
lookahead_is_best = topic.fact(
    "lookahead-is-best-backup",
    "a greedy policy has the best backup",
    _best_for_states,
    [_looks_ahead],
    use=when(_looks_ahead, cost=0),
)
greedy_is_best = topic.fact(
    "greedy-is-best-backup",
    lookahead_is_best.title,
    _best_for_states,
    _improving,
    steps=lambda: [
        calc(T_pi(V_pi(), pi_prime))
        .eq(Pi(pi_prime) @ Q_pi(), by=bellman_equation)
        .eq(max_a(Q_pi()), by=r"$\pi'$ is greedy")
        .eq(T(V_pi()), by=bellman_equation)
    ],
)
policy_step_states = topic.fact(
    "policy-step-states",
    "one step of policy iteration",
    norm(V_star - V_pi(pi_prime)) <= gamma * norm(V_star - V_pi()),
    [_best_for_states],
    steps=lambda: [
        calc(norm(V_star - V_pi(pi_prime)))
        .le(norm(V_star - T(V_pi())), by=[_improves_states, dominates(pi=pi_prime)])
        .eq(norm(T(V_star) - T(V_pi())), by=FIXED[STATES])
        .le(gamma * norm(V_star - V_pi()), by=CONTRACTION[STATES])
    ],
    use=when(_best_for_states, V_star, cost=0),
)

_slip = 2 * gamma * epsilon
_new_gap, _old_gap = norm(Q_star - Q_pi(pi_prime)), norm(Q_star - Q_pi())
_estimated = norm(Q - Q_pi()) <= epsilon


@topic.result(
    "approximate-policy-iteration",
    "Improvement from estimated values",
    _new_gap <= gamma * _old_gap + _slip / (1 - gamma),
    [_estimated, greedy(pi_prime, Q)],
    use=[
        when(each, greedy(pi_prime, Q), Q_star, cost=0)
        for each in (_estimated, norm(Q_pi() - Q) <= epsilon)
    ],
)
def approximate_improvement() -> Proof:
    """With estimated values a step can make the policy worse, but only by a bounded amount."""
    new, one = {"pi": pi_prime}, ones(SA)
    backup, worst = T_pi(Q_pi(), pi_prime), _slip / (1 - gamma)
    yield (
        nearly_greedy := calc(backup)
        .ge(T_pi(Q, pi_prime) - gamma * epsilon * one, by=contraction_policy(Q_prime=Q_pi(), **new))
        .eq(T(Q) - gamma * epsilon * one, by=greedy_backup(**new))
        .ge(T(Q_pi()) - _slip * one, by=contraction(Q_prime=Q_pi()))
    )
    yield "and"
    yield (gain := calc(T(Q_pi())).ge(T_pi(Q_pi()), by=best_backup).eq(Q_pi(), by=bellman_equation))
    yield "Over all steps, then,"
    yield (
        decline := have(
            Q_pi() - Q_pi(pi_prime) <= worst,
            by=[nearly_greedy, gain, NEARLY_BELOW[POLICY](Q=Q_pi(), **new)],
        )
    )
    yield "One more backup gives"
    yield (
        lower := calc(Q_pi(pi_prime))
        .eq(T_pi(Q_pi(pi_prime), pi_prime), by=bellman_equation)
        .ge(backup - gamma * worst * one, by=[decline, keeps_constants])
        .ge(T(Q_pi()) - worst * one, by=nearly_greedy)
    )
    yield "and so"
    yield (
        calc(_new_gap)
        .le(norm(Q_star - T(Q_pi())) + worst, by=[lower, dominates(**new)])
        .eq(norm(T(Q_star) - T(Q_pi())) + worst, by=fixed_point)
        .le(gamma * _old_gap + worst, by=contraction)
    )
