"""The Bellman operator and optimal values."""

from collections.abc import Callable, Sequence

from ..symbols import (
    P,
    P_pi,
    Pi,
    Q,
    Q_pi,
    Q_prime,
    Q_star,
    R_max,
    T,
    T_hat,
    T_pi,
    V,
    V_pi,
    V_prime,
    V_star,
    Var,
    eq,
    exists,
    gamma,
    greedy,
    max_a,
    maximum,
    norm,
    pi,
    pi_star,
    r,
    r_hat,
    stochastic,
)
from ..tactics import Proof, Trigger, calc, for_any, have, pick, suppose, when
from ..terms import Term, lam, mdp, ops
from ..terms.analysis import HAS_MAXIMUM
from ..terms.build import fill
from ..terms.standard import RANGES
from .averaging import (
    average_at_most_max,
    greedy_exists,
    keeps_constants,
    max_nonexpansive,
    nonexpansive,
)
from .policy_evaluation import (
    bellman_equation,
    bellman_unique,
    evaluation_operator,
    resolvent_monotone,
    system,
)
from .support.sequences.limit_laws import greatest_value
from .topic import ProverTopic

topic = ProverTopic("Optimal values")
V_max = R_max / (1 - gamma)
banach = topic.axiom("banach", "Banach's fixed-point theorem")


@topic.result(
    "bellman-contraction",
    "The Bellman operator contracts",
    norm(T(Q) - T(Q_prime)) <= gamma * norm(Q - Q_prime),
    use=when(T(Q), T(Q_prime), cost=0),
)
def contraction() -> Proof:
    r"""One backup brings any two vectors closer by the factor $\gamma$."""
    gap = max_a(Q) - max_a(Q_prime)
    yield (
        calc(norm(T(Q) - T(Q_prime)))
        .eq(gamma * norm(P @ gap), by="the reward cancels")
        .le(gamma * norm(gap), by=nonexpansive)
        .le(gamma * norm(Q - Q_prime), by=max_nonexpansive)
    )


@topic.result(
    "bellman-contraction.estimated",
    "The estimated operator contracts",
    norm(T_hat(Q) - T_hat(Q_prime)) <= gamma * norm(Q - Q_prime),
)
def contraction_estimated() -> Proof:
    yield have(
        norm(T_hat(Q) - T_hat(Q_prime)) <= gamma * norm(Q - Q_prime),
        by=[contraction, r"with $\hat P$ and $\hat r$"],
    )


@topic.result(
    "bellman-contraction.policy",
    "The operator of a policy contracts",
    norm(T_pi(Q) - T_pi(Q_prime)) <= gamma * norm(Q - Q_prime),
    use=when(T_pi(Q), T_pi(Q_prime), cost=0),
)
def contraction_policy() -> Proof:
    yield (
        calc(norm(T_pi(Q) - T_pi(Q_prime)))
        .eq(gamma * norm(P_pi() @ (Q - Q_prime)), by="the reward cancels")
        .le(gamma * norm(Q - Q_prime), by=nonexpansive)
    )


@topic.result(
    "bellman-contraction.states",
    "Contraction on state values",
    norm(T(V) - T(V_prime)) <= gamma * norm(V - V_prime),
    use=when(T(V), T(V_prime), cost=0),
)
def contraction_states() -> Proof:
    r"""On state values, $TV = \max_a (r + \gamma P V)$ and $T^\pi V = \Pi (r + \gamma P V)$."""
    backups = {"Q": r + gamma * (P @ V), "Q_prime": r + gamma * (P @ V_prime)}
    yield (
        calc(norm(T(V) - T(V_prime)))
        .le(gamma * norm(P @ (V - V_prime)), by=max_nonexpansive(**backups))
        .le(gamma * norm(V - V_prime), by=nonexpansive)
    )


@topic.result(
    "bellman-contraction.policy-states",
    "Contraction on state values, for a policy",
    norm(T_pi(V) - T_pi(V_prime)) <= gamma * norm(V - V_prime),
    use=when(T_pi(V), T_pi(V_prime), cost=0),
)
def contraction_policy_states() -> Proof:
    yield (
        calc(norm(T_pi(V) - T_pi(V_prime)))
        .eq(gamma * norm(Pi() @ P @ (V - V_prime)), by="the reward cancels")
        .le(gamma * norm(V - V_prime), by=nonexpansive)
    )


@topic.result(
    "bellman-optimality",
    "Bellman optimality equation",
    eq(T(Q_star), Q_star),
    use=when(Q_star, cost=0),
)
def fixed_point() -> Proof:
    r"""The operator $T$ has a fixed point, which we call $Q^\star$. It is the only one, and no
    policy has larger values."""
    shrinks = have(norm(T(Q) - T(Q_prime)) <= gamma * norm(Q - Q_prime), by=contraction)
    yield (always := for_any([Q, Q_prime], shrinks))
    yield have(exists(Q, eq(T(Q), Q)), by=[always, banach(F=mdp.BELLMAN(P, r, gamma), c=gamma)])
    yield r"By definition, $Q^\star$ is such a vector."


@topic.result(
    "bellman-optimality.unique", "The fixed point is unique", eq(Q, Q_star), [eq(T(Q), Q)]
)
def fixed_point_unique() -> Proof:
    yield (
        calc(norm(Q - Q_star))
        .eq(norm(T(Q) - T(Q_star)), by=fixed_point)
        .le(gamma * norm(Q - Q_star), by=contraction)
    )
    yield r"As $\gamma < 1$, the distance is 0."


