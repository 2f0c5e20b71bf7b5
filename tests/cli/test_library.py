import json
from fractions import Fraction

import pytest
import sympy
from in_process import run_derive

import derivations
from derivations import UsageError, library
from derivations.results.bound_values import in_figures
from derivations.verdicts.prose import readable


def test_list_as_json():
    records = [json.loads(line) for line in run_derive("list", "--json").stdout.splitlines()]
    assert [record["id"] for record in records] == [result.name for result in library.results()]
    (record,) = (record for record in records if record["id"] == "model-error.a")
    assert record["status"] == "proved"
    assert r"(1 - \gamma)^2" in record["statement"]


def test_show_gives_hypotheses_proof_and_axioms():
    shown = derivations.show("Bellman-Optimality")
    assert "bellman-optimality.unique" in shown
    assert "Suppose that TQ = Q" in shown
    assert "[bellman-contraction]" in shown
    assert "banach: Banach's theorem" in shown
    assert not {"$", "\\"} & set(shown)


@pytest.mark.parametrize("command", ["show", "eval", "verify"])
def test_a_wrong_id_gets_a_suggestion(command):
    run = run_derive(command, "model-eror")
    assert (run.returncode, run.stdout) == (2, "")
    assert "did you mean model-error?" in run.stderr


@pytest.mark.parametrize(
    ("prose", "text"),
    [
        (r"worth $c/(1-\gamma)$", "worth c/(1−γ)"),
        (r"$\|\hat P\|_\infty \le R_{\max}$", "‖P̂‖∞ ≤ R_max"),
        (r"$\pi^\star$ and $\gamma^{k+1}$", "π* and γ^{k+1}"),
        ("costs $5, 10% & more", "costs $5, 10% & more"),
    ],
)
def test_prose_in_a_terminal(prose, text):
    assert readable(prose) == text


@pytest.mark.parametrize(
    ("id", "values", "figures"),
    [
        ("model-error.a", {"gamma": 0.9, "epsilon_P": "1/10", "R_max": 1}, "9"),
        ("model-error.b", {"γ": "9e-1", "eps_P": Fraction(1, 10), "rmax": "1"}, "4.5"),
        ("value-bound", {"gamma": "0.7", "R_max": 1}, "3.33333333333 (exactly 10/3)"),
        (
            "hoeffding-sample-size.inversion",
            {"b": 1, "epsilon": "0.1", "delta": "0.05"},
            "184.443972706 (exactly 50*log(40))",
        ),
        (
            "contraction-unrolling",
            {"k": 2, "gamma": "0.5", "e_0": 8, "epsilon_0": 2, "epsilon[1]": 10},
            "13",
        ),
        (
            "contraction-unrolling.uniform",
            {"k": "1e12", "gamma": "0.9", "e_0": 8, "epsilon": 1},
            "10",
        ),
        (
            "ucb-regret",
            {"T": 1000, "A": 5, "delta": "0.1"},
            "678.614042441 (exactly 200*sqrt(log(100000)))",
        ),
    ],
)
def test_eval(id, values, figures):
    assert in_figures(derivations.eval(id, **values)) == figures


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"gamma": 1}, "needs γ < 1"),
        ({"R_max": "-1"}, "needs R_max > 0"),
        ({"epsilon_P": 3}, "≤ 2"),
        ({"epsilon_P": -1}, "≥ 0"),
        ({"gamma": "0,9"}, "must be a number"),
        ({"gamma": "1/0"}, "must be a number"),
        ({"gamma": float("nan")}, "must be a number"),
        ({"gamma": "1e-999999999"}, "must be a number"),
        ({"gamma": "exit()"}, "must be a number"),
        ({"gama": 0.5}, "did you mean gamma"),
        ({"γ": 0.5}, "given twice"),
    ],
)
def test_eval_refuses(change, words):
    with pytest.raises(UsageError, match=words):
        derivations.eval("model-error.a", **{"gamma": 0.9, "epsilon_P": 0.1, "R_max": 1} | change)


