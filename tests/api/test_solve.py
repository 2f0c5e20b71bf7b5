import json

import pytest
import sympy

import derivations
from derivations.symbols import delta, epsilon, exp, n

HOEFFDING = r"2\exp(-2n\epsilon^2) \le \delta"
MODEL = r"\frac{\gamma}{(1-\gamma)^2} \sqrt{\frac{|S| \log(1/\delta)}{N}} \le \epsilon"
ITERATION = r"\frac{\gamma^k}{1-\gamma} \le \epsilon"
d, e, g, count, S = sympy.symbols("delta epsilon gamma n S")


@pytest.mark.parametrize(
    ("statement", "symbol", "sign", "bound"),
    [
        (HOEFFDING, "n", "≥", sympy.log(2 / d) / (2 * e**2)),
        (HOEFFDING, "eps", "≥", sympy.sqrt(sympy.log(2 / d) / (2 * count))),
        (HOEFFDING, r"\delta", "≥", 2 * sympy.exp(-2 * count * e**2)),
        (MODEL, "N", "≥", g**2 * S * sympy.log(1 / d) / (e**2 * (1 - g) ** 4)),
        (ITERATION, "k", "≥", sympy.log(e * (1 - g)) / sympy.log(g)),
        (r"\epsilon/(1-\gamma) < 3", "epsilon", "<", 3 * (1 - g)),
    ],
)
def test_a_bound_is_inverted_in_both_directions(statement, symbol, sign, bound):
    solution = derivations.solve(statement, symbol, timeout=120)
    assert (solution.verdict, solution.necessary) == ("proved", True)
    assert sign in solution.answer.text
    at = {d: 0.05, e: 0.1, g: 0.9, count: 7, S: 3}
    assert float(solution.bound.subs(at)) == pytest.approx(float(bound.subs(at)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "symbol", "given", "least"),
    [
        (HOEFFDING, "n", ["epsilon = 0.1", "delta = 0.05"], 185),
        (HOEFFDING, "n", ["epsilon = 0.05", "delta = 0.05"], 738),
        (HOEFFDING, "n", ["epsilon = 100", "delta = 0.05"], 1),
        (HOEFFDING, "n", ["epsilon = 0.1"], None),
        ("gamma^k <= epsilon", "k", ["gamma = 0.5", "epsilon = 0.125"], 3),
        ("gamma^k < epsilon", "k", ["gamma = 0.5", "epsilon = 0.125"], 4),
        ("gamma^k <= epsilon", "k", ["gamma = 0.5", "epsilon = 100"], 0),
    ],
)
def test_the_least_integer_is_exact(statement, symbol, given, least):
    solution = derivations.solve(statement, symbol, given, timeout=120)
    assert (solution.verdict, solution.least) == ("proved", least)


def test_a_solution_is_true_only_if_it_is_proved():
    assert derivations.solve("2x <= eps", "x", given="x > 0")
    assert not derivations.solve("2x <=", "x")


def test_half_the_error_takes_four_times_the_samples():
    assert derivations.scaling(HOEFFDING, "n", "epsilon = epsilon/2") == 4


def test_twice_the_horizon_takes_a_little_over_sixteen_times():
    factor = derivations.scaling(MODEL, "N", ["gamma = 0.995"], given=["gamma = 0.99"])
    assert factor == sympy.Rational(158404, 9801)


def test_terms_can_be_solved():
    assert derivations.solve(2 * exp(-2 * n * epsilon**2) <= delta, n, timeout=120).necessary


def test_what_has_no_formula_is_open():
    solution = derivations.solve("k gamma^k <= epsilon", "k", timeout=120)
    assert (solution.verdict, solution.answer) == ("open", None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([HOEFFDING, "--for", "k"], "k is not a symbol"),
        ([HOEFFDING, "--for", "n", "--given", "n = 3"], "n is given"),
        ([HOEFFDING, "--for", "n", "--change", "n = 2n"], "is no change"),
        ([HOEFFDING, "--for", "n", "--given", "1 < x < 0"], "contradict"),
        (["Q <= Q'", "--for", "Q"], "between numbers"),
    ],
)
def test_a_question_that_cannot_be_asked_is_refused(derive, arguments, cause):
    done = derive("solve", *arguments, "--json")
    assert done.returncode == 2
    assert cause in json.loads(done.stdout)["message"]


