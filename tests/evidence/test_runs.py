"""Bounds on sampled data: true ones pass, and ones made too narrow raise an alarm."""

import pickle
from dataclasses import replace
from fractions import Fraction

import pytest

from derivations import library, verify
from derivations.evidence import cross_check
from derivations.evidence.runs import try_on_runs
from derivations.library.generative_model import P_hat, sampled_model
from derivations.library.support.randomness.events import Pr, surely
from derivations.symbols import N, P, Q, V, delta, exists, norm, omega
from derivations.syntax import read
from derivations.tactics.rewriting import replaced
from derivations.terms import SAMPLE, Var, ops, state
from derivations.terms.sorts import function

ERROR = r"|\frac1n \sum_{i=1}^n X_i - \mathbb{E}[X_1]|"
DRAWS = [r"X_i \in [0, 1] \text{ iid}"]


def hoeffding(factor):
    width = rf"{factor} \sqrt{{\log(2/\delta)/(2n)}}"
    return read(rf"\Pr({ERROR} \le {width}) \ge 1 - \delta", DRAWS)


def narrowed(name, factor):
    """With the innermost bound multiplied by the factor."""
    statement = library.result(name).statement
    relation = statement.claim
    if relation.op is ops.GE:
        relation = relation.args[0]
    while relation.op is not ops.LE:
        relation = relation.args[-1]
    bound = relation.args[1]
    return replace(statement, claim=replaced(statement.claim, bound, Fraction(factor) * bound))


def test_hoeffding_with_half_the_width_fails_on_a_coin():
    whole, half = cross_check(hoeffding("")), cross_check(hoeffding("0.5"))
    assert whole.passed and 0.5 < whole.quantile_ratio < 1
    assert half.alarms == 1 and half.quantile_ratio > 1
    assert "two-point law" in half.result.alarm


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "factor"),
    [
        ("hoeffding-sample-size.vector", "1/2"),
        ("l1-concentration.interval", "1/3"),
        ("model-concentration", "1/4"),
        ("evaluation-error", "1/8"),
        ("optimal-q-hoeffding", "1/4"),
        ("sampling-error.b-sharp", "1/2"),
        ("ucb-regret", "1/10"),
        ("ucb-regret.expected", "1/10"),
        ("ucb-regret.widths", "1/4"),
        ("union-bound", "9/10"),
    ],
)
def test_a_result_passes_and_a_narrowed_one_raises_an_alarm(name, factor):
    true, false = cross_check(library.result(name).statement), cross_check(narrowed(name, factor))
    assert true.passed and true.instances >= 2000
    assert Fraction(factor) < (true.quantile_ratio or true.worst_ratio) <= 1
    assert (false.passed, false.alarms) == (False, 1)
    assert (false.violations, false.counterexample) == (0, None)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["fqi-total-error.a", "fqi-total-error.c-fresh"])
def test_fitted_iterates_break_a_bound_that_forgets_half_of_the_fit_error(name):
    statement, eta = library.result(name).statement, Var("eta")
    assert cross_check(statement).passed
    assert cross_check(replace(statement, claim=statement.claim.subs(eta, eta / 2))).alarms


def test_a_bound_that_fails_exactly_as_often_as_it_may_raises_no_alarm():
    given = [*DRAWS, "p = 1/2"]
    # A law with two equally likely orders is as close to the limit as a claim can be.
    statement = read(r"\Pr(X_1 < X_2) \le p", given)
    findings = [try_on_runs(statement, 2000, seed) for seed in range(8)]
    assert all(found.runs >= 2000 and found.alarm is None for found in findings)
    assert try_on_runs(read(r"\Pr(X_1 < X_2) \le 0.3", DRAWS), 2000, 0).alarm.count("smooth")


def test_the_same_seed_gives_the_same_runs():
    statement = library.result("model-concentration").statement
    assert cross_check(statement) == cross_check(statement) != cross_check(statement, seed=1)


def test_runs_that_break_a_hypothesis_test_nothing():
    exact = norm(P - P_hat) <= 0
    assert not cross_check(state(Pr(exact) >= 1 - delta, [sampled_model, surely(exact)])).alarms


def test_a_line_about_one_sample_is_tried_in_every_run():
    result = library.result("model-concentration").statement
    lines = [state(norm(P - P_hat) <= top, [sampled_model]) for top in (2, 1 / N)]
    check = cross_check(result, lines, instances=400)
    assert [line.alarm is None for line in check.lines] == [True, False]
    assert not check.passed and check.line is None


def test_a_claim_about_every_sample_is_tried():
    assert cross_check(state(surely(norm(P - P_hat) <= 2), [sampled_model]), instances=100).passed
    assert cross_check(state(surely(norm(P - P_hat) <= 1), [sampled_model]), instances=400).alarms


def test_a_witness_that_was_not_tried_raises_no_alarm():
    witness = exists(Q, norm(Q - P_hat @ V) <= 0)
    check = cross_check(state(Pr(witness) >= 1 - delta, [sampled_model]), instances=100)
    assert (check.alarms, check.passed) == (0, False)
    assert "quantifier" in check.result.obstacle


def test_a_variable_without_a_law_is_not_passed():
    u = Var("u", function(SAMPLE, P.sort))(omega)
    check = cross_check(state(Pr(norm(u) >= 0) >= 1 - delta))
    assert not check.passed
    assert "nothing says how u is drawn" in check.result.obstacle


NARROW = """
from pathlib import Path
from pickle import loads

from derivations.library import Topic

wrong = loads(Path(__file__).with_name("statement").read_bytes())
topic = Topic("Mine")
topic.result("narrow", "Narrow", wrong.claim, wrong.given)(lambda: ["It is plain."])
"""


@pytest.mark.slow
def test_an_alarm_is_not_reported_as_a_violation(tmp_path):
    (tmp_path / "statement").write_bytes(pickle.dumps(narrowed("model-concentration", "1/4")))
    (tmp_path / "mine.py").write_text(NARROW)
    (check,) = verify(results=tmp_path / "mine.py", instances=500)
    assert (check.violations, check.alarms, check.sampled) == (0, 1, True)
    assert "raise an alarm for the result" in check.problems[-1]
    assert "false" not in check.problems[-1]


def test_a_line_that_runs_cannot_test_is_named():
    result = library.result("ucb-regret.expected")
    check = cross_check(result.statement, result.lines, instances=200)
    assert check.passed
    (place,) = check.unchecked_lines
    assert "bounded" in check.lines[place].obstacle
