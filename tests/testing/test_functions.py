import math
import sys

import numpy as np
import pytest

import derivations
from derivations import UsageError
from derivations.testing import assert_computes

SAMPLES = r"\log(2/\delta)/(2\epsilon^2)"


def sample_size(eps, delta):
    return math.ceil(math.log(2 / delta) / (2 * eps**2))


def drifted(eps, delta):
    return math.ceil(math.log(1 / delta) / (2 * eps**2))


RIGHT = {
    "vectorised": (np.vectorize(sample_size, otypes=[float]), f"n \\ge {SAMPLES}", ()),
    "for arrays only": (lambda n: n.astype(float) ** -0.5 * np.ones(len(n)), "1/sqrt(n)", ()),
    "rounded up": (sample_size, f"n \\ge {SAMPLES}", ()),
    "not rounded": (lambda eps, delta: np.log(2 / delta) / 2 / eps**2, f"n \\ge {SAMPLES}", ()),
    "rearranged": (
        lambda delta, eps, /: (np.log(2) - np.log(delta)) / (2 * eps * eps),
        SAMPLES,
        (),
    ),
    "digits cancel": (lambda gamma, k: (1 - gamma**k) / (1 - gamma), "(1 - γ^k)/(1 - γ)", ()),
    "a sum": (lambda gamma, k: (1 - gamma**k) / (1 - gamma), r"\sum_{t=0}^{k-1} \gamma^t", ()),
    "cancels only in code": (lambda gamma: 1 / (1 - 2 * gamma + gamma**2), "1/(1 - γ)^2", ()),
    "more exact than the formula": (lambda x: math.log1p(x), "log(1 + x)", "x > 0"),
    "where it is defined": (lambda x: math.sqrt(x), "sqrt(x)", "x in R"),
    "a ceiling at a tie": (lambda n: math.ceil(n * 0.1 * 10), "ceil(0.1 * n * 10)", ()),
    "givens": (lambda p, gamma: min(p, gamma), "b p", ["p in [0, 1]", "p <= gamma", "b = 1"]),
    "a definition": (lambda H, eps: eps * H, "eps/(1 - gamma)", "H := 1/(1 - gamma)"),
    "a list of numbers": (lambda gamma: np.max([gamma, 1 - gamma]), "max(gamma, 1 - gamma)", ()),
    "an array within": (lambda gamma: np.sum(gamma ** np.arange(3)), "1 + gamma + gamma^2", ()),
    "sizes": (lambda S, A, verbose=False: np.array([S * A]), "|S||A|", ()),
}
WRONG = {
    "a constant": (drifted, f"n \\ge {SAMPLES}", ()),
    "rounds the wrong way": (lambda eps: math.floor(1 / eps), "n >= 1/eps", ()),
    "one too many at a tie": (lambda n: n // 2 + 1, "ceil(n/2)", ()),
    "one part in a million": (lambda gamma: 1.000001 / (1 - gamma), "1/(1 - gamma)", ()),
    "a guard near an end": (lambda gamma: 1 / max(1 - gamma, 1e-8), "1/(1 - gamma)", ()),
    "every digit lost": (lambda eps: (1e17 + eps) - 1e17, "eps", ()),
    "half the digits lost": (lambda eps: (1e9 + eps) - 1e9, "eps", ()),
    "a tiny term": (lambda eps: eps**2 + 1e-20, "eps^2", ()),
    "a closed end": (lambda p: p * p / p, "p", "p in [0, 1]"),
    "the first integer": (lambda k: max(k, 1), "k", ()),
    "a large integer": (lambda n: int(np.int32(n) * np.int32(n)), "n^2", ()),
    "negative numbers": (lambda x: x, "|x|", "x in R"),
    "not a number": (lambda gamma: math.nan, "gamma", ()),
    "nothing": (lambda gamma: None, "gamma", ()),
    "a symbol that the formula lacks": (lambda eps, delta: eps / delta, "eps", ()),
}


@pytest.mark.parametrize("case", RIGHT)
def test_a_right_function_passes(case):
    assert_computes(*RIGHT[case])


@pytest.mark.parametrize("case", WRONG)
def test_a_wrong_function_fails(case):
    with pytest.raises(AssertionError, match="but the formula"):
        assert_computes(*WRONG[case])


def failure(*arguments):
    with pytest.raises(AssertionError) as caught:
        assert_computes(*arguments)
    return str(caught.value)


def test_the_report_has_a_call_that_can_be_repeated():
    call, _, rest = failure(drifted, f"n \\ge {SAMPLES}").partition(" returns ")
    pairs = (pair.split("=") for pair in call.removeprefix("drifted(").rstrip(")").split(", "))
    arguments = {name: float(value) for name, value in pairs}
    values = drifted(**arguments), sample_size(**arguments)
    assert rest.startswith("{}, but the formula, in whole numbers, gives {}\n".format(*values))


def test_the_function_is_printed_beside_the_formula():
    pytest.importorskip("latexify")
    assert r"\frac{1}{\delta}" in failure(drifted, SAMPLES)


def test_the_report_does_without_latexify(monkeypatch):
    monkeypatch.setitem(sys.modules, "latexify", None)
    report = failure(drifted, SAMPLES)
    assert "formula:  log(2/δ)/(2ε²)" in report
    assert "function:" not in report


def test_the_report_names_the_likely_cause():
    assert "it rounds up" in failure(sample_size, SAMPLES)
    assert "loses digits" in failure(*WRONG["every digit lost"])
    assert "extreme" in failure(*WRONG["a guard near an end"])
    assert_computes(*WRONG["a guard near an end"][:2], given="gamma <= 0.999")


def test_library_bounds():
    def model_error(gamma, eps_P, r_max=1.0):
        return gamma * eps_P * r_max / (1 - gamma) ** 2

    def steps(discount, eps):
        return math.ceil(math.log(1 / (eps * (1 - discount))) / (1 - discount))

    assert_computes(model_error, derivations.result("model-error.a"))
    assert "but the formula" in failure(model_error, derivations.result("model-error.b"))
    result = derivations.result("value-iteration.steps")
    assert_computes(steps, result, "R_max = 1", names={"discount": "gamma"}, bound_on="k")
    names = {"gap": "norm_Q_minus_Q_prime"}
    assert_computes(
        lambda gamma, gap: gamma * gap, derivations.result("bellman-contraction"), names=names
    )


def test_a_function_for_arrays_is_held_to_its_value_too():
    assert "returns" in failure(lambda n: 2 / n.astype(float), "1/n")
    assert "returns" in failure(np.vectorize(drifted), SAMPLES)


@pytest.mark.parametrize(
    "function",
    [
        lambda eps, delta: np.sum(np.log(2 / delta) / (2 * eps**2)),
        lambda eps, delta: np.log(2 / np.asarray(delta).mean()) / (2 * eps**2),
        lambda eps, delta: math.log(2 / delta) / (2 * np.max(eps) ** 2),
        lambda eps, delta: np.cumsum(np.log(2 / delta) / (2 * eps**2)),
    ],
)
def test_entries_of_an_array_must_not_affect_each_other(function):
    assert "but entry by entry" in failure(function, SAMPLES)


def test_a_function_for_single_numbers_is_given_no_arrays():
    def larger(gamma: float):
        return np.array([gamma, 1 - gamma]).max()

    assert_computes(larger, "max(gamma, 1 - gamma)")


def test_a_check_that_would_test_nothing_fails():
    assert "no point" in failure(lambda x: x, "x", ["x > 1", "x < 0"])


@pytest.mark.parametrize(
    ("function", "formula", "message"),
    [
        (lambda accuracy: accuracy, "eps", "names="),
        (lambda eps: eps, "eps * gamma", "no parameter for gamma"),
        (lambda gamma: gamma, "gamma Q", "numbers alone"),
        (3, "3", "not a function"),
    ],
)
def test_a_mismatch_of_symbols_is_explained(function, formula, message):
    with pytest.raises(UsageError, match=message):
        assert_computes(function, formula)


def test_the_bound_of_a_likely_event_is_the_one_within_it():
    def radius(S, A, N, delta):
        return math.sqrt(S / N) * (1 + math.sqrt(math.log(S * A / delta)))

    result = derivations.result("model-concentration")
    assert_computes(radius, result)
    with pytest.raises(AssertionError):
        assert_computes(lambda S, A, N, delta: 1 - delta, result)