HORIZON, SPREAD = "H := 1/(1-gamma)", "H/sqrt(n) <= eps (1-gamma)"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "given", "change", "factor"),
    [
        (SPREAD, [HORIZON, "gamma = 0.9"], "gamma = 0.99", 10_000),
        (SPREAD, ["1/(1-gamma) = H", "gamma = 0.9"], "gamma = 0.99", 10_000),
        ("B/sqrt(n) <= eps", [HORIZON, "B := H^2", "gamma = 0.9"], "gamma = 0.99", 10_000),
        ("H/sqrt(n) <= eps", [HORIZON, "gamma = 0.9"], "H = 2H", 4),
        ("1/sqrt(n) <= eps", [HORIZON, "gamma = 0.9"], "eps = eps/H", 100),
        ("1/m <= eps", ["m := 2n"], "eps = eps/2", 2),
    ],
)
def test_what_is_defined_moves_with_a_change(statement, given, change, factor):
    assert derivations.scaling(statement, "n", change, given) == factor


@pytest.mark.parametrize(
    ("given", "change", "cause"),
    [
        ([HORIZON, "gamma = 0.9"], ["gamma = 1.5"], "breaks γ < 1"),
        ([HORIZON, "gamma := 0.9", "gamma > 0.5"], ["gamma = 1.5"], "breaks γ < 1"),
        ([HORIZON], ["gamma = gamma + 1"], "breaks γ < 1"),
        ([HORIZON], ["eps = -eps"], "breaks ε > 0"),
        ([HORIZON, "H <= 50"], ["gamma = 0.99"], "breaks H ≤ 50"),
        ([HORIZON], ["H = 2H"], "H is defined from γ"),
        (["H (1-gamma) = 1"], ["gamma = 0.99"], "write that as a definition"),
        ([HORIZON], ["eps = 1", "eps = 2"], "changed twice"),
    ],
)
def test_a_change_must_keep_the_givens(given, change, cause):
    solution = derivations.solve(SPREAD, "n", given, change)
    assert (solution.verdict, solution.factor) == ("unreadable", None)
    assert cause in solution.message


@pytest.mark.slow
def test_the_least_integer_follows_definitions():
    assert derivations.solve(SPREAD, "n", [HORIZON, "gamma = 0.9", "eps = 1"]).least == 10_000


def test_a_statement_with_two_readings_is_not_solved():
    solution = derivations.solve("1/2 n >= eps", "n")
    assert solution.verdict == "ambiguous"
    assert "1/(2n) ≥ ε or as 1/2 · n ≥ ε" in solution.message


def test_a_deviation_called_t_is_solved_for_as_a_real():
    solution = derivations.solve("t^2 >= 1/4", "t")
    assert (solution.bound, solution.least) == (sympy.Rational(1, 2), None)


@pytest.mark.parametrize(
    ("claim", "given", "answer"),
    [
        (r"n/\log n \ge c", [r"c \ge e"], "n ≥ 2c log(c)"),
        (r"n/\log n \ge c", ["c > 0"], "n ≥ max(2c log(c), 2)"),
        (r"n \ge c \log n + b", ["c > 0", "b > 0"], "n ≥ 2c log(c) + 2b"),
        (
            r"\sqrt{2vL/n} + HL/(3n) \le \epsilon",
            ["v, L, H > 0"],
            "n ≥ max(8v L/ε², 2H L/(3ε))",
        ),
    ],
)
def test_without_a_closed_form_the_answer_is_only_enough(claim, given, answer):
    solution = derivations.solve(claim, "n", given, timeout=120)
    assert (solution.answer.text, solution.necessary) == (answer, False)
