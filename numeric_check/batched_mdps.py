"""Batches of finite discounted MDPs."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

_ROW_TOLERANCE = 1e-9
_SINGLE_TOLERANCE = 1e-5
_NAMED_FAULTS = 5


class InvalidMDP(ValueError):
    """Arrays that do not describe an MDP or a policy."""


@dataclass(frozen=True, eq=False)
class MDP:
    """MDPs of one size. The constructor trusts its arrays; `MDP.checked` does not."""

    P: Array  # (batch, states, actions, states)
    r: Array  # (batch, states, actions)
    gamma: Array  # (batch,)

    @classmethod
    def checked(cls, P: ArrayLike, r: ArrayLike, gamma: ArrayLike) -> MDP:
        """One MDP, or a batch if `P` has a fourth axis in front. Errors name the bad entries."""
        moves, rewards, discount = _numbers("P", P), _numbers("r", r), _numbers("gamma", gamma)
        if moves.ndim not in (3, 4) or moves.shape[-1] != moves.shape[-3] or not moves.size:
            raise InvalidMDP(f"P must have shape (states, actions, states), not {moves.shape}")
        if rewards.shape != moves.shape[:-1]:
            raise InvalidMDP(f"r must have shape {moves.shape[:-1]}, not {rewards.shape}")
        if discount.shape not in ((), moves.shape[:-3]):
            raise InvalidMDP(f"gamma must be one number, or one for each MDP, not {discount.shape}")
        if getattr(P, "dtype", None) == np.float32:  # its rows sum to 1 only to its own precision
            totals = moves.sum(-1, keepdims=True)
            moves = moves / np.where(abs(totals - 1) <= _SINGLE_TOLERANCE, totals, 1)
        check_rows("P", moves[0] if moves.ndim == 4 and len(moves) == 1 else moves)
        _refuse("r", ~np.isfinite(rewards), rewards, "is {:g}, not a finite number")
        _refuse("gamma", ~((discount >= 0) & (discount < 1)), discount, "is {:g}, outside [0, 1)")
        if moves.ndim == 3:
            moves, rewards = moves[None], rewards[None]
        return cls(moves, rewards, np.broadcast_to(discount, len(moves)))

    def __len__(self) -> int:
        return len(self.P)

    def repeated(self, runs: int) -> MDP:
        """Each MDP so many times in a row, for independent runs of an algorithm."""
        return MDP(self.P.repeat(runs, 0), self.r.repeat(runs, 0), self.gamma.repeat(runs))

    @property
    def states(self) -> int:
        return int(self.P.shape[1])

    @property
    def actions(self) -> int:
        return int(self.P.shape[2])


def check_rows(name: str, rows: Array) -> None:
    """Refuse an array whose last axis is not everywhere a probability distribution."""
    _refuse(name, ~(rows >= 0), rows, "is {:g}, not a probability")
    totals = rows.sum(-1)
    _refuse(name, ~(abs(totals - 1) <= _ROW_TOLERANCE), totals, "sums to {:.12g}, not 1")


def check_rewards(rewards: Array, top: float, name: str = "r") -> None:
    """Refuse rewards outside [0, top]. A batch of one is named without its first axis."""
    shown = rewards[0] if len(rewards) == 1 else rewards
    _refuse(name, ~((shown >= 0) & (shown <= top)), shown, f"is {{:g}}, outside [0, {top:g}]")


def _numbers(name: str, value: ArrayLike) -> Array:
    try:
        if np.iscomplexobj(value):
            raise TypeError("complex")
        return np.array(value, dtype=float)
    except (TypeError, ValueError) as error:
        raise InvalidMDP(f"{name} is not a rectangular array of numbers") from error


def _refuse(name: str, bad: NDArray[np.bool_], values: Array, complaint: str) -> None:
    places = np.argwhere(bad)
    faults = [
        f"{name}{place.tolist() or ''} {complaint.format(values[tuple(place)])}"
        for place in places[:_NAMED_FAULTS]
    ]
    if len(places) > _NAMED_FAULTS:
        faults.append(f"and {len(places) - _NAMED_FAULTS} more")
    if faults:
        raise InvalidMDP("; ".join(faults))
