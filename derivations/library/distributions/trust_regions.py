"""How far a surrogate that keeps the old policy's occupancy can mislead."""

from ...symbols import (
    A_pi,
    P,
    Pi,
    Q,
    V,
    V_pi,
    Var,
    a,
    distribution,
    eq,
    forall,
    gamma,
    norm,
    pi,
    pi_prime,
    s,
)
from ...tactics import Proof, calc, for_any, have
from ...terms import lam
from ...theories.information import TOTAL_VARIATION
from ..averaging import nonexpansive
from ..norms import holder
from ..policy_evaluation import bellman_equation
from ..support.bellman import inverses
from ..support.bellman.advantages import mean_advantage
from ..support.bellman.inverses import state_system
from ..support.linear_algebra.matrices import inverse_cancels
from ..support.linear_algebra.norm_comparisons import distribution_l1
from ..topic import Topic
from . import divergences

topic = Topic("Trust regions", after=[divergences.topic, inverses.topic])
mu, d, tau = Var("mu", V.sort), Var("d", V.sort), Var("tau")
_near = forall(s, TOTAL_VARIATION(pi_prime(s), pi(s)) <= tau)
_change = Pi(pi_prime) - Pi()


@topic.supporting(
    "near-policies",
    "Hölder's inequality, state by state",
    norm(_change @ Q) <= 2 * tau * norm(Q),
    [_near],
)
def _averages_move_little() -> Proof:
    row = lam(a, Q(s, a))
    small = have(norm(row) <= norm(Q))
    each = have(
        abs((_change @ Q)(s)) <= 2 * tau * norm(Q), by=[small, holder(u=pi_prime(s) - pi(s), v=row)]
    )
    yield for_any([s], small, each)


_gain, _advantage = V_pi(pi_prime) - V_pi(), Pi(pi_prime) @ A_pi()
_surrogate = state_system(pi) ** -1 @ _advantage
_miss = _gain - _surrogate
_error = mu @ V_pi(pi_prime) - mu @ V_pi() - d @ _advantage / (1 - gamma)
_start = [distribution(mu), eq(d, (1 - gamma) * (mu @ state_system(pi) ** -1))]


@topic.result(
    "trust-region-bound",
    "Trust-region bound",
    abs(_error) <= 4 * gamma * tau**2 * norm(A_pi()) / (1 - gamma) ** 2,
    [*_start, _near],
)
def trust_region() -> Proof:
    r"""The gain of $\pi'$ is its mean advantage under its own occupancy. Taking the occupancy $d$
    of $\pi$ instead, for which there are samples, errs only to second order in the distance
    $\tau$ between the policies."""
    yield (
        small := calc(norm(_advantage))
        .eq(norm(_change @ A_pi()), by=mean_advantage(pi_prime=pi))
        .le(2 * tau * norm(A_pi()), by=_averages_move_little(Q=A_pi()))
    )
    yield "The gain satisfies"
    onward = Pi(pi_prime) @ (P @ _gain)
    yield (
        recursion := have(
            eq(_gain, _advantage + gamma * onward),
            by=[mean_advantage, bellman_equation, bellman_equation(pi=pi_prime)],
        )
    )
    yield "so that"
    yield (size := have(norm(_gain) <= norm(_advantage) / (1 - gamma), by=recursion))
    yield r"The surrogate satisfies the same equation with $\Pi$ for $\Pi'$, and so"
    yield (
        own := have(
            eq(_surrogate, _advantage + gamma * (Pi() @ (P @ _surrogate))), by=inverse_cancels
        )
    )
    drift = _change @ (P @ _gain)
    yield (
        misses := have(eq(_miss, gamma * drift + gamma * (Pi() @ (P @ _miss))), by=[recursion, own])
    )
    yield (
        moved := calc(norm(drift))
        .le(2 * tau * norm(P @ _gain), by=_averages_move_little(Q=P @ _gain))
        .le(2 * tau * norm(_gain), by=nonexpansive(M=P, v=_gain))
    )
    yield "Hence"
    yield (
        calc(abs(_error))
        .eq(abs(mu @ _miss), by="definition of $d$")
        .le(norm(_miss), by=[holder(u=mu, v=_miss), distribution_l1(u=mu)])
        .le(gamma * norm(drift) / (1 - gamma), by=misses)
        .le(2 * gamma * tau * norm(_gain) / (1 - gamma), by=moved)
        .le(2 * gamma * tau * norm(_advantage) / (1 - gamma) ** 2, by=size)
        .le(4 * gamma * tau**2 * norm(A_pi()) / (1 - gamma) ** 2, by=small)
    )
