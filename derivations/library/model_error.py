"""Evaluating and planning in an estimated model."""

from ..symbols import (
    SA,
    I,
    P,
    P_hat,
    P_hat_pi,
    P_pi,
    Q_hat_pi,
    Q_hat_star,
    Q_pi,
    Q_star,
    R_max,
    V_hat_pi,
    V_pi,
    V_star,
    epsilon,
    eq,
    for_every,
    gamma,
    greedy,
    norm,
    ones,
    pi,
    pi_hat_star,
    pi_star,
    r,
    span,
)
from ..tactics import Calc, Proof, Trigger, calc, have, pick, when
from ..terms import Term
from ..terms.mdp import S
from .averaging import (
    epsilon_P,
    greedy_exists,
    holder_rows,
    holder_span,
    keeps_constants,
    nonexpansive,
    row_error,
)
from .norms import triangle
from .optimality import dominates, fixed_point, greedy_optimal, value_bound_states
from .policy_evaluation import bellman_equation, evaluation_operator, resolvent
from .topic import ProverTopic, Result

topic = ProverTopic("Planning in an estimated model")
_hat_system = I - gamma * P_hat_pi()
_gap = Q_pi() - Q_hat_pi()
_one_step = (P - P_hat) @ V_pi()
_propagated = _hat_system**-1 @ (P - P_hat) @ V_pi()


@topic.result(
    "simulation-lemma",
    "Simulation lemma",
    eq(_gap, gamma * _propagated),
    use=when(Q_pi(), Q_hat_pi()),
)
def simulation() -> Proof:
    """The error in the values is the error of one step, carried forward in the estimated model."""
    yield (
        calc(_hat_system @ _gap)
        .eq(_hat_system @ Q_pi() - r, by=bellman_equation(P=P_hat))
        .eq(gamma * ((P_pi() - P_hat_pi()) @ Q_pi()), by=bellman_equation)
        .eq(gamma * _one_step, by=r"$\Pi Q^\pi = V^\pi$")
    )
    yield r"Now multiply by $(I - \gamma \hat P^\pi)^{-1}$."


_exchanged = eq(_gap, gamma * (resolvent @ (P - P_hat) @ V_hat_pi()))


@topic.result(
    "simulation-lemma.exchanged", "Simulation lemma, with the models exchanged", _exchanged
)
def simulation_exchanged() -> Proof:
    """In either form, exactly one of the inverse and the value has a hat."""
    yield have(_exchanged, by=[simulation(P=P_hat, P_hat=P), r"with $P$ and $\hat P$ exchanged"])


def _through_one_step() -> Calc:
    return (
        calc(norm(_gap))
        .eq(gamma * norm(_propagated), by=simulation)
        .le(gamma / (1 - gamma) * norm(_one_step), by=evaluation_operator(P=P_hat, v=_one_step))
    )


_lecture_bound = gamma * epsilon_P * R_max / (1 - gamma) ** 2
_half_of_it = gamma * epsilon_P * R_max / (2 * (1 - gamma) ** 2)


@topic.result(
    "model-error.a",
    "Model error",
    norm(_gap) <= _lecture_bound,
    [row_error],
    use=when(Q_pi(), Q_hat_pi()),
)
def model_error() -> Proof:
    """One factor of the horizon is the size of the values. The other is the number of steps in
    which a wrong transition can matter."""
    yield (
        _through_one_step()
        .le(gamma / (1 - gamma) * epsilon_P * norm(V_pi()), by=holder_rows)
        .le(_lecture_bound, by=value_bound_states)
    )


@topic.result(
    "model-error.b",
    "Model error, halved",
    norm(_gap) <= _half_of_it,
    [row_error],
    use=when(Q_pi(), Q_hat_pi()),
)
def model_error_halved() -> Proof:
    """Values are non-negative, so their span is at most their bound. No constant does better."""
    yield (
        _through_one_step()
        .le(gamma / (1 - gamma) * (epsilon_P * span(V_pi()) / 2), by=holder_span)
        .le(_half_of_it, by=value_bound_states)
    )


def _accurate(policy: Term) -> Term:
    return norm(Q_pi(policy) - Q_hat_pi(policy)) <= epsilon


_at_both_optima = [_accurate(pi_star), _accurate(pi_hat_star)]
_hatted = {"P": P_hat, "pi_star": pi_hat_star}


