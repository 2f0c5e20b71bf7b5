"""How far values are from the optimal ones, and what acting greedily on them costs."""

from ..symbols import (
    P,
    Pi,
    Q,
    Q_pi,
    Q_star,
    R_max,
    T,
    T_pi,
    V,
    V_pi,
    V_star,
    Var,
    epsilon,
    eq,
    gamma,
    greedy,
    max_a,
    norm,
    pi,
    r,
)
from ..tactics import Calc, Proof, Trigger, calc, have, when
from ..terms import Term, mdp, ops
from .averaging import keeps_constants, max_nonexpansive, nonexpansive
from .bellman_monotonicity import CONTRACTION, FIXED, best_backup, greedy_backup
from .norms import triangle
from .optimality import contraction, dominates, fixed_point, greedy_optimal
from .policy_evaluation import bellman_equation, resolvent, resolvent_monotone, system
from .support.bellman.action_maxima import max_within_norm
from .support.bellman.operators import OPERATORS, OPTIMAL, POLICY, Operator
from .support.linear_algebra.matrices import inverse_cancels
from .topic import ProverTopic, Result

topic = ProverTopic("Residuals and greedy policies")
rho = Var("rho")
_residual = eq(rho, norm(T(Q) - Q))


backup_size = topic.fact(
    "backup-size",
    "one reward, and the discounted values",
    norm(T(Q)) <= R_max + gamma * norm(Q),
    by=[max_within_norm, keeps_constants],
    use=when(norm(T(Q)), cost=0),
)


_lookahead = r + gamma * (P @ V)
topic.fact(
    "state-backup-size",
    backup_size.title,
    norm(T(V)) <= R_max + gamma * norm(V),
    by=[max_within_norm(Q=_lookahead), keeps_constants],
    use=when(norm(T(V)), cost=0),
)


def _with_residual(operator: Operator) -> list[Trigger]:
    values = operator.values
    return [when(norm(operator(values) - values)), when(norm(values - operator(values)))]


def _through_a_backup(operator: Operator, residual: Term) -> Proof:
    values, fixed = operator.values, operator.fixed_point
    yield (
        calc(norm(values - fixed))
        .le(residual + norm(operator(values) - fixed), by=triangle)
        .eq(residual + norm(operator(values) - operator(fixed)), by=FIXED[operator])
        .le(residual + gamma * norm(values - fixed), by=CONTRACTION[operator])
    )
    yield r"Now collect terms and divide by $1-\gamma$."


@topic.result(
    "bellman-residual",
    "Bellman residual",
    norm(Q - Q_star) <= rho / (1 - gamma),
    [_residual],
    use=_with_residual(OPTIMAL),
)
def residual_bound() -> Proof:
    r"""The residual $\rho$ can be computed without knowing $Q^\star$, and yet it bounds the
    error."""
    yield from _through_a_backup(OPTIMAL, rho)


def _residual_bound(operator: Operator) -> Result:
    values, fixed = operator.values, operator.fixed_point
    residual = norm(operator(values) - values)
    return topic.fact(
        f"residual-{operator.name}",
        "the residual bounds the error",
        norm(values - fixed) <= residual / (1 - gamma),
        steps=lambda: _through_a_backup(operator, residual),
        use=_with_residual(operator),
    )


RESIDUAL = {OPTIMAL: residual_bound} | {
    operator: _residual_bound(operator) for operator in OPERATORS[1:]
}


@topic.result(
    "bellman-residual.lower",
    "A large residual means a large error",
    norm(Q - Q_star) >= rho / (1 + gamma),
    [_residual],
)
def residual_lower_bound() -> Proof:
    """So the residual measures the error to within a factor of twice the horizon."""
    yield (
        calc(rho)
        .le(norm(T(Q) - Q_star) + norm(Q_star - Q), by=triangle)
        .eq(norm(T(Q) - T(Q_star)) + norm(Q - Q_star), by=fixed_point)
        .le((1 + gamma) * norm(Q - Q_star), by=contraction)
    )


loss = norm(V_star - V_pi())


@topic.result(
    "bellman-residual.policy",
    "Acting on values with a small residual",
    loss <= 2 * rho / (1 - gamma),
    [_residual, greedy(pi, Q)],
    use=when(greedy(pi, Q), T(Q), V_pi()),
)
def residual_loss() -> Proof:
    """The residual also certifies the greedy policy, with one factor of the horizon only."""
    yield (
        own := calc(norm(Q - Q_pi()))
        .le(norm(T_pi(Q) - Q) / (1 - gamma), by=RESIDUAL[POLICY])
        .eq(rho / (1 - gamma), by=greedy_backup)
    )
    yield "and therefore"
    yield (
        calc(loss)
        .le(norm(V_star - max_a(Q)) + norm(max_a(Q) - V_pi()), by=triangle)
        .eq(norm(V_star - max_a(Q)) + norm(Pi() @ (Q - Q_pi())), by=r"$\pi$ is greedy")
        .le(
            norm(Q_star - Q) + norm(Q - Q_pi()),
            by=[max_nonexpansive(Q=Q_star, Q_prime=Q), nonexpansive],
        )
        .le(2 * rho / (1 - gamma), by=[residual_bound, own])
    )


@topic.supporting(
    "action-loss",
    "the first reward is common to both policies",
    norm(Q_star - Q_pi()) <= gamma * loss,
    use=[when(), when(norm(Q_pi() - Q_star))],
)
def action_loss() -> Proof:
    yield (
        calc(norm(Q_star - Q_pi()))
        .eq(gamma * norm(P @ (V_star - V_pi())), by=[fixed_point, bellman_equation])
        .le(gamma * loss, by=nonexpansive)
    )


_near_and_greedy = [norm(Q - Q_star) <= epsilon, greedy(pi, Q)]


