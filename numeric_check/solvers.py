"""Values of policies and optimal values, by linear solves over states."""

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .batched_mdps import MDP, Array, InvalidMDP, check_rows

# A backup costs far less than a solve, and a few of them save most rounds of policy iteration.
_WARM_UP_BACKUPS = 2
# An action replaces the current one only for a gain above rounding error, so ties cannot cycle.
_GAIN = 1e-14
_MAX_ROUNDS = 1000
_SHORT_AXIS = 16
# Every round reads all of P, so a batch is solved in parts that stay in the processor's cache.
_PART_BYTES = 1_700_000


@dataclass(frozen=True, eq=False)
class OptimalValues:
    Q: Array  # (batch, states, actions)
    V: Array  # (batch, states)
    actions: NDArray[np.intp]  # (batch, states): an optimal deterministic policy


def backup(mdp: MDP, V: Array) -> Array:
    """r + γPV, with shape (batch, states, actions)."""
    following = mdp.P.reshape(len(mdp), -1, mdp.states) @ (mdp.gamma[:, None] * V)[..., None]
    return mdp.r + following.reshape(mdp.r.shape)


def evaluate_policy(mdp: MDP, policy: ArrayLike) -> tuple[Array, Array]:
    """Q^π and V^π. The policy has shape (states, actions), or one such for each MDP."""
    weights = np.asarray(policy, dtype=float)
    if weights.shape not in (mdp.r.shape, mdp.r.shape[1:]):
        raise InvalidMDP(f"the policy must have shape {mdp.r.shape[1:]}, not {weights.shape}")
    check_rows("policy", weights)
    moves = (weights[..., None, :] @ mdp.P)[..., 0, :]
    V = _values(moves, (weights * mdp.r).sum(-1), mdp.gamma)
    return backup(mdp, V), V


def policy_iteration(mdp: MDP) -> OptimalValues:
    """Q*, V* and an optimal policy."""
    size = max(1, _PART_BYTES // (mdp.P.itemsize * mdp.states**2 * mdp.actions))
    Q, V = np.empty(mdp.r.shape), np.empty(mdp.r.shape[:2])
    actions = np.empty(V.shape, np.intp)
    for start in range(0, len(mdp), size):
        part = slice(start, start + size)
        Q[part], V[part], actions[part] = _iterate(MDP(mdp.P[part], mdp.r[part], mdp.gamma[part]))
    return OptimalValues(Q, V, actions)


def _iterate(mdp: MDP) -> tuple[Array, Array, NDArray[np.intp]]:
    """Each round solves only the MDPs that are still improving."""
    Q = mdp.r
    for _ in range(_WARM_UP_BACKUPS):
        Q = backup(mdp, _largest(Q))
    actions, V = Q.argmax(-1), np.empty(mdp.r.shape[:2])
    active, rest = np.arange(len(mdp)), mdp
    for _ in range(_MAX_ROUNDS):
        current = actions.take(active, axis=0)
        V[active] = values = _values(_at(rest.P, current), _at(rest.r, current), rest.gamma)
        Q[active] = backed_up = backup(rest, values)
        gains = (
            _largest(backed_up) - _at(backed_up, current) > _GAIN * _largest(abs(values))[:, None]
        )
        improving = np.flatnonzero(_largest(gains))
        if not improving.size:
            break
        active = active[improving]
        best = backed_up[improving].argmax(-1)
        actions[active] = np.where(gains[improving], best, current[improving])
        if len(active) < len(rest):
            rest = MDP(rest.P[improving], rest.r[improving], rest.gamma[improving])
    return Q, V, actions


def _largest(table: NDArray[Any]) -> NDArray[Any]:
    """Along the last axis. NumPy's own `max` is several times slower where that axis is short."""
    if table.shape[-1] > _SHORT_AXIS:
        return np.asarray(table.max(-1))
    return reduce(np.maximum, np.moveaxis(table, -1, 0))


def _at(table: Array, actions: NDArray[np.intp]) -> Array:
    """For each MDP and state, the table's entry or row at the given action."""
    flat = np.arange(actions.size).reshape(actions.shape) * table.shape[2] + actions
    return table.reshape(-1, *table.shape[3:]).take(flat, axis=0)


def _values(moves: Array, rewards: Array, gamma: Array) -> Array:
    system = np.einsum("bij,b->bij", moves, -gamma)  # faster than broadcasting over short axes
    np.einsum("bii->bi", system)[...] += 1
    return np.asarray(np.linalg.solve(system, rewards[..., None])[..., 0], float)
