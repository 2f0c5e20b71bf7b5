"""Climbing finds the worst case of a bound by itself, where that is not at an extreme γ or k."""

from fractions import Fraction

import pytest

from derivations import library
from derivations.evidence import cross_check
from derivations.symbols import eq, gamma, k
from derivations.terms import state

pytestmark = pytest.mark.slow

WORST = {
    "model-error.a": 0.5,
    "greedy-suboptimality.a": 0.9,
    "evaluation-operator": 1,
    "contraction-unrolling": 1,
    "greedy-loss": 1,
}


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("name", WORST)
def test_climbing_reaches_the_worst_ratio(name, seed):
    statement = library.result(name).statement
    given = [*statement.given, eq(gamma, Fraction(9, 10)), k >= 3]
    check = cross_check(state(statement.claim, given), seed=seed)
    assert check.passed
    assert 0.99 * WORST[name] <= check.worst_ratio <= WORST[name]