def _greedy_loss_steps(error: Term) -> Proof:
    slip = norm(V_star - Pi() @ Q_star)
    yield (
        one_step := calc(slip)
        .le(norm(V_star - max_a(Q)) + norm(max_a(Q) - Pi() @ Q_star), by=triangle)
        .eq(norm(V_star - max_a(Q)) + norm(Pi() @ (Q - Q_star)), by=r"$\pi$ is greedy")
        .le(2 * norm(Q - Q_star), by=[max_nonexpansive(Q=Q_star, Q_prime=Q), nonexpansive])
        .le(2 * error, by="hypothesis")
    )
    yield "is the loss in one step. Over all steps,"
    yield (
        calc(loss)
        .le(slip + norm(Pi() @ (Q_star - Q_pi())), by=triangle)
        .le(2 * error + norm(Q_star - Q_pi()), by=[one_step, nonexpansive])
        .le(2 * error + gamma * loss, by=action_loss)
    )
    yield r"Now collect terms and divide by $1-\gamma$."


def _is_estimate(pi: Term, Q: Term, P: Term, r: Term, gamma: Term) -> bool:
    return pi.op is not ops.CHOOSE and mdp.Q_STAR(P, r, gamma) != Q


@topic.result(
    "greedy-loss",
    "Loss of a greedy policy",
    loss <= 2 * epsilon / (1 - gamma),
    _near_and_greedy,
)
def greedy_loss() -> Proof:
    r"""The chosen action may be overrated by $\epsilon$ and the best one underrated by as much,
    and that can happen at every step."""
    yield from _greedy_loss_steps(epsilon)


@topic.result(
    "greedy-loss.actions",
    "Loss of a greedy policy, in action values",
    norm(Q_star - Q_pi()) <= 2 * gamma * epsilon / (1 - gamma),
    _near_and_greedy,
)
def greedy_loss_actions() -> Proof:
    r"""The first action is not the policy's choice, which gains a factor $\gamma$."""
    yield (
        calc(norm(Q_star - Q_pi()))
        .le(gamma * loss, by=action_loss)
        .le(2 * gamma * epsilon / (1 - gamma), by=greedy_loss)
    )


_lookahead_error = topic.fact(
    "lookahead-error",
    "a step of the model discounts the error",
    norm(_lookahead - Q_star) <= gamma * norm(V - V_star),
    steps=lambda: [
        calc(norm(_lookahead - Q_star))
        .eq(gamma * norm(P @ (V - V_star)), by=fixed_point)
        .le(gamma * norm(V - V_star), by=nonexpansive)
    ],
)
_any_greedy_loss = topic.fact(
    "greedy-loss-by-error",
    "loss of a greedy policy",
    loss <= 2 * norm(Q - Q_star) / (1 - gamma),
    [greedy(pi, Q)],
    steps=lambda: _greedy_loss_steps(norm(Q - Q_star)),
    use=when(greedy(pi, Q), Q_star, cost=0, propose=_is_estimate),
)
topic.corollary(
    "lookahead-loss-by-error",
    loss <= 2 * gamma * norm(V - V_star) / (1 - gamma),
    [greedy(pi, _lookahead)],
    by=[_any_greedy_loss(Q=_lookahead), _lookahead_error],
    use=when(greedy(pi, _lookahead), V_star, cost=0),
)


@topic.result(
    "greedy-loss.states",
    "Loss of a policy that looks one step ahead",
    loss <= 2 * gamma * epsilon / (1 - gamma),
    [norm(V - V_star) <= epsilon, greedy(pi, _lookahead)],
)
def lookahead_loss() -> Proof:
    """To act on state values takes a step of the true model, which discounts their error."""
    yield (
        near := calc(norm(_lookahead - Q_star))
        .eq(gamma * norm(P @ (V - V_star)), by=fixed_point)
        .le(gamma * epsilon, by=nonexpansive)
    )
    yield "and so"
    yield have(
        loss <= 2 * gamma * epsilon / (1 - gamma),
        by=[near, greedy_loss(Q=_lookahead, epsilon=gamma * epsilon)],
    )


_discounted_residual = resolvent @ (T(Q) - Q)
_policy_residual = resolvent @ (T_pi(Q) - Q)
_BY_ENTRY = "the error is the discounted sum of residuals"


def _policy_error() -> Calc:
    return (
        calc(Q_pi() - Q)
        .eq(resolvent @ (system @ (Q_pi() - Q)), by=inverse_cancels)
        .eq(_policy_residual, by=bellman_equation)
    )


def _error_from_above() -> Proof:
    yield (error := _policy_error())
    yield (
        smaller := have(
            _policy_residual <= _discounted_residual,
            by=[best_backup, resolvent_monotone(v=T(Q) - T_pi(Q))],
        )
    )
    yield have(Q_star - Q <= _discounted_residual, by=[error, smaller, greedy_optimal(pi_star=pi)])


def _error_from_below() -> Proof:
    yield (error := _policy_error())
    yield (
        calc(_discounted_residual)
        .eq(_policy_residual, by=greedy_backup)
        .eq(Q_pi() - Q, by=error)
        .le(Q_star - Q, by=dominates)
    )


topic.fact(
    "error-from-above",
    _BY_ENTRY,
    Q_star - Q <= _discounted_residual,
    [greedy(pi, Q_star)],
    steps=_error_from_above,
    use=when(greedy(pi, Q_star), resolvent, max_a(Q), cost=0, propose=_is_estimate),
)
topic.fact(
    "error-from-below",
    _BY_ENTRY,
    _discounted_residual <= Q_star - Q,
    [greedy(pi, Q)],
    steps=_error_from_below,
    use=when(greedy(pi, Q), resolvent, Q_star, cost=0, propose=_is_estimate),
)
