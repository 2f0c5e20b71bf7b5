"""Where a policy spends its time, and how two policies differ."""

from ..symbols import (
    SA,
    A_pi,
    I,
    P,
    P_pi,
    Pi,
    Q,
    Q_pi,
    S,
    T_pi,
    V,
    V_pi,
    Var,
    a,
    distribution,
    eq,
    gamma,
    identity,
    ones,
    pi,
    pi_prime,
    r,
    s,
    s_prime,
    sum_over,
)
from ..tactics import Proof, calc, for_any, have, when
from ..terms import Term, as_term, lam, ops
from .averaging import keeps_constants
from .policy_evaluation import (
    bellman_equation,
    resolvent,
    resolvent_monotone,
    resolvent_row_sums,
    system,
    v,
)
from .support.bellman.action_maxima import ignores_action
from .support.bellman.advantages import mean_advantage
from .support.bellman.inverses import (
    discounted_monotone,
    discounted_row_sums,
    push_through,
    state_system,
)
from .support.linear_algebra.matrices import inverse_cancels
from .topic import ProverTopic

topic = ProverTopic("Occupancy and the difference between policies")
mu, d, _x = Var("mu", V.sort), Var("d", Q.sort), Var("x", SA)


def _resolvent(policy: Term) -> Term:
    return (I - gamma * P_pi(policy)) ** -1


def _occupancy(policy: Term) -> list[Term]:
    return [distribution(mu), eq(d, (1 - gamma) * (mu @ (Pi(policy) @ _resolvent(policy))))]


def _discounted(values: Term) -> Term:
    return mu @ (Pi() @ (resolvent @ values))


_never_negative = topic.fact(
    "return-nonnegative",
    "non-negative rewards have non-negative values",
    _discounted(v) >= 0,
    [mu >= 0, v >= 0],
    by=have(resolvent @ v >= 0, by=resolvent_monotone),
)


@topic.result(
    "occupancy-measure", "The occupancy is a distribution", distribution(d), _occupancy(pi)
)
def occupancy() -> Proof:
    r"""Start from $\mu$ and follow $\pi$. By the Neumann series, $d(s,a)$ is the discounted share
    of the time that is spent taking $a$ in $s$."""
    unit = I(_x)
    yield for_any(
        [_x], calc(d(_x)).eq((1 - gamma) * _discounted(unit)).ge(0, by=_never_negative(v=unit))
    )
    yield "and"
    yield (
        calc(sum_over(_x, d(_x)))
        .eq((1 - gamma) * _discounted(ones(SA)))
        .eq(mu @ (Pi() @ ones(SA)), by=resolvent_row_sums)
        .eq(1, by=keeps_constants)
    )


_arriving = (as_term(1) - gamma) * mu(s) + gamma * (d @ P)(s)
_visits = sum_over(a, d(s, a))


@topic.result(
    "occupancy-measure.flow",
    "The flow equation",
    eq(_visits, _arriving) & (_arriving >= (1 - gamma) * mu(s)),
    _occupancy(pi),
)
def flow() -> Proof:
    """A state is visited either at the start or one step after some other visit."""
    here = lam(_x, ops.DELTA(ops.FIRST(_x), s))
    unit = identity(S)(s)
    yield (
        averaged := for_any(
            [s_prime], have(eq((Pi() @ here)(s_prime), unit(s_prime)), by=ignores_action(V=unit))
        )
    )
    yield (
        calc(_visits)
        .eq((1 - gamma) * _discounted(here))
        .eq(
            (1 - gamma) * (mu @ (Pi() @ here) + gamma * _discounted(P @ (Pi() @ here))),
            by=inverse_cancels,
        )
        .eq((1 - gamma) * (mu @ unit + gamma * _discounted(P @ unit)), by=averaged)
        .eq(_arriving)
    )
    yield "Moreover"
    yield (column := for_any([_x], calc((P @ unit)(_x)).eq(P(_x, s)).ge(0)))
    yield "and so"
    yield (
        calc((d @ P)(s))
        .eq((1 - gamma) * _discounted(P @ unit))
        .ge(0, by=[column, _never_negative(v=P @ unit)])
    )


@topic.result(
    "occupancy-measure.value",
    "Value as an average reward",
    eq(mu @ V_pi(), (d @ r) / (1 - gamma)),
    _occupancy(pi),
)
def occupancy_value() -> Proof:
    """The return is the horizon times the mean reward under the occupancy, and so is linear in
    it."""
    yield (
        calc(mu @ V_pi())
        .eq(_discounted(r), by=r"definition of $V^\pi$")
        .eq((d @ r) / (1 - gamma), by="definition of $d$")
    )


_misjudged = mu @ V_pi() - mu @ (Pi() @ Q)


