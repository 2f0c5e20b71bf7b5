"""Values as means over trajectories, and rewards that change no decision."""

from ..symbols import (
    SA,
    A_pi,
    P,
    P_pi,
    Pi,
    Q_pi,
    Q_star,
    R_max,
    S,
    T,
    V,
    V_pi,
    Var,
    a,
    distribution,
    eq,
    gamma,
    greedy,
    iff,
    max_a,
    n,
    ones,
    pi,
    pi_prime,
    r,
    s,
    s_prime,
    series,
    stochastic,
    sum_over,
    sum_range,
    t,
)
from ..tactics import Proof, calc, have, induct, when
from ..terms import Term, lam, mdp, ops
from ..theories.trajectories import (
    MEAN_AFTER,
    MEAN_RETURN,
    OCCUPANCY,
    STATE_OCCUPANCY,
    first_step,
    spread,
)
from .averaging import keeps_constants, keeps_order
from .occupancy import mu, state_difference
from .optimality import fixed_point, fixed_point_unique, value_bound_states
from .policy_evaluation import bellman_equation, resolvent
from .support.bellman import expected_paths
from .support.bellman.action_maxima import ignores_action
from .support.bellman.discounted_sums import scalar_series
from .support.bellman.expected_paths import spread_is_ignored, telescopes
from .support.linear_algebra.matrices import power_commutes
from .support.sequences.range_sums import sum_last
from .support.variables import j
from .topic import ProverTopic

topic = ProverTopic("Expected returns", after=expected_paths.topic)
_x, _f, _phi = Var("x", SA), Var("f", r.sort), Var("Phi", V.sort)
_here = ops.PAIR(s, a)


def _after(time: Term, values: Term, start: Term) -> Term:
    return MEAN_AFTER(P, pi, time, values, first_step(start, pi))


def _return(values: Term, start: Term, policy: Term = pi) -> Term:
    return MEAN_RETURN(P, policy, gamma, values, first_step(start, policy))


def _of_state(values: Term) -> Term:
    return lam(_x, values(ops.FIRST(_x)))


def _summed(values: Term, start: Term) -> Proof:
    """That the discounted sum of the means is the mean of the discounted sum."""
    terms, law = lam(t, gamma**t * _after(t, values, start)), first_step(start, pi)
    total = law @ (resolvent @ values)
    chain = {"M": P_pi(), "c": gamma, "w": law, "v": values, "y": 0, "z": 1, "l": 0, "m": 0}
    yield have(eq(ops.SERIES(0, terms), total), by=scalar_series(f=terms, x=total, **chain))


@topic.result(
    "expected-return",
    "The value is the expected return",
    eq(V_pi()(s), series(t, 0, gamma**t * _after(t, r, s))),
    positive=True,
)
def expected_return() -> Proof:
    r"""The mean reward after $t$ steps is given by $(P^\pi)^t$, and the Neumann series adds these
    up to the solution of the Bellman equation."""
    yield from _summed(r, s)


@topic.result(
    "expected-return.actions",
    "The action value is the expected return",
    eq(Q_pi()(_here), series(t, 0, gamma**t * _after(t, r, _here))),
    positive=True,
)
def expected_action_return() -> Proof:
    """The same holds when the first action is given."""
    yield from _summed(r, _here)


def _looking_ahead(steps: Term) -> Term:
    paid = sum_range(t, 0, steps - 1, gamma**t * _after(t, r, s))
    return paid + gamma**steps * _after(steps, _of_state(V_pi()), s)


@topic.result("n-step-equation", "The $n$-step Bellman equation", eq(V_pi()(s), _looking_ahead(n)))
def n_step() -> Proof:
    """Follow the policy for $n$ steps, and value the state that is reached."""
    k = Var("k", n.sort)

    def ahead(steps: Term, values: Term) -> Term:
        return (Pi() @ (P_pi() ** steps @ values))(s)

    rewards = lam(t, gamma**t * ahead(t, r))
    unrolled = eq(V_pi()(s), ops.SUM_RANGE(0, k - 1, rewards) + gamma**k * ahead(k, Q_pi()))
    one_more = (
        calc(ahead(k, Q_pi()))
        .eq(ahead(k, r) + gamma * ahead(k, P_pi() @ Q_pi()), by=bellman_equation)
        .eq(ahead(k, r) + gamma * ahead(k + 1, Q_pi()), by=power_commutes)
    )
    yield (always := induct(k, unrolled, one_more, by=[one_more, sum_last(f=rewards, m=0, j=k)]))
    yield "The last action is drawn from the policy, so"
    yield have(
        eq(ahead(n, spread @ V_pi()), ahead(n, Q_pi())),
        by=expected_paths.action_follows(j=n, f=Q_pi()),
    )
    yield have(unrolled.subs(k, n), by=always)


_head = sum_range(t, 0, j, gamma**t * (Pi() @ (P_pi() ** t @ r))(s))
_cut_off = (V_pi()(s) >= _head) & (V_pi()(s) - _head <= gamma ** (j + 1) * R_max / (1 - gamma))