@pytest.mark.parametrize(
    ("id", "values", "words"),
    [
        ("model-error.a", {"gamma": 0.5}, "R_max and epsilon_P"),
        ("model-error", {}, "has parts"),
        ("simulation-lemma", {}, "gives no number"),
        ("bellman-invertible", {}, "gives no number"),
        ("contraction-unrolling", {"k": 1.5}, "whole number"),
        ("contraction-unrolling", {"k": 10**12}, "at most"),
        ("evaluation-operator", {"gamma": 0.5, "norm_v": -1}, "cannot be negative"),
        ("bellman-residual", {"gamma": 0.5, "rho": -1}, "needs ρ ≥ 0"),
        ("stopping-rule", {"gamma": 0.5, "rho": -1}, "needs ρ ≥ 0"),
        ("reward-perturbation", {"gamma": 0.5, "eps_r": 2, "R_max": 1}, "needs ε_r ≤ R_max"),
        ("iterate-bound", {"B": 1, "gamma": 0.5, "R_max": 1, "eta": 0}, "needs B ≥"),
        ("occupancy-measure.flow", {"gamma": 0.5, "mu_s": 2}, "is a probability"),
        ("l1-concentration.interval", {"X": -2, "n": 1, "delta": 0.5}, "non-empty set"),
        ("l1-concentration.interval", {"X": 2.5, "n": 1, "delta": 0.5}, "whole number"),
        ("fqi-total-error.c-fresh", {"k": 7, "K": 5}, "needs k ≤ K"),
        ("hoeffding-sample-size.vector", {"a": 1, "b": 0, "X": 1, "n": 1, "δ": 0.5}, "cannot hold"),
        ("fqi-total-error.c", {"eta": -1}, "needs η ≥ 0"),
        ("hoeffding-sample-size", {"n": 1, "eps": 0.1, "delta": 0.1}, "give a and b to check"),
        ("hoeffding-sample-size", {"n": 1, "eps": 0.1, "delta": 0.1, "a": 0, "b": 1}, "needs n ≥"),
    ],
)
def test_eval_says_what_it_needs(id, values, words):
    with pytest.raises(UsageError, match=words):
        derivations.eval(id, **values)


def test_eval_from_the_command_line():
    run = run_derive("eval", "value-bound", "gamma", "=", "0.7", "R_max=1", "--json")
    assert json.loads(run.stdout) == {"id": "value-bound", "value": 10 / 3, "exact": "10/3"}


def test_a_bound_is_plain_sympy():
    bound = derivations.result("value-bound").bound
    assert bound.subs({"gamma": sympy.Rational(1, 2), "R_max": 3}) == 6


@pytest.mark.slow
def test_verify_as_json(derive):
    run = derive("verify", "geometric-series", "--json")
    finite, infinite = map(json.loads, run.stdout.splitlines())
    assert (run.returncode, finite["id"]) == (0, "geometric-series.finite")
    assert (finite["status"], finite["violations"]) == ("proved", 0)
    assert finite["instances"] >= 2000
    assert 0.9 < finite["worst_ratio"] <= 1
    assert "worst_ratio" not in infinite


@pytest.mark.slow
def test_verify_fails_when_a_result_is_not_checked():
    run = run_derive("verify", "value-bound.optimal", "--timeout", "0.001")
    assert run.returncode == 1
    assert "FAILED value-bound.optimal: not checked" in run.stdout


def verified(tmp_path, statement, step):
    (tmp_path / "mine.py").write_text(
        "from derivations.library import Topic\n"
        "from derivations.symbols import gamma\n"
        "from derivations.tactics import calc, have\n"
        "topic = Topic('Mine')\n"
        f"topic.result('mine', 'Mine', {statement})(lambda: [{step}])\n"
    )
    (check,) = derivations.verify(results=tmp_path / "mine.py", instances=100)
    return check


@pytest.mark.slow
def test_a_false_result_fails_twice(tmp_path):
    check = verified(tmp_path, "gamma <= gamma**2", "calc(gamma).le(gamma**2)")
    assert (check.status, check.passed) == ("failed", False)
    assert check.violations
    assert "not proved" in check.problems[0]
    assert "is false at" in check.problems[1]


@pytest.mark.slow
def test_a_proved_result_fails_if_no_instance_meets_its_hypotheses(tmp_path):
    check = verified(tmp_path, "gamma > 3, [gamma > 2]", "have(gamma > 3)")
    assert (check.status, check.problems) == ("proved", ("no instance met the hypotheses",))


@pytest.mark.slow
def test_a_proof_may_take_zero_log_zero_to_be_zero():
    assert [check.passed for check in derivations.verify("gibbs", instances=500)] == [True, True]


def test_no_listed_result_is_an_axiom():
    listed = [json.loads(line) for line in run_derive("list", "--json").stdout.splitlines()]
    assert {record["status"] for record in listed} == {"proved"}


@pytest.mark.slow
def test_a_result_on_samples_is_tested_statistically():
    run = run_derive("verify", "l1-concentration", "--instances", 200)
    rows = [line.split() for line in run.stdout.splitlines()[1:3]]
    assert (run.returncode, [row[1] for row in rows]) == (0, ["proved", "proved"])
    assert all(0 < float(row[-1]) < 1 for row in rows)
    assert "tested statistically" in run.stdout
