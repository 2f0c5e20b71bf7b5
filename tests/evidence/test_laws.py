"""The evaluator confirms a law only of variables that have it."""

from fractions import Fraction

import pytest

from derivations.evidence import Evaluation, Law
from derivations.symbols import i, omega
from derivations.terms import SAMPLE, Var, lam, ops
from derivations.terms.build import floor
from derivations.terms.linear import X as ROWS
from derivations.terms.sorts import function, matrix, sequence, vector
from derivations.theories import laws

HALF = Fraction(1, 2)
X, U, W = (Var(name, sequence(ops.RANDOM_VARIABLE)) for name in "XUW")
SIGNS, COIN = Law((-1, 1), (HALF, HALF)), Law((0, 1), (HALF, HALF))
DRAW, SHARED = U[i](omega), W[0](omega)
FACTS = {
    "independent": ops.INDEPENDENT(X),
    "martingale": ops.MARTINGALE(X),
    "one law": laws.ONE_LAW(X),
    "in range": laws.BETWEEN(X, -1, 1),
    "subgaussian": laws.EACH_SUBGAUSSIAN(X, 1),
}
CONFIRMED = [
    (DRAW, set(FACTS)),
    (DRAW / (i + 1), set(FACTS) - {"one law"}),
    (DRAW * SHARED, {"martingale", "in range", "subgaussian"}),
    (2 * DRAW, {"independent", "martingale", "one law"}),
    ((DRAW + 1) / 2, {"independent", "one law", "in range"}),
    ((DRAW + SHARED) / 2, {"in range"}),
    (U[0](omega), set()),
    (DRAW * U[i + 1](omega), set()),
]


@pytest.mark.parametrize(("term", "expected"), CONFIRMED)
def test_what_is_confirmed_of_a_sequence(term, expected):
    value = Evaluation({X: lam(i, lam(omega, term)), U: SIGNS, W: COIN}, {})
    assert {name for name, fact in FACTS.items() if value(fact) is True} == expected


@pytest.mark.parametrize(("proxy", "expected"), [(4, True), (1, False), (3, None)])
def test_a_variance_proxy_is_open_between_the_variance_and_hoeffdings_bound(proxy, expected):
    found = Evaluation({U: SIGNS}, {})(
        laws.VARIANCE_PROXY(lam(omega, U[0](omega) + U[1](omega)), proxy)
    )
    assert (found if isinstance(found, bool) else None) is expected


@pytest.mark.parametrize(("tosses", "expected"), [([0, 1], True), ([1, 1], False)])
def test_rows_that_share_a_toss_are_not_independent(tosses, expected):
    random, places = Var("M", function(SAMPLE, matrix(ROWS, ROWS))), Var("z", vector(ROWS))
    row, column = Var("x", ROWS), Var("y", ROWS)
    value = lam(omega, lam(row, lam(column, U[floor(places(row))](omega))))
    evaluation = Evaluation({random: value, U: COIN, places: tosses}, {"X": 2})
    assert evaluation(laws.INDEPENDENT_ROWS(random)) is expected