@topic.supporting(
    "truncated-return",
    "the later rewards are discounted",
    _cut_off,
    [j >= 0],
    use=when(_head, V_pi(), cost=0),
)
def _truncated() -> Proof:
    steps, top = Pi() @ P_pi() ** (j + 1) @ spread, R_max / (1 - gamma)
    later = (steps @ V_pi())(s)
    yield (split := have(eq(V_pi()(s), _head + gamma ** (j + 1) * later), by=n_step(n=j + 1)))
    yield (rows := have(stochastic(steps)))
    averaged = (steps @ V_pi() >= 0) & (steps @ V_pi() <= top)
    order = [
        keeps_order(M=steps, v=0 * V_pi(), w=V_pi()),
        keeps_order(M=steps, v=V_pi(), w=top * ones(S)),
    ]
    yield (sized := have(averaged, by=[rows, value_bound_states, *order, keeps_constants(M=steps)]))
    yield (entry := have((later >= 0) & (later <= top), by=sized))
    yield (sign := have(gamma ** (j + 1) >= 0))
    yield have(_cut_off, by=[split, entry, sign])


@topic.result(
    "occupancy-identity",
    "A discounted sum is a mean under the occupancy",
    eq(_return(_f, mu), (OCCUPANCY(P, gamma, pi, mu) @ _f) / (1 - gamma)),
    [distribution(mu)],
)
def occupancy_identity() -> Proof:
    """A sum over time becomes a sum over states and actions."""
    yield (
        calc(_return(_f, mu))
        .eq(mu @ (Pi() @ (resolvent @ _f)), by="the Neumann series")
        .eq((OCCUPANCY(P, gamma, pi, mu) @ _f) / (1 - gamma), by=r"definition of $d^\pi_\mu$")
    )


_visit = lam(_x, ops.DELTA(ops.FIRST(_x), s))


@topic.result(
    "occupancy-identity.states",
    "The occupancy counts discounted visits",
    eq(
        STATE_OCCUPANCY(P, gamma, pi, mu)(s),
        (1 - gamma) * series(t, 0, gamma**t * _after(t, _visit, mu)),
    ),
    [distribution(mu)],
    positive=True,
)
def occupancy_by_visits() -> Proof:
    r"""The factor $1 - \gamma$ makes it a distribution."""
    yield from _summed(_visit, mu)


def _td_error(values: Term) -> Term:
    following = sum_over(s_prime, P(_x, s_prime) * values(s_prime))
    return lam(_x, r(_x) + gamma * following - values(ops.FIRST(_x)))


@topic.result(
    "telescoping-errors",
    "TD errors add up to the error",
    eq(V_pi()(s) - V(s), _return(_td_error(V), s)),
)
def td_errors() -> Proof:
    """Each value of $V$ but the first is added once and taken away once."""
    yield (
        calc(_return(_td_error(V), s))
        .eq((V_pi() + Pi() @ (resolvent @ (gamma * (P @ V) - spread @ V)))(s))
        .eq((V_pi() - Pi() @ (spread @ V))(s), by=telescopes)
        .eq(V_pi()(s) - V(s), by=spread_is_ignored)
    )


@topic.result(
    "performance-difference.trajectories",
    "Performance difference along a trajectory",
    eq(V_pi(pi_prime)(s) - V_pi()(s), _return(A_pi(), s, pi_prime)),
)
def difference_along() -> Proof:
    r"""The trajectory is that of $\pi'$, and the advantage that of $\pi$."""
    yield (
        calc(V_pi(pi_prime)(s) - V_pi()(s))
        .eq(state_difference.claim.args[1](s), by=state_difference)
        .eq(_return(A_pi(), s, pi_prime), by="the Neumann series")
    )


_shaped = Var("r_prime", r.sort)
_shaping = eq(_shaped, r + gamma * (P @ _phi) - _of_state(_phi))
_shifted = Q_star - _of_state(_phi)
_shaped_best = mdp.Q_STAR(P, _shaped, gamma)


@topic.result(
    "reward-shaping",
    "Shaping by a potential",
    eq(mdp.Q_VALUE(P, _shaped, gamma, pi), Q_pi() - _of_state(_phi)),
    [_shaping],
)
def shaping() -> Proof:
    r"""Paying for each gain in a potential $\Phi$ moves the values of all actions in a state alike.
    The new reward may be negative."""
    yield (
        calc(mdp.Q_VALUE(P, _shaped, gamma, pi))
        .eq(Q_pi() + resolvent @ (gamma * (P @ _phi) - spread @ _phi))
        .eq(Q_pi() - spread @ _phi, by=telescopes(V=_phi))
    )


_same_best = eq(max_a(_shifted), max_a(Q_star) - _phi)


@topic.result(
    "reward-shaping.optimal", "Shaped optimal values", eq(_shaped_best, _shifted), [_shaping]
)
def shaped_optimum() -> Proof:
    """The shifted values solve the new optimality equation, which has one solution."""
    backup = mdp.BELLMAN(P, _shaped, gamma)(_shifted)
    yield (best := have(_same_best, by="the potential ignores the action"))
    yield "and so"
    yield (
        fixed := calc(backup).eq(T(Q_star) - _of_state(_phi), by=best).eq(_shifted, by=fixed_point)
    )
    yield have(eq(_shaped_best, _shifted), by=[fixed, fixed_point_unique(r=_shaped, Q=_shifted)])


@topic.result(
    "reward-shaping.same-policies",
    "Shaping keeps the optimal policies",
    iff(greedy(pi, _shaped_best), greedy(pi, Q_star)),
    [_shaping],
)
def shaped_policies() -> Proof:
    """So an agent may learn from the shaped reward."""
    yield (
        same := calc(max_a(_shaped_best) - Pi() @ _shaped_best)
        .eq(max_a(_shifted) - Pi() @ _shifted, by=shaped_optimum)
        .eq(max_a(Q_star) - Pi() @ Q_star, by=ignores_action(V=_phi))
    )
    yield have(iff(greedy(pi, _shaped_best), greedy(pi, Q_star)), by=same)
