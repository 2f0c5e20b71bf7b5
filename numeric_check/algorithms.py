"""The algorithms that the bounds are about, each on a whole batch at once.

Algorithm boxes are printed from the source of the first six functions. So these keep to named
calls and plain loops, and their variables are named as on a blackboard.
"""

from collections.abc import Callable

import numpy as np
from numpy import sqrt
from numpy.typing import ArrayLike, NDArray

from . import solvers
from .batched_mdps import MDP, Array
from .data_sources import Bandit, Simulator, averages, estimate, play, pulls, regret

Fit = Callable[[Array], Array]  # from targets to the function fitted to them


def model_based_evaluation(M: Simulator, pi: Array, N: int) -> Array:
    """The action values of π in the model estimated from N draws at each pair."""
    M_hat = estimate(M, N)
    return evaluate(M_hat, pi)


def model_based_planning(M: Simulator, N: int) -> Array:
    """An optimal policy of the model estimated from N draws at each pair."""
    M_hat = estimate(M, N)
    Q_hat = solve(M_hat)
    return greedy(Q_hat)


def value_iteration(M: MDP, Q: Array, K: int) -> Array:
    """The action values after K backups."""
    for k in range(K):  # noqa: B007
        Q = bellman(M, Q)
    return Q


def policy_iteration(M: MDP, pi: Array, K: int) -> Array:
    """The policy after K improvements."""
    for k in range(K):  # noqa: B007
        Q = evaluate(M, pi)
        pi = greedy(Q)
    return pi


def fitted_q_iteration(model: Callable[[int], MDP], fit: Fit, Q_0: Array, K: int) -> Array:
    """The iterates 0 to K, along a new first axis. `model(k)` may reuse data or draw afresh."""
    Q = start(Q_0, K)
    for k in range(K):
        M_hat = model(k)
        y = bellman(M_hat, Q[k])
        Q[k + 1] = fit(y)
    return Q


@np.errstate(divide="ignore")  # an arm not yet played has an infinite bound, and so comes first
def ucb(B: Bandit, T: int, L: Array | float) -> Array:
    """The regret after each of T rounds. L is log(2|A|T/δ): one number, or a column."""
    for t in range(T):  # noqa: B007
        n = pulls(B)
        mu_hat = averages(B)
        a = argmax(mu_hat + sqrt(L / (2 * n)))
        play(B, a)
    return regret(B)


def bellman(mdp: MDP, Q: Array) -> Array:
    """TQ = r + γP max_a Q."""
    return solvers.backup(mdp, Q.max(-1))


def evaluate(mdp: MDP, policy: Array) -> Array:
    return solvers.evaluate_policy(mdp, policy)[0]


def solve(mdp: MDP) -> Array:
    return solvers.policy_iteration(mdp).Q


def argmax(values: Array) -> NDArray[np.intp]:
    return np.asarray(values.argmax(-1))


def greedy(Q: Array) -> Array:
    """The deterministic policy that takes the first best action, as probabilities."""
    return np.eye(Q.shape[-1])[argmax(Q)]


def start(first: Array, steps: int) -> Array:
    """Room for a sequence that begins here."""
    return np.repeat(np.asarray(first, float)[None], steps + 1, axis=0)


def injected_error(eta: ArrayLike, rng: np.random.Generator | None = None) -> Fit:
    """A fit that misses every target by η: upwards, or with `rng` in random directions.

    η is one number, or one for each MDP.
    """
    size = np.reshape(eta, (-1, 1, 1))
    return lambda y: y + size * (1.0 if rng is None else rng.choice([-1.0, 1.0], y.shape))


def state_aggregation(groups: ArrayLike) -> Fit:
    """The least-squares fit among functions that are equal on states with the same label."""
    labels = np.asarray(groups)
    together = labels[:, None] == labels
    averaging = together / together.sum(1, keepdims=True)
    return lambda y: averaging @ y
