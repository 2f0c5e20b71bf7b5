"""Whether a matrix is positive definite or semi-definite, by symmetric elimination."""

import numpy as np
from flint import fmpq

from ...terms import App
from ...theories.features import DEFINITE, SEMIDEFINITE
from .arrays import entries
from .numbers import Undecided
from .valuation import Valuation, meaning


@meaning(SEMIDEFINITE, DEFINITE)
def _definite(scope: Valuation, term: App) -> bool:
    rest = scope.value(term.args[0])
    if not all(type(entry) is fmpq for entry in entries(rest)):
        raise Undecided("a matrix has irrational entries")
    if rest.tolist() != rest.T.tolist():
        return False
    while len(rest):
        pivot, row, rest = rest[0, 0], rest[0, 1:], rest[1:, 1:]
        if pivot < 0 or (pivot == 0 and (term.op is DEFINITE or any(x != 0 for x in row))):
            return False
        if pivot > 0 and len(row):
            rest = rest - np.outer(row, [x / pivot for x in row])
    return True
