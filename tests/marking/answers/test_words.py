"""Words are passed over only if they are neutral, or agree with the key."""

import pytest

from derivations.marking.answers import compare_answer

B = r"\frac{\log(2/\delta)}{2\epsilon^2}"
COUNT, ERROR = rf"n \ge {B}", r"\|Q^* - \hat Q^*\| \le 2\epsilon"


def verdict(expected, answer):
    return compare_answer(expected, answer, timeout=300).verdict


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        ("4", "It grows by a factor of four."),
        ("4", "4× as many samples as before"),
        ("4", r"If $\epsilon$ is halved, $n$ is multiplied by 4."),
        ("4", r"Since $n \propto 1/\epsilon^2$, it grows by a factor of 4."),
        (r"3\log(1/\delta)", r"three times $\log(1/\delta)$"),
        (r"1/(1-\gamma)", r"For $R_{\max} = 1$ it is 1/(1-gamma)"),
        (COUNT, f"${B}$ samples or more"),
        (COUNT, f"The number of samples for accuracy $\\epsilon$ is at least ${B}$"),
        (COUNT, rf"For ${COUNT}$ the error is at most $\epsilon$ with probability $1-\delta$."),
        (COUNT, rf"Setting $2e^{{-2n\epsilon^2}} \le \delta$ gives ${COUNT}$"),
        (ERROR, "The error does not exceed 2ε"),
        ("it decreases by a factor of 4", "4 times fewer"),
        ("the count $n$ is at least $185$", "at least 185"),
    ],
)
def test_words_that_agree_are_passed_over(expected, answer):
    assert verdict(expected, answer) == "equivalent"


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        *(
            ("4", answer)
            for answer in (
                "4 times fewer samples", "it drops 4-fold", "4 more samples", "it grows by 4",
                "4 per cent", "4 orders of magnitude", "at least 4", "4 times the horizon",
                "4 by the horizon", "4 to the n", "twenty-four times", "—4", "4 vezes menos",
                r"\boxed{4} \text{ times fewer}", r"$4$ $\epsilon$", "on the order of 4",
            )
        ),
        (COUNT, f"fewer than ${B}$ samples"),
        (COUNT, f"${B}$ is an upper bound"),
        (COUNT, rf"${COUNT}$ where $\delta = 2\epsilon$"),
        (COUNT, "A log(2/delta)/(2 eps^2)"),
        (ERROR, r"The loss is at least $2\epsilon$"),
        ("0.9", r"With $\gamma = 0.9$ we get 10"),
        (r"R_{\max}/(1-\gamma)", r"For $R_{\max} = 1$ it is 1/(1-gamma)"),
        ("4n", "4 times as many"),
        ("it decreases by a factor of 4", "4 times more"),
        (r"half of $\epsilon$", r"\epsilon"),
    ],
)  # fmt: skip
def test_any_other_word_goes_to_a_person(expected, answer):
    assert verdict(expected, answer) == "unreadable"


def test_a_wrong_answer_in_known_words_is_wrong():
    assert verdict("4", "It grows by a factor of 2") == "different"
    assert verdict(r"n \ge 185", "at least 100 samples") == "weaker"


def test_more_than_may_or_may_not_be_strict():
    assert verdict(r"n \ge 185", "more than 184 samples") == "undecided"