@topic.result(
    "bellman-optimality.dominates",
    "No policy does better",
    (Q_pi() <= Q_star) & (V_pi() <= V_star),
    use=when(Q_pi(), Q_star, cost=0),
)
def dominates() -> Proof:
    regret = gamma * (P @ (V_star - Pi() @ Q_star))
    yield (
        residual := calc(system @ (Q_star - Q_pi()))
        .eq(system @ Q_star - r, by=bellman_equation)
        .eq(regret, by=fixed_point)
        .ge(0, by=average_at_most_max)
    )
    yield "Multiplying by the inverse,"
    yield (
        actions := have(
            Q_star - Q_pi() >= 0, by=[residual, resolvent_monotone(v=system @ (Q_star - Q_pi()))]
        )
    )
    yield "and averaging over actions,"
    yield calc(V_pi()).le(Pi() @ Q_star, by=actions).le(V_star, by=average_at_most_max)


@topic.result(
    "bellman-optimality.greedy",
    "A greedy policy is optimal",
    eq(Q_pi(pi_star), Q_star) & eq(V_pi(pi_star), V_star),
    use=[when(Q_pi(pi_star), Q_star, cost=0), when(greedy(pi_star, Q_star))],
)
def greedy_optimal() -> Proof:
    r"""Any policy that is greedy for $Q^\star$ will do for $\pi^\star$, however it breaks ties."""
    yield (
        solves := calc(Q_star)
        .eq(T(Q_star), by=fixed_point)
        .eq(r + gamma * (P_pi(pi_star) @ Q_star), by=r"$\pi^\star$ is greedy")
    )
    yield "and therefore"
    yield (
        same := have(eq(Q_pi(pi_star), Q_star), by=[solves, bellman_unique(Q=Q_star, pi=pi_star)])
    )
    yield "Averaging over actions,"
    yield (
        calc(V_pi(pi_star))
        .eq(Pi(pi_star) @ Q_star, by=same)
        .eq(V_star, by=r"$\pi^\star$ is greedy")
    )


def _best_policy(value: Callable[[Term], Term], optimum: Term) -> Proof:
    entry = Var("s" if optimum.sort == V.sort else "x", optimum.sort.domain)
    yield pick(pi_star, greedy(pi_star, Q_star), by=greedy_exists(Q=Q_star))
    below = (
        calc(value(pi)(entry))
        .le(optimum(entry), by=dominates)
        .eq(value(pi_star)(entry), by=greedy_optimal)
    )
    beaten = suppose([stochastic(pi)], below, fixing=[pi])
    best = greatest_value(D=lam(pi, stochastic(pi)), h=lam(pi, value(pi)(entry)), x=pi_star)
    top = maximum(pi, stochastic(pi), value(pi)(entry))
    attained = HAS_MAXIMUM(*top.args) & eq(top, optimum(entry))
    yield for_any([entry], beaten, "Hence", have(attained, by=[beaten, best, greedy_optimal]))


@topic.result(
    "bellman-optimality.maximum",
    "Optimal action values",
    eq(maximum(pi, stochastic(pi), Q_pi()), Q_star),
)
def best_action_values() -> Proof:
    """One policy is best in all entries, so the supremum over policies is a maximum."""
    yield from _best_policy(Q_pi, Q_star)


@topic.result(
    "bellman-optimality.maximum-states",
    "Optimal state values",
    eq(maximum(pi, stochastic(pi), V_pi()), V_star),
)
def best_state_values() -> Proof:
    yield from _best_policy(V_pi, V_star)


def _rewards_matter(goal: Term, given: Sequence[Term], **_: Term) -> bool:
    """Whether the size of the rewards is spoken of, or has been set to a number."""
    standard = {*RANGES[R_max], *RANGES[r], *RANGES[r_hat]}
    said = (statement for statement in (goal, *given) if statement not in standard)
    return (R_max > 0) not in given or any(R_max in statement.free for statement in said)


def _sized(value: Term) -> list[Trigger]:
    return [when(value, cost=0, propose=_rewards_matter), when(value, cost=2)]


def _between(value: Term) -> Term:
    return ops.LE(fill(0, value.sort), value) & (value <= V_max)


@topic.result("value-bound", "Values are bounded", _between(Q_pi()), use=_sized(Q_pi()))
def value_bound() -> Proof:
    r"""No policy collects more than $R_{\max}$ a step."""
    yield have(Q_pi() >= 0, by=resolvent_monotone(v=r))
    yield "and"
    yield (
        calc(norm(Q_pi()))
        .le(norm(r) / (1 - gamma), by=evaluation_operator(v=r))
        .le(V_max, by="the rewards are bounded")
    )


@topic.result(
    "value-bound.states", "State values are bounded", _between(V_pi()), use=_sized(V_pi())
)
def value_bound_states() -> Proof:
    yield r"Each entry of $V^\pi = \Pi Q^\pi$ is an average of entries of $Q^\pi$."
    yield have(_between(V_pi()), by=[value_bound(pi=pi), keeps_constants])


@topic.result(
    "value-bound.optimal",
    "Optimal values are bounded",
    _between(Q_star) & _between(V_star),
    use=_sized(Q_star),
)
def value_bound_optimal() -> Proof:
    yield pick(pi_star, greedy(pi_star, Q_star), by=greedy_exists(Q=Q_star))
    yield have(_between(Q_star), by=[greedy_optimal, value_bound])
    yield "and"
    yield have(_between(V_star), by=[greedy_optimal, value_bound_states])
