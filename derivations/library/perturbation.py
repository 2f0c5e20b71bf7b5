"""How values move when the rewards change, or the rewards and the transitions together."""

from collections.abc import Callable

from ..symbols import (
    SA,
    I,
    P,
    P_hat,
    P_hat_pi,
    Pi,
    Q_hat_pi,
    Q_hat_star,
    Q_pi,
    Q_star,
    R_max,
    S,
    T,
    V_hat_pi,
    V_pi,
    V_star,
    Var,
    eq,
    gamma,
    greedy,
    iff,
    max_a,
    norm,
    ones,
    pi,
    pi_hat_star,
    pi_star,
    r,
    r_hat,
    s,
    stochastic,
    supremum,
)
from ..tactics import Proof, Step, calc, have, pick, suppose, when
from ..terms import Term, lam, mdp
from ..terms.analysis import HAS_SUPREMUM
from .averaging import (
    greedy_exists,
    keeps_constants,
    max_nonexpansive,
    nonexpansive,
    row_error,
)
from .model_error import model_error, model_error_halved, simulation
from .norms import triangle
from .optimality import (
    dominates,
    fixed_point,
    fixed_point_unique,
    greedy_optimal,
    value_bound,
    value_bound_states,
)
from .policy_evaluation import evaluation_operator, resolvent
from .residuals import residual_bound
from .support.bellman.action_maxima import max_scaled, max_shift
from .support.bellman.all_policies import bounded_over_policies
from .support.linear_algebra.matrix_norms import largest_rows, stochastic_norm, submultiplicative
from .support.variables import b, c
from .topic import ProverTopic, Result

topic = ProverTopic("Changing the model")
epsilon_r = Var("epsilon_r")
reward_error = eq(epsilon_r, norm(r_hat - r))
_moved = epsilon_r / (1 - gamma)
_Q_pi_new, _V_pi_new = (value(P, r_hat, gamma, pi) for value in (mdp.Q_VALUE, mdp.V_VALUE))
_Q_star_new, _V_star_new = (value(P, r_hat, gamma) for value in (mdp.Q_STAR, mdp.V_STAR))


@topic.result(
    "reward-perturbation",
    "Changing the rewards",
    norm(Q_pi() - _Q_pi_new) <= _moved,
    [reward_error],
    use=when(Q_pi(), _Q_pi_new),
)
def reward_perturbation() -> Proof:
    r"""An error of $\epsilon_r$ in the rewards is collected at every step, and no more."""
    yield (
        calc(norm(Q_pi() - _Q_pi_new))
        .eq(norm(resolvent @ (r - r_hat)), by="values are linear in the reward")
        .le(_moved, by=evaluation_operator(v=r - r_hat))
    )


@topic.result(
    "reward-perturbation.optimal",
    "Changing the rewards: optimal values",
    norm(Q_star - _Q_star_new) <= _moved,
    [reward_error],
    use=when(Q_star, _Q_star_new),
)
def reward_perturbation_optimal() -> Proof:
    """The same bound holds although the best policy may change."""
    backup = mdp.BELLMAN(P, r_hat, gamma)(Q_star)
    yield (
        calc(norm(Q_star - _Q_star_new))
        .le(norm(backup - Q_star) / (1 - gamma), by=residual_bound(Q=Q_star, r=r_hat))
        .eq(norm(backup - T(Q_star)) / (1 - gamma), by=fixed_point)
        .eq(_moved, by="only the rewards differ")
    )


@topic.result(
    "reward-perturbation.policy",
    "Planning with the wrong rewards",
    norm(V_star - V_pi()) <= 2 * epsilon_r / (1 - gamma),
    [reward_error, greedy(pi, _Q_star_new)],
    use=when(greedy(pi, _Q_star_new), V_star, propose=lambda r, r_hat: r != r_hat),
)
def reward_perturbation_policy() -> Proof:
    """The best policy may be underrated, and the chosen one overrated."""
    yield (
        calc(norm(V_star - V_pi()))
        .le(norm(V_star - _V_star_new) + norm(_V_star_new - V_pi()), by=triangle)
        .eq(
            norm(V_star - _V_star_new) + norm(_V_pi_new - V_pi()),
            by=greedy_optimal(r=r_hat, pi_star=pi),
        )
        .le(
            norm(Q_star - _Q_star_new) + norm(_Q_pi_new - Q_pi()),
            by=[
                max_nonexpansive(Q=Q_star, Q_prime=_Q_star_new),
                nonexpansive(M=Pi(), v=_Q_pi_new - Q_pi()),
            ],
        )
        .le(2 * epsilon_r / (1 - gamma), by=[reward_perturbation_optimal, reward_perturbation])
    )


_rescaled = c * r + b * ones(SA)
_rescaled_optimum = mdp.Q_STAR(P, _rescaled, gamma)
_bonus = b / (1 - gamma)
_guess = c * Q_star + _bonus * ones(SA)


def _guess_maximum() -> Step:
    return have(
        eq(max_a(_guess), c * V_star + _bonus * ones(S)),
        by=[max_shift(Q=c * Q_star, c=_bonus), max_scaled(Q=Q_star)],
    )