@topic.result(
    "optimal-q-error",
    "Error in the optimal values",
    norm(Q_star - Q_hat_star) <= epsilon,
    _at_both_optima,
)
def optimal_q_error() -> Proof:
    """The estimated model need be accurate for two policies only: the best one in each model."""
    yield (
        calc(Q_star - Q_hat_star)
        .le(Q_pi(pi_star) - Q_hat_pi(pi_star), by=[greedy_optimal, dominates(P=P_hat, pi=pi_star)])
        .le(epsilon * ones(SA), by="hypothesis")
    )
    yield "and, with the models exchanged,"
    yield (
        calc(Q_hat_star - Q_star)
        .le(
            Q_hat_pi(pi_hat_star) - Q_pi(pi_hat_star),
            by=[greedy_optimal(**_hatted), dominates(pi=pi_hat_star)],
        )
        .le(epsilon * ones(SA), by="hypothesis")
    )


_loss, _state_loss = norm(Q_star - Q_pi(pi_hat_star)), norm(V_star - V_pi(pi_hat_star))


@topic.result(
    "greedy-suboptimality.a",
    "Loss from planning in the estimated model",
    _loss <= 2 * epsilon,
    _at_both_optima,
)
def planning_loss() -> Proof:
    """The error is paid twice: the best policy may be underrated, and the chosen one overrated."""
    rated = norm(Q_hat_pi(pi_hat_star) - Q_pi(pi_hat_star))
    yield (
        calc(_loss)
        .le(norm(Q_star - Q_hat_star) + norm(Q_hat_star - Q_pi(pi_hat_star)), by=triangle)
        .eq(norm(Q_star - Q_hat_star) + rated, by=greedy_optimal(**_hatted))
        .le(epsilon + rated, by=optimal_q_error)
        .le(2 * epsilon, by="hypothesis")
    )


@topic.result(
    "greedy-suboptimality.b", "Loss in state values", _state_loss <= 2 * epsilon, _at_both_optima
)
def planning_loss_states() -> Proof:
    """This is the loss in return from any start, which a bound on action values does not give."""
    slack = epsilon * ones(S)
    yield (
        calc(V_star)
        .eq(V_pi(pi_star), by=greedy_optimal)
        .le(V_hat_pi(pi_star) + slack, by=["hypothesis", keeps_constants])
        .le(
            V_hat_pi(pi_hat_star) + slack,
            by=[dominates(P=P_hat, pi=pi_star), greedy_optimal(**_hatted)],
        )
        .le(V_pi(pi_hat_star) + 2 * epsilon * ones(S), by=["hypothesis", keeps_constants])
    )
    yield "while"
    yield have(V_pi(pi_hat_star) <= V_star, by=dominates(pi=pi_hat_star))


@topic.result(
    "greedy-suboptimality.c",
    "Loss in action values, sharpened",
    _loss <= 2 * gamma * epsilon,
    _at_both_optima,
)
def planning_loss_sharp() -> Proof:
    r"""The first reward is common to both policies, which gains a factor $\gamma$."""
    yield (
        calc(_loss)
        .eq(gamma * norm(P @ (V_star - V_pi(pi_hat_star))), by=[fixed_point, bellman_equation])
        .le(gamma * _state_loss, by=nonexpansive)
        .le(2 * gamma * epsilon, by=planning_loss_states)
    )


def _for_all_policies(name: str, result: Result, *use: Trigger) -> Result:
    """The corollary for a model that is accurate for every policy."""
    claim = result.statement.claim

    def steps() -> Proof:
        for policy, values in ((pi_star, Q_star), (pi_hat_star, Q_hat_star)):
            if policy not in claim.free:
                yield pick(policy, greedy(policy, values), by=greedy_exists(Q=values))
        yield r"The hypothesis holds at $\pi^\star$ and at $\hat\pi^\star$."
        yield have(claim, by=result)

    title = f"{result.title}, given uniform accuracy"
    return topic.result(name, title, claim, [for_every(pi, _accurate(pi))], use=use)(steps)


_uniformly = for_every(pi, _accurate(pi))
_for_all_policies("optimal-q-error.uniform", optimal_q_error, when(_uniformly, Q_hat_star, cost=0))
for _part in (planning_loss, planning_loss_states, planning_loss_sharp):
    _for_all_policies(
        f"{_part.name}-uniform", _part, when(_uniformly, greedy(pi_hat_star, Q_hat_star), cost=0)
    )
