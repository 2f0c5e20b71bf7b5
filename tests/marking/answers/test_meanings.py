"""What an answer is about: its quantity, its left side, its letters and its limits."""

import pytest

from derivations.marking.answers import compare_answer

BELLMAN, SERIES = r"Q^\pi = r + \gamma P V^\pi", r"\sum_{t=0}^\infty \gamma^t"
RANGE = r"0 \le V^\pi \le \frac{R_{\max}}{1-\gamma}"


def verdict(expected, answer, *given):
    return compare_answer(expected, answer, given, timeout=300).verdict


@pytest.mark.parametrize(
    ("expected", "answer", "right"),
    [
        (BELLMAN, "1 = 1", "different"),
        (BELLMAN, r"Q^\pi = Q^\pi", "different"),
        (BELLMAN, r"Q^* = r + \gamma P V^*", "undecided"),
        (BELLMAN, r"Q^\pi = A^\pi + Q^\pi - A^\pi", "undecided"),
        (BELLMAN, r"Q^\pi(s,a) = A^\pi(s,a) + V^\pi(s)", "undecided"),
        (BELLMAN, r"Q^\pi - \gamma P V^\pi = r", "equivalent"),
        (BELLMAN, r"Q^\pi(s,a) = r(s,a) + \gamma \sum_{s'} P(s'|s,a) V^\pi(s')", "equivalent"),
        (rf"{SERIES} = \frac1{{1-\gamma}}", rf"{SERIES} \ge 1", "weaker"),
        (rf"{SERIES} = \frac1{{1-\gamma}}", f"{SERIES} = {SERIES}", "different"),
        (RANGE, r"-1 \le V^\pi \le R_{\max}/(1-\gamma)", "weaker"),
        (r"\gamma^k \le e^{-k(1-\gamma)}", r"\gamma^k \le 1", "weaker"),
        (r"n > 2 \implies n^2 > 4", r"n > 2 \implies n^2 > 4", "equivalent"),
        (r"\gamma < 1", r"\gamma < 2", "weaker"),
        (r"\gamma \ge 1", r"\gamma \ge 5", "stronger"),
    ],
)
def test_true_statements_are_not_thereby_equivalent(expected, answer, right):
    assert verdict(expected, answer) == right


def test_a_letter_that_the_givens_fix_is_no_mere_name():
    assert verdict("10", r"\gamma = 10", r"\gamma = 0.9") == "undecided"


def test_a_signed_quantity_is_not_a_norm():
    assert verdict(r"A^\pi(s,a) \ge -\frac{R_{\max}}{1-\gamma}", r"A^\pi(s,a) \ge 0") == "stronger"
    assert verdict(r"\|Q\| \le \epsilon", r"\|Q\|^2 \le \epsilon^2") == "equivalent"


@pytest.mark.parametrize(
    ("expected", "answer", "right"),
    [
        ("4", "n_{new}/n_{old} = 4", "equivalent"),
        ("4", r"\frac{n(\epsilon/2)}{n(\epsilon)} = 4", "equivalent"),
        ("4", r"\sqrt{n} = 4", "unreadable"),
        ("4", "m^2 = 4", "unreadable"),
        (r"n \ge 4", r"m^2 \ge 4", "unreadable"),
        (r"n \ge 4", r"\epsilon = 4", "unreadable"),
        ("O(1/N)", r"\epsilon^2 = O(1/N)", "unreadable"),
        (r"O(1/\epsilon^2)", r"1/\epsilon = O(1/\epsilon^2)", "unreadable"),
        (r"k \ge 1/\epsilon", r"i = 1/\epsilon", "undecided"),
        (r"V^\pi \le V^*", r"V^\pi = V^*", "stronger"),
        (r"(I-\gamma P^\pi)^{-1} r", r"Q^* = (I-\gamma P^\pi)^{-1} r", "undecided"),
        ("n = 185", r"n \ge 185", "undecided"),
    ],
)
def test_only_a_name_is_dropped_from_the_left(expected, answer, right):
    assert verdict(expected, answer) == right


@pytest.mark.parametrize(
    ("expected", "answer", "right"),
    [
        (r"n \ge 1/\epsilon^2", r"N \ge 1/\epsilon^2", "equivalent"),
        (r"n \ge 1/\epsilon^2", r"N \ge 2/\epsilon^2", "stronger"),
        (r"\gamma^k", r"\gamma^n", "undecided"),
        (r"\log(1/\delta)", r"\log(1/\epsilon)", "different"),
        (r"r(s,a) \le \epsilon", r"r(s',a') \le \epsilon", "undecided"),
        ("1.125", "1,125", "unreadable"),
        ("4", "n' = 4n", "undecided"),
        (r"|S|^2|A|/\epsilon", "S^2 A/eps", "equivalent"),
        (r"n \in [1,100]", r"n \in [1,100]", "equivalent"),
        (r"\gamma < 1/2", "(0, 1/2)", "equivalent"),
        (r"t \ge 0.136", r"t \ge 0.9", "stronger"),
    ],
)
def test_another_notation_is_not_marked_down(expected, answer, right):
    assert verdict(expected, answer) == right


@pytest.mark.parametrize(
    ("expected", "answer", "given", "right"),
    [
        (r"O(|S| + \log(1/\delta))", r"O(1000|S| + \log(1/\delta))", [], "equivalent"),
        (r"O(|S|^2|A| + \log(1/\delta))", "O(|S|^2|A|)", [], "different"),
        ("O(|S|^2)", "O(|S|^2 + |S||A|)", [r"|A| \le |S|"], "equivalent"),
        ("O(|S|^2)", "O(|S||A|)", ["|A| < |S|"], "different"),
        ("O(|S|)", "O(|S||A|)", ["|A| = 2"], "equivalent"),
        (r"O(1/\epsilon)", r"O(1/\epsilon + 1/(1-\gamma))", [r"\epsilon < 1-\gamma"], "equivalent"),
        ("O(n)", r"O(n/(1-\gamma))", [r"\gamma \le 0.9"], "equivalent"),
    ],
)
def test_orders_of_growth_are_taken_within_the_givens(expected, answer, given, right):
    assert verdict(expected, answer, *given) == right