@topic.result(
    "reward-perturbation.affine",
    "Changing the units of reward",
    eq(_rescaled_optimum, _guess),
    [c > 0],
    use=when(cost=0),
)
def affine_rewards() -> Proof:
    """Rescaling and shifting the rewards rescales and shifts the optimal values."""
    yield (top := _guess_maximum())
    yield "and so"
    yield (
        fixed := calc(mdp.BELLMAN(P, _rescaled, gamma)(_guess))
        .eq(c * T(Q_star) + _bonus * ones(SA), by=[top, keeps_constants])
        .eq(_guess, by=fixed_point)
    )
    yield "Therefore"
    yield have(eq(_rescaled_optimum, _guess), by=[fixed, fixed_point_unique(Q=_guess, r=_rescaled)])


@topic.result(
    "reward-perturbation.same-policies",
    "The units of reward do not matter",
    iff(greedy(pi, _rescaled_optimum), greedy(pi, Q_star)),
    [c > 0],
)
def same_policies() -> Proof:
    """So rewards may be taken to lie in any interval that is convenient."""
    yield (top := _guess_maximum())
    yield "and so"
    yield (
        calc(max_a(_rescaled_optimum) - Pi() @ _rescaled_optimum)
        .eq(max_a(_guess) - Pi() @ _guess, by=affine_rewards)
        .eq(c * (V_star - Pi() @ Q_star), by=[top, keeps_constants])
    )
    yield r"A policy is greedy exactly when this shortfall is 0."


_both_estimated = mdp.Q_VALUE(P_hat, r_hat, gamma, pi)
_gap, _hat_system = Q_pi() - _both_estimated, I - gamma * P_hat_pi()
_one_step = r - r_hat + gamma * ((P - P_hat) @ V_pi())


@topic.result(
    "simulation-lemma.rewards",
    "Simulation lemma, with estimated rewards",
    eq(_gap, _hat_system**-1 @ _one_step),
)
def simulation_with_rewards() -> Proof:
    """An error in the rewards joins the error of one step."""
    yield (
        calc(_gap)
        .eq((Q_pi() - Q_hat_pi()) + (Q_hat_pi() - _both_estimated))
        .eq(_hat_system**-1 @ _one_step, by=[simulation, "values are linear in the reward"])
    )


def _with_rewards(result: Result) -> Result:
    bound = result.statement.claim.args[1] + _moved

    def steps() -> Proof:
        """Estimated rewards cost one factor of the horizon, where transitions cost two."""
        yield (
            calc(norm(_gap))
            .le(norm(Q_pi() - Q_hat_pi()) + norm(Q_hat_pi() - _both_estimated), by=triangle)
            .le(bound, by=[result, reward_perturbation(P=P_hat)])
        )

    title = f"{result.title}, with estimated rewards"
    return topic.result(
        f"{result.name}-rewards", title, norm(_gap) <= bound, [row_error, reward_error]
    )(steps)


_with_rewards(model_error)
_halved_with_rewards = _with_rewards(model_error_halved)
_both_errors = norm(r_hat - r) / (1 - gamma) + gamma * norm(P - P_hat) * R_max / (
    2 * (1 - gamma) ** 2
)
_state_gap = V_pi() - mdp.V_VALUE(P_hat, r_hat, gamma, pi)


def _both_differ(P: Term, r: Term, P_hat: Term, r_hat: Term, **_: Term) -> bool:
    return P_hat != P and r != r_hat


_both_wrong = topic.corollary(
    "model-error-both",
    (norm(_gap) <= _both_errors) & (norm(_state_gap) <= _both_errors),
    by=[_halved_with_rewards, nonexpansive(M=Pi(), v=_gap)],
    use=when(Q_pi(), _both_estimated, cost=0, propose=_both_differ),
)

_other_model = (P_hat, r_hat, gamma)
_other_optimum = mdp.Q_STAR(*_other_model)


def _models_differ(P: Term, r: Term, P_hat: Term, r_hat: Term, **_: Term) -> bool:
    return (P, r) != (P_hat, r_hat)


_one_policy = topic.fact(
    "optima-against-one-policy",
    "the best policy of one model is a policy in the other",
    (Q_star - _other_optimum <= Q_pi() - _both_estimated)
    & (V_star - mdp.V_STAR(*_other_model) <= V_pi() - mdp.V_VALUE(*_other_model, pi)),
    [greedy(pi, Q_star)],
    by=[greedy_optimal(pi_star=pi), dominates(P=P_hat, r=r_hat)],
    use=when(greedy(pi, Q_star), _other_optimum, cost=0, propose=_models_differ),
)


