"""Statements about sampled models are refuted exactly, with their laws confirmed."""

import pickle
from fractions import Fraction

import pytest

from derivations import library
from derivations.evidence import Evaluation, Law, refute
from derivations.evidence.runs import needs_runs
from derivations.terms import INTEGER, SAMPLE, Statement, Var, lam, ops, state
from derivations.terms.build import eq, forall, log, probability, sum_range
from derivations.terms.linear import X
from derivations.terms.sampling import SAMPLE_MEAN
from derivations.terms.sorts import function, sequence, vector
from derivations.terms.standard import N, delta, omega

SAMPLED = [each for each in library.results() if needs_runs(each.statement)]


def damaged(name, change):
    statement = library.result(name).statement
    return state(change(statement.claim), statement.given)


@pytest.mark.parametrize("result", SAMPLED, ids=lambda result: result.name)
def test_a_result_about_sampled_data_is_tried_and_not_refuted(result):
    search = refute(result.statement, effort="quick")
    assert search.counterexample is None and search.tried


@pytest.mark.parametrize(
    "name", ["union-bound.together", "sampling-error.c", "fqi-total-error.c", "ucb-regret"]
)
def test_no_probability_exceeds_one(name):
    statement = damaged(name, lambda claim: claim.args[0] >= 2 - delta)
    found = refute(statement, effort="quick").counterexample
    assert Evaluation(found.values, found.sizes).breaks(statement)


@pytest.mark.parametrize(
    ("name", "tossed"), [("optimal-q-hoeffding", "P̂"), ("fqi-total-error.c", "r̂")]
)
def test_too_tight_a_bound_is_refuted_by_tosses_of_a_coin(name, tossed):
    statement = library.result(name).statement
    radius = Var("beta")
    given = [g for g in statement.given if radius not in g.free]
    statement = state(statement.claim, [*given, eq(radius, 1 / (100 * N))])
    found = pickle.loads(pickle.dumps(refute(statement, effort="quick").counterexample))
    assert found.shown[tossed].startswith("the average over N tosses of")
    program = {}
    exec(found.python(), program)
    assert program["claim"] == statement.claim


toss, point = Var("i", INTEGER), Var("x", X)
coin, other = (Var(name, sequence(ops.RANDOM_VARIABLE)) for name in "CD")
Y, q_hat = Var("Y", ops.RANDOM_VARIABLE), Var("q_hat", function(SAMPLE, vector(X)))
q, heads, tails = (Var(name, vector(X)) for name in ("q", "h", "t"))
THIRD = Fraction(1, 3)


def share(count, source=coin):
    return sum_range(toss, 1, count, source[toss](omega)) / count


def holds(fact, estimate=None, payoff=None, **changes):
    values = {
        coin: Law((0, 1), (1 - THIRD, THIRD)),
        other: Law((0, 1), (1 - THIRD, THIRD)),
        q_hat: lam(omega, tails + (share(3) if estimate is None else estimate) * (heads - tails)),
        Y: lam(omega, share(3) if payoff is None else payoff),
    }
    fixed = {"q": [THIRD, 1 - THIRD], "h": [1, 0], "t": [0, 1]} | changes
    return Evaluation(values | fixed, {"X": 2})(fact) is True


def test_an_average_is_known_by_its_law():
    assert holds(SAMPLE_MEAN(Y, THIRD, 3, 0, 1))
    assert holds(SAMPLE_MEAN(Y, THIRD, 10**9, 0, 1), payoff=THIRD)
    assert not holds(SAMPLE_MEAN(Y, THIRD, 4, 0, 1))
    assert not holds(SAMPLE_MEAN(Y, 0.5, 3, 0, 1))
    assert not holds(SAMPLE_MEAN(Y, THIRD, 3, 0, 0.9))
    assert not holds(SAMPLE_MEAN(Y, THIRD, 3, 0, 1), payoff=coin[1](omega))
    # The right values and the right mean, but the second draw counts twice.
    uneven = (coin[1](omega) + 2 * coin[2](omega)) / 3
    assert not holds(SAMPLE_MEAN(Y, THIRD, 3, 0, 1), payoff=uneven)
    # The right weights, at values that are not evenly spaced.
    assert not holds(SAMPLE_MEAN(Y, THIRD, 3, 0, 1), payoff=share(3) ** 2)


def test_an_empirical_law_is_known_by_its_law():
    assert holds(ops.EMPIRICAL(q_hat, q, 3))
    assert not holds(ops.EMPIRICAL(q_hat, q, 2))
    assert not holds(ops.EMPIRICAL(q_hat, q, 3), q=[1 - THIRD, THIRD])
    assert not holds(ops.EMPIRICAL(q_hat, q, 3), estimate=THIRD)  # no draw is a third of a point
    assert not holds(ops.EMPIRICAL(q_hat, q, 0), estimate=1, q=[1, 0])


def test_a_payoff_must_come_from_the_same_draws():
    paired = ops.EMPIRICAL_WITH(q_hat, q, 3, Y, THIRD, 0, 1)
    assert holds(paired)
    assert not holds(paired, payoff=share(1, other))
    assert not holds(paired, payoff=2 * share(3) - THIRD)


def test_a_probability_lies_between_what_is_sure_and_what_may_be():
    z = Var("z")
    undecided = forall(z, z * z >= 0)
    chance = probability(omega, eq(coin[1](omega), 1) | (eq(coin[2](omega), 1) & undecided))
    assert holds(chance > 0.33) and holds(chance < 0.56)
    assert not holds(chance > 0.34) and not holds(chance < 0.55)


def test_a_term_for_a_random_variable_neither_hides_nor_adds_an_undefined_part():
    steady = {coin: lam(toss, lam(omega, 1))}
    first, early = (forall(omega, coin[at](omega) > 0) for at in (0, -1))
    assert Evaluation(steady, {}).breaks(Statement(ops.FALSE(), (first,)))
    assert not Evaluation(steady, {}).breaks(Statement(ops.FALSE(), (early,)))
    broken = {Y: lam(omega, log(0))}
    assert not Evaluation(broken, {}).breaks(Statement(probability(omega, Y(omega) > 0) >= 0))
