"""Taking a user's own MDP in whatever form it comes, and finding the results that apply to it."""

import math
import os
import warnings
from collections.abc import Sequence
from typing import Any

from numeric_check import MDP, InvalidMDP
from numeric_check.loading import from_gymnasium, from_npz

from ..evidence import OwnMDP
from ..library import Result
from ..runtime.errors import UsageError
from ..terms.mdp import P

MAX_PAIRS = 4096
_MOST_ENTRIES = 4_200_000  # of P
_MOST_PAIRS_TO_CONFIRM = 256


def load(source: Any, gamma: float | None, r_max: float | None) -> OwnMDP:
    """From an `MDP`, arrays `(P, r)`, an .npz file, or a Gymnasium environment or its id."""
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else "the MDP"
    try:
        mdp = _loaded(source, gamma)
    except InvalidMDP as error:
        raise UsageError(f"{name}: {error}") from None
    if len(mdp) != 1:
        raise UsageError(f"{name}: give one MDP, not a batch of {len(mdp)}")
    if (pairs := mdp.states * mdp.actions) > MAX_PAIRS:
        raise UsageError(f"{name} has {pairs:,} state-action pairs, and the limit is {MAX_PAIRS:,}")
    if mdp.P.size > _MOST_ENTRIES:
        raise UsageError(
            f"{name}: P has {mdp.P.size:,} entries, and the limit is {_MOST_ENTRIES:,}"
        )
    if mdp.gamma[0] == 0:
        raise UsageError(f"{name}: gamma is 0, and the results are for 0 < γ < 1")
    if r_max is not None and not 0 < r_max < math.inf:
        raise UsageError(f"R_max must be a positive number, not {r_max}")
    return OwnMDP(mdp, max(1.0, float(abs(mdp.r).max())) if r_max is None else r_max)


def is_large(own: OwnMDP) -> bool:
    """Whether it is beyond exact arithmetic, and batches of many instances."""
    return own.mdp.states * own.mdp.actions > _MOST_PAIRS_TO_CONFIRM


def _loaded(source: Any, gamma: float | None) -> MDP:
    if isinstance(source, MDP):
        return MDP.checked(source.P, source.r, source.gamma if gamma is None else gamma)
    if isinstance(source, os.PathLike) or (
        isinstance(source, str) and (os.path.splitext(source)[1] or os.path.exists(source))
    ):
        return from_npz(source, gamma)
    if gamma is None:
        raise InvalidMDP("it has no discount: give gamma")
    if isinstance(source, tuple | list) and len(source) == 2:
        return MDP.checked(source[0], source[1], gamma)
    return from_gymnasium(_environment(source) if isinstance(source, str) else source, gamma)


def _environment(id: str) -> Any:
    if ":" in id:  # Gymnasium would import the module that is named before it
        raise InvalidMDP("it is neither an .npz file nor the id of an environment")
    try:
        import gymnasium
    except ImportError:
        raise InvalidMDP("an environment needs Gymnasium: pip install gymnasium") from None
    try:
        with warnings.catch_warnings(action="ignore"):
            return gymnasium.make(id)
    except (gymnasium.error.Error, ImportError) as error:
        raise InvalidMDP(str(error)) from None


def ids_to_try(own: OwnMDP, results: Sequence[Result], asked_for: bool) -> list[str]:
    """Those about an MDP. If they were asked for by name, some must apply to this one."""
    about = [result for result in results if P in result.statement.free]
    if not about:
        raise UsageError(f"{results[0].name} is not about an MDP")
    objections = [objection(own, result) for result in about]
    if asked_for and all(objections):
        raise UsageError(f"{about[0].name} does not apply to this MDP, as {objections[0]}")
    return [result.name for result in about]


def objection(own: OwnMDP, result: Result) -> str | None:
    """Why the result's hypotheses rule the MDP out, if its rewards do."""
    try:
        own.fitted(result.statement)
    except InvalidMDP as error:
        return f"it needs rewards in [0, R_max]: {error}"
    return None
