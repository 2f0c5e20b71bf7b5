"""The values of a finite horizon, by going back from the last stage."""

from flint import fmpq

from ...terms import App
from ...theories.horizon import CHAIN, RECURSION
from . import arrays
from .arrays import Value
from .finite import policy_matrix
from .numbers import has_sign, whole
from .valuation import Valuation, meaning


def _back(scope: Valuation, first: Value, stop: Value) -> list[fmpq]:
    if has_sign(first - stop, 0, 1):
        return []
    scope.spend(whole(stop) - whole(first))
    return [fmpq(stage) for stage in reversed(range(whole(first), whole(stop)))]


@meaning(RECURSION)
def _recursion(scope: Valuation, term: App) -> Value:
    """Its definition chooses a sequence, so unfolding it gives no value."""
    steps, first, stop, values = map(scope.argument, term.args)
    for stage in _back(scope, first, stop):
        values = steps(stage)(values)
    return values


# It gives what its body gives, with all columns at once.
@meaning(CHAIN)
def _chain(scope: Valuation, term: App) -> Value:
    moves, policy, first, stop = map(scope.argument, term.args)
    chances = arrays.identity(scope.size(term.sort.domain))
    for stage in _back(scope, first, stop):
        scope.spend(chances.size)
        chances = moves(stage) @ (policy_matrix(policy(stage + 1)) @ chances)
    return chances