@topic.result(
    "occupancy-measure.residual",
    "Error as an average residual",
    eq(_misjudged, (d @ (T_pi(Q) - Q)) / (1 - gamma)),
    _occupancy(pi),
)
def occupancy_residual() -> Proof:
    """To estimate a return, the residual need be small only where the policy goes."""
    yield (residual := calc(T_pi(Q) - Q).eq(system @ (Q_pi() - Q), by=bellman_equation))
    yield "and so"
    yield (
        calc(_misjudged)
        .eq(_discounted(system @ (Q_pi() - Q)), by=inverse_cancels)
        .eq(_discounted(T_pi(Q) - Q), by=residual)
        .eq((d @ (T_pi(Q) - Q)) / (1 - gamma), by="definition of $d$")
    )


_new_resolvent, _gain = _resolvent(pi_prime), Q_pi(pi_prime) - Q_pi()
_later_advantages = gamma * (_new_resolvent @ (P_pi(pi_prime) @ A_pi()))


@topic.result(
    "performance-difference.actions",
    "Difference of action values",
    eq(_gain, _later_advantages),
    use=when(A_pi(), Q_pi(pi_prime)),
)
def action_difference() -> Proof:
    r"""Switching to $\pi'$ gains the advantage $A^\pi(s,a) = Q^\pi(s,a) - V^\pi(s)$ of each later
    action."""
    yield (
        calc((I - gamma * P_pi(pi_prime)) @ _gain)
        .eq(
            gamma * (P @ (Pi(pi_prime) @ Q_pi() - V_pi())),
            by=[bellman_equation, bellman_equation(pi=pi_prime)],
        )
        .eq(gamma * (P_pi(pi_prime) @ A_pi()), by=mean_advantage)
    )
    yield r"Now multiply by $(I - \gamma P^{\pi'})^{-1}$."


_all_advantages = Pi(pi_prime) @ (_new_resolvent @ A_pi())


@topic.result(
    "performance-difference.states",
    "Difference of state values",
    eq(V_pi(pi_prime) - V_pi(), _all_advantages),
    use=when(A_pi(), V_pi(pi_prime)),
)
def state_difference() -> Proof:
    """From a state, the advantage of the first action counts too."""
    yield (
        calc(V_pi(pi_prime) - V_pi())
        .eq(Pi(pi_prime) @ (A_pi() + _gain), by=mean_advantage)
        .eq(Pi(pi_prime) @ (A_pi() + _later_advantages), by=action_difference)
        .eq(_all_advantages, by=inverse_cancels)
    )


_better_by = mu @ V_pi(pi_prime) - mu @ V_pi()


@topic.result(
    "performance-difference",
    "Performance difference lemma",
    eq(_better_by, (d @ A_pi()) / (1 - gamma)),
    _occupancy(pi_prime),
)
def performance_difference() -> Proof:
    r"""The occupancy is that of the new policy $\pi'$, and the advantage that of the old one."""
    yield (
        calc(_better_by)
        .eq(mu @ _all_advantages, by=state_difference)
        .eq((d @ A_pi()) / (1 - gamma), by="definition of $d$")
    )


topic.corollary(
    "performance-difference-on-states",
    eq(V_pi(pi_prime) - V_pi(), state_system(pi_prime) ** -1 @ (Pi(pi_prime) @ A_pi())),
    by=[state_difference, push_through(pi=pi_prime)],
    use=when(state_system(pi_prime) ** -1, A_pi(), cost=0),
)

_reached = mu @ state_system(pi) ** -1
_shares = (as_term(1) - gamma) * _reached


@topic.supporting(
    "start-is-visited",
    "the first term of the Neumann series",
    _reached >= mu,
    [mu >= 0],
    use=when(cost=0),
)
def _start_counts() -> Proof:
    unit = identity(S)(s)
    later = Pi() @ (P @ (state_system(pi) ** -1 @ unit))
    values = have(
        state_system(pi) ** -1 @ unit >= 0, by=discounted_monotone(M=Pi() @ P, c=gamma, v=unit)
    )
    entry = (
        calc(_reached(s))
        .eq(mu @ (state_system(pi) ** -1 @ unit))
        .eq(mu(s) + gamma * (mu @ later), by=inverse_cancels)
        .ge(mu(s), by=values)
    )
    yield for_any([s], values, entry)


topic.fact(
    "state-occupancy",
    occupancy.title,
    distribution(_shares),
    [distribution(mu)],
    steps=lambda: [
        have(_shares >= 0, by=_start_counts),
        calc(sum_over(s, _shares(s)))
        .eq((1 - gamma) * (mu @ (state_system(pi) ** -1 @ ones(S))))
        .eq(1, by=discounted_row_sums(M=Pi() @ P, c=gamma)),
    ],
    use=when(_reached, cost=0),
    backward=True,
)
