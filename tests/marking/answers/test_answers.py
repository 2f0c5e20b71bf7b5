"""Answers judged in this process. The cases in the files are model-labelled."""

import json
import pickle
from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from quick import sampled

import derivations
from derivations.judge.inquiry import Inquiry
from derivations.marking.answers import compare_answer

FILES = sorted(Path(__file__).parent.glob("*.jsonl"))
LINES = [line for file in FILES for line in file.read_text("utf-8").splitlines()]
HOEFFDING = r"n \ge \frac{\log(2/\delta)}{2\epsilon^2}"


def compare(expected, answer, *given, **options):
    return compare_answer(expected, answer, given, timeout=300, **options)


@pytest.mark.parametrize("case", sampled(map(json.loads, LINES), 10), ids=lambda case: case["id"])
def test_labelled_answer(case):
    assert compare(case["expected"], case["answer"], *case["given"]).verdict == case["label"]


@pytest.mark.parametrize(
    ("expected", "answer", "hint"),
    [
        (HOEFFDING, "n >= ln(2/delta)/(4*eps^2)", "Your n is half of"),
        (HOEFFDING, "n >= ln(1/delta)/(2*eps^2)", "inside the logarithm"),
        (HOEFFDING, "n <= ln(2/delta)/(2*eps^2)", "wrong way"),
        (r"\frac{\gamma}{(1-\gamma)^2}", "gamma/(1-gamma)", "One factor of 1/(1−γ) is missing"),
        ("O(1/N)", "O(1/sqrt(N))", "As N → ∞, it is too large"),
    ],
)
def test_feedback_names_the_slip(expected, answer, hint):
    assert hint in compare(expected, answer).feedback


def test_only_the_detail_states_a_numeric_key():
    result = compare("185", "370")
    assert result.feedback == "Your number is too large."
    assert "185" in result.detail
    assert pickle.loads(pickle.dumps(result)) == result


def test_tolerance_is_relative_and_off_by_default():
    key = "158404/9801"
    assert compare(key, "16").verdict == "different"
    assert compare(key, "16", tolerance=Fraction(2, 100)).verdict == "equivalent"
    assert compare(key, "16", tolerance=Fraction(1, 200)).verdict == "different"


@pytest.mark.parametrize(
    "answer", ["4 squared", "half of 4", "4 or 16", "not 4", "4 epsilom", "4" + " " * 10_000, "4 +"]
)
def test_no_lucky_match(answer):
    assert compare("4", answer).verdict == "unreadable"


def test_symbols_are_not_set_aside_as_words():
    assert compare("2", "2 a gamma", "a \\in (0, 1)").verdict == "different"
    assert compare(r"2\epsilon", r"For accuracy $\epsilon$ it is 2ε").verdict == "equivalent"
    assert compare("4", "(b) 4").verdict == "equivalent"


def test_an_unsolved_condition_with_a_power_is_told_apart():
    key = r"k \ge \frac{\log(1/(\epsilon(1-\gamma)))}{\log(1/\gamma)}"
    assert compare(key, "gamma^k <= eps").verdict == "weaker"


def test_contradictory_givens_do_not_make_every_answer_right():
    result = compare(r"\gamma", "7", r"\gamma > 2")
    assert (result.verdict, result.bad_key) == ("unreadable", True)


def test_an_answer_that_is_undefined_is_not_equivalent():
    assert compare("1", "(k - 1)/(k - 1)").verdict == "different"


@pytest.mark.parametrize("expected", [r"\frac{\epsilon}{2}", r"\frac{1}{2\epsilon}"])
def test_readings_that_disagree_go_to_a_person(expected):
    assert compare(expected, r"1/2 \epsilon").verdict == "undecided"


def test_the_reading_that_is_right_is_named():
    assert compare(r"\frac{\epsilon}{2}", r"1/2 \epsilon").other_reading.text == "1/2 · ε"
    assert compare(r"1/2 \epsilon", r"1/2 \epsilon").verdict == "equivalent"


def test_a_remote_reading_only_excuses():
    assert compare(r"\frac{\epsilon}{2}", "1/2*eps").verdict == "equivalent"
    assert compare(r"\frac{1}{2\epsilon}", "1/2*eps").verdict == "undecided"


@pytest.mark.slow
def test_a_search_that_the_clock_ends_marks_nothing_down(monkeypatch):
    def late(inquiry, *_, **__):
        inquiry.cut_short = True

    monkeypatch.setattr(Inquiry, "proof", late)
    result = compare(HOEFFDING, "n >= ln(1/delta)/(2*eps^2)")
    assert (result.verdict, result.timed_out) == ("undecided", True)


@pytest.mark.slow
def test_formulas_may_be_sympy():
    x = sympy.Symbol("x", positive=True)
    assert derivations.compare(sympy.sqrt(x**2 + 2 * x + 1), x + 1).verdict == "equivalent"
    assert derivations.compare(x >= 2, "x >= 1").verdict == "weaker"
    assert derivations.compare("4", 2 * x, [sympy.Eq(x, 2)]).verdict == "equivalent"
    assert derivations.compare(sympy.sin(x), x).bad_key
    assert derivations.review(x**2 + 1 > x, "$x + 1 < x$").verdict == "wrong"
    with pytest.raises(derivations.UsageError, match="must be text"):
        derivations.review("1 < 2", x > 1)


@pytest.mark.slow
def test_a_batch_keeps_its_order_and_survives_a_bad_line(derive):
    rows = [{"id": n, "expected": "4", "answer": a} for n, a in enumerate(["4x", "5", "4x"])]
    done = derive("compare", "--batch", "-", stdin="\n".join([*map(json.dumps, rows), "{"]))
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(r["id"], r["verdict"], r.get("evidence")) for r in records] == [
        (0, "equivalent", "proved"),
        (1, "different", "proved"),
        (2, "equivalent", "proved"),
        (None, "unreadable", None),
    ]
    assert done.returncode == 0


@pytest.mark.parametrize("arguments", [["4"], ["4", "4", "--tolerance", "lots"]])
def test_bad_usage(derive, arguments):
    done = derive("compare", *arguments)
    assert (done.returncode, done.stderr[:6]) == (2, "error:")
