"""One MDP from a file of arrays, or from a Gymnasium environment."""

import os
import zipfile
import zlib
from typing import Any

import numpy as np

from .batched_mdps import MDP, InvalidMDP

_LARGEST_FILE = 200 * 2**20  # bytes, once unpacked
_NAMES = {"p": "P", "r": "r", "gamma": "gamma"}


def from_npz(path: str | os.PathLike[str], gamma: float | None = None) -> MDP:
    """From `np.savez(path, P=…, r=…, gamma=…)`. A `gamma` that is passed replaces the file's."""
    arrays: dict[str, Any] = {}
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _LARGEST_FILE:
                raise InvalidMDP(f"it holds more than {_LARGEST_FILE // 2**20} MB of arrays")
        with np.load(path, allow_pickle=False) as stored:
            for key in stored.files:
                if name := _NAMES.get(key.lower()):
                    if name in arrays:
                        raise InvalidMDP(f"it has two arrays called {name}, but for letter case")
                    arrays[name] = stored[key]
    except InvalidMDP:
        raise
    except OSError as error:
        raise InvalidMDP(f"it cannot be read: {error.strerror}") from error
    except (ValueError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        raise InvalidMDP("it is not a file of numeric arrays as `numpy.savez` writes") from error
    arrays |= {} if gamma is None else {"gamma": gamma}
    if missing := [name for name in _NAMES.values() if name not in arrays]:
        raise InvalidMDP(f"it has no array called {' or '.join(missing)}")
    return MDP.checked(**arrays)


def from_gymnasium(environment: Any, gamma: float) -> MDP:
    """From the table `P` of a toy-text environment, with the mean reward of each pair.

    An episode ends in a state that keeps to itself and pays nothing. If the environment's own
    final states are not like that, one is added after the last.
    """
    table = getattr(getattr(environment, "unwrapped", None), "P", None)
    if not table:
        raise InvalidMDP("it has no table `P` of transitions, as a toy-text environment has")
    states, actions = len(table), len(table[0])
    final = {
        s
        for s in range(states)
        if all(to == s and not pay for a in range(actions) for _, to, pay, _ in table[s][a])
    }
    P, r = np.zeros((states + 1, actions, states + 1)), np.zeros((states + 1, actions))
    for s, a in np.ndindex(states, actions):
        for chance, to, pay, ended in table[s][a]:
            P[s, a, states if ended and to not in final else to] += chance
            r[s, a] += chance * pay
    size = states + bool(P[..., states].any())
    P[states, :, states] = 1
    return MDP.checked(P[:size, :, :size], r[:size], gamma)
