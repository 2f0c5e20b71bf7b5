"""Two ways to learn a policy from state 0: optimistic planning, and softmax gradient ascent."""

import numpy as np
from scipy.special import softmax

from .batched_mdps import MDP, Array
from .solvers import evaluate_policy


def optimistic_regret(
    mdp: MDP, horizon: int, episodes: int, scale: float, rng: np.random.Generator
) -> Array:
    """The regret after each undiscounted episode, with the bonus scale/√n on a pair seen n times.

    Rewards are known and at most 1. A pair that has not been seen is worth its reward and bonus.
    """
    runs, counts = np.arange(len(mdp)), np.zeros(mdp.P.shape)
    best, losses = np.zeros(mdp.r.shape[:2]), []
    for _ in range(horizon):
        best = (mdp.r + np.einsum("bsat,bt->bsa", mdp.P, best)).max(-1)
    for _ in range(episodes):
        seen = np.maximum(counts.sum(-1), 1)
        estimate, paid = counts / seen[..., None], mdp.r + scale / np.sqrt(seen)
        hoped, earned, plan = 0 * best, 0 * best, []
        for left in range(1, horizon + 1):
            Q = paid + np.einsum("bsat,bt->bsa", estimate, hoped)
            plan.append(Q.argmax(-1))
            hoped = np.minimum(Q.max(-1), left)
            true = mdp.r + np.einsum("bsat,bt->bsa", mdp.P, earned)
            earned = np.take_along_axis(true, plan[-1][..., None], -1)[..., 0]
        losses.append(best[:, 0] - earned[:, 0])
        state = np.zeros(len(mdp), int)
        for actions in reversed(plan):
            action = actions[runs, state]
            below = mdp.P[runs, state, action].cumsum(-1)[:, :-1]
            following = (rng.random((len(mdp), 1)) >= below).sum(-1)
            counts[runs, state, action, following] += 1
            state = following
    return np.cumsum(losses, 0).T


def softmax_ascent(mdp: MDP, logits: Array, steps: int, rate: float, natural: bool) -> Array:
    """The value of state 0 before each step along the exact gradient, or the natural one."""
    gamma, values = mdp.gamma[:, None, None], []
    for _ in range(steps):
        policy = softmax(logits, -1)
        Q, V = evaluate_policy(mdp, policy)
        moves = np.einsum("bsa,bsat->bst", policy, mdp.P)
        visits = np.linalg.inv(np.eye(mdp.states) - gamma * moves)[:, 0]
        weight = 1 / (1 - gamma) if natural else visits[..., None] * policy
        logits = logits + rate * weight * (Q - V[..., None])
        values.append(V[:, 0])
    return np.array(values).T
