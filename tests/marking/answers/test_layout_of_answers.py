"""Line breaks, bullets, glosses, rounding and chains in an answer; and what it is about."""

from fractions import Fraction

import pytest

from derivations.marking.answers import compare_answer

B = "log(2/delta)/(2 eps^2)"
COUNT, LOSS = f"n >= {B}", r"\|Q^* - \hat Q^*\| \le 2\epsilon"
NORM, HORIZON = r"\|Q^\pi\|", r"\frac{R_{\max}}{1-\gamma}"
WORKING = rf"{NORM} \le \frac{{\|r\|}}{{1-\gamma}}"


@pytest.mark.parametrize(
    ("expected", "answer", "verdict"),
    [
        ("10", "1/(1-0.9)\n10", "equivalent"),
        ("4", "2 +\n2\n= 4", "equivalent"),
        ("20", "4\n5", "unreadable"),
        (COUNT, f"2exp(-2n eps^2) <= delta\n{COUNT}", "equivalent"),
        (COUNT, "$$n \\ge \\frac{1}{2\\epsilon^2}\n\\log\\frac2\\delta$$", "equivalent"),
        ("4", "- 4", "unreadable"),
        ("-4", "- $4$", "unreadable"),
        ("4", "–4", "unreadable"),
        ("4", "-4", "different"),
        ("0.5", "0.5 (1/2)", "equivalent"),
        ("185", "185 (184.4)", "unreadable"),
        ("8", "(2) 4", "unreadable"),
        ("4", "2 (2)", "unreadable"),
        ("1/gamma", r"$$\frac{1}{\gamma} \qquad (3)$$", "equivalent"),
        ("2 - 2gamma", "2 (1 - gamma)", "equivalent"),
        ("185", "n = 184.4 ≈ 185", "unreadable"),
        ("1/3", "0.33...", "undecided"),
        ("1/3", "about 0.5", "different"),
        (COUNT, "ln(2/δ)/(2e²)", "undecided"),
        (HORIZON, "V <= R_max/(1-gamma)", "undecided"),
        (rf"{NORM} \le {HORIZON}", rf"{WORKING} \le {HORIZON}", "equivalent"),
        (rf"{NORM} \le {HORIZON}", rf"{WORKING} \le 2{HORIZON}", "weaker"),
        (rf"{NORM} \le {HORIZON}", rf"{NORM} \le 0 \le {HORIZON}", "unreadable"),
        ("4", "~~4~~", "unreadable"),
        ("4", r"\cancel{4}", "unreadable"),
    ],
)
def test_layout_is_not_arithmetic(expected, answer, verdict):
    assert compare_answer(expected, answer, timeout=300).verdict == verdict


@pytest.mark.parametrize(
    ("expected", "answer", "verdict"),
    [
        ("4", "N_2/N_1 = 4", "equivalent"),
        ("4", "n_old/n_new = 4", "unreadable"),
        ("4", "n(eps)/n(eps/2) = 4", "unreadable"),
        ("4", "eps = 4", "undecided"),
        ("4", "the error grows by a factor of 4", "unreadable"),
        ("4", "4 times larger error", "unreadable"),
        ("4", "epsilon grows 4 times", "unreadable"),
        ("4", "Halving the error needs 4 times as many samples", "equivalent"),
        ("gamma > 1/2", "gamma = 0.5", "undecided"),
        ("gamma > 1/2", "gamma is exactly 1/2", "unreadable"),
        (COUNT, f"n_min = {B}", "equivalent"),
        (COUNT, f"n_max = {B}", "unreadable"),
        (COUNT, f"error >= {B}", "unreadable"),
        (COUNT, f"{COUNT} with probability delta", "unreadable"),
        (LOSS, "we need 2 eps samples", "unreadable"),
    ],
)
def test_an_answer_must_be_about_what_the_key_is(expected, answer, verdict):
    assert compare_answer(expected, answer, timeout=300).verdict == verdict


@pytest.mark.parametrize(
    ("answer", "tolerance", "rounded"),
    [
        ("0.67", None, True),
        ("0.666", None, True),
        ("0.65", None, False),
        ("0.67", Fraction(1, 1000), False),
    ],
)
def test_a_rounded_decimal_is_different_and_says_so(answer, tolerance, rounded):
    found = compare_answer("2/3", answer, tolerance=tolerance, timeout=300)
    assert (found.verdict, found.rounded) == ("different", rounded)