def _largest_model_error(name: str, gap: Term, size: Callable[[Term], Term], bound: Result) -> None:
    error, most = size(gap), R_max / (1 - gamma)
    spellings = [
        supremum(pi, stochastic(pi), size(each)) for each in (gap, gap.args[1] - gap.args[0])
    ]
    exists = [HAS_SUPREMUM(*each.args) for each in spellings]
    claim = exists[0] & (spellings[0] <= most)

    use = [when(each, cost=0, quiet=True) for each in exists]

    @topic.supporting(f"model-error-bounded-{name}", "values are bounded", claim, use=use)
    def _proof() -> Proof:
        small = have(error <= most, by=[bound(pi=pi), bound(P=P_hat)])
        yield (always := suppose([stochastic(pi)], small, fixing=[pi]))
        yield have(claim, by=[always, bounded_over_policies(h=lam(pi, error), c=most)])


_x = Var("x", SA)
_largest_model_error("actions", Q_pi() - Q_hat_pi(), norm, value_bound)
_largest_model_error("states", V_pi() - V_hat_pi(), norm, value_bound_states)
_largest_model_error("action", Q_pi()(_x) - Q_hat_pi()(_x), abs, value_bound)
_largest_model_error("state", V_pi()(s) - V_hat_pi()(s), abs, value_bound_states)


@topic.supporting(
    "loss-by-both-errors",
    "the model error, paid twice",
    norm(V_star - V_pi()) <= 2 * _both_errors,
    [greedy(pi, _other_optimum)],
    use=when(greedy(pi, _other_optimum), V_star, cost=0, propose=_both_differ),
)
def _paid_twice() -> Proof:
    chosen, best = (mdp.V_VALUE(*_other_model, policy) for policy in (pi, pi_star))
    yield pick(pi_star, greedy(pi_star, Q_star), by=greedy_exists(Q=Q_star))
    yield have(norm(V_pi() - chosen) <= _both_errors, by=_both_wrong)
    yield have(norm(V_pi(pi_star) - best) <= _both_errors, by=_both_wrong(pi=pi_star))
    yield have(
        V_star - mdp.V_STAR(*_other_model) <= V_pi(pi_star) - best, by=_one_policy(pi=pi_star)
    )
    yield have(
        eq(chosen, mdp.V_STAR(*_other_model)), by=greedy_optimal(P=P_hat, r=r_hat, pi_star=pi)
    )
    yield have(V_pi() <= V_star, by=dominates)


topic.corollary(
    "loss-by-model-error",
    norm(V_star - V_pi(pi_hat_star)) <= gamma * norm(P - P_hat) * R_max / (1 - gamma) ** 2,
    by=_paid_twice(pi=pi_hat_star, r_hat=r),
    use=when(greedy(pi_hat_star, Q_hat_star), V_star, norm(P - P_hat), cost=0),
)
_chain_gap = norm((Pi() @ P_hat)(s) - (Pi() @ P)(s), 1)
topic.fact(
    "chain-row-error",
    "a policy averages the rows",
    _chain_gap <= norm(P_hat - P),
    steps=lambda: [
        calc(_chain_gap)
        .le(norm(Pi() @ (P_hat - P)), by=largest_rows(Pi() @ (P_hat - P)))
        .le(norm(P_hat - P), by=[submultiplicative(M=Pi(), L=P_hat - P), stochastic_norm(M=Pi())])
    ],
    use=when(cost=0),
)
_at_the_optimum = gamma / (1 - gamma) * norm((P - P_hat) @ V_star)


@topic.result(
    "optimal-q-hoeffding.deterministic",
    "Error in the optimal values, through one vector",
    norm(Q_star - Q_hat_star) <= _at_the_optimum,
    use=when(Q_star, Q_hat_star),
)
def optimal_values_error() -> Proof:
    r"""The estimated model need be accurate for the one vector $V^\star$, which does not depend on
    the data."""
    backup = r + gamma * (P_hat @ V_star)
    yield (
        calc(norm(Q_star - Q_hat_star))
        .le(norm(backup - Q_star) / (1 - gamma), by=residual_bound(Q=Q_star, P=P_hat))
        .eq(norm(backup - T(Q_star)) / (1 - gamma), by=fixed_point)
        .eq(_at_the_optimum, by="the reward cancels")
    )


@topic.result(
    "optimal-q-hoeffding.deterministic-policy",
    "Estimated value of the optimal policy",
    norm(Q_star - Q_hat_pi(pi_star)) <= _at_the_optimum,
    use=when(Q_star, Q_hat_pi(pi_star)),
)
def optimal_policy_error() -> Proof:
    r"""Neither bound says anything about the true value of $\hat\pi^\star$."""
    one_step = (P - P_hat) @ V_pi(pi_star)
    yield (
        calc(norm(Q_star - Q_hat_pi(pi_star)))
        .eq(norm(Q_pi(pi_star) - Q_hat_pi(pi_star)), by=greedy_optimal)
        .eq(
            gamma * norm((I - gamma * P_hat_pi(pi_star)) ** -1 @ one_step),
            by=simulation(pi=pi_star),
        )
        .le(
            gamma / (1 - gamma) * norm(one_step),
            by=evaluation_operator(P=P_hat, pi=pi_star, v=one_step),
        )
        .eq(_at_the_optimum, by=greedy_optimal)
    )
