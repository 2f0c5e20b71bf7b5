"""The givens that say how random variables are drawn."""

import pytest

from derivations.syntax import ReadError, Scope, latex, read, text

SPELLINGS = {
    "X_i are independent in [0, 1]": [
        r"X_i \in [0, 1] \text{ independent}",
        r"X_1, \dots, X_n \in [0,1] \text{ are mutually independent}",
        "X_i in [0,1] (Independent)",
    ],
    "X_i ∈ [0, 1] iid": [r"X_i \in [0,1] \text{ independent and identically distributed}"],
    "X_i are martingale differences in [−1, 1]": [
        r"X_i \in [-1, 1] \text{ martingale differences}",
        r"X_t \in [-1, 1] \text{ is a martingale difference sequence}",
    ],
    "X is 2-subgaussian": [
        r"X \text{ is } 2\text{-subgaussian}",
        r"X \text{ is } 2-\text{sub-Gaussian}",
    ],
    "X_i are independent and 2-subgaussian": [
        r"X_i \text{ are independent and } 2\text{-subgaussian}",
        "X_i independent, 2-subgaussian",
    ],
}
REFUSED = {
    r"X \text{ is } \sigma^2\text{-subgaussian}": "is this a variance",
    r"X \text{ is subgaussian}": "write X",
    r"X_i \in [0, i] \text{ independent}": "cannot change with i",
    r"X_i \in [-c_i, c_i] \text{ martingale differences}": "cannot change with i",
    r"X_i \text{ independent}": "with a closed interval",
    r"X_i \in [0, 1] \text{ independent martingale differences}": "cannot be combined",
    r"\text{generative model}": "is missing",
}
GENERATIVE = r"\text{generative model with } N \text{ samples}"


@pytest.mark.parametrize(("shown", "spellings"), SPELLINGS.items())
def test_each_spelling_and_what_is_printed_give_one_law(shown, spellings):
    (law,) = {fact for written in spellings for fact in Scope([written]).given}
    assert text(law) == shown
    for printed in (text(law), latex(law)):
        assert Scope([printed]).given == (law,)


@pytest.mark.parametrize(("given", "message"), REFUSED.items())
def test_an_unclear_law_is_refused(given, message):
    with pytest.raises(ReadError, match=message):
        Scope([given])


def test_the_parameter_of_a_subgaussian_law_is_positive():
    assert text(Scope([r"X \text{ is } \sigma\text{-subgaussian}"]).given[0]) == "σ > 0"


def test_a_generative_model_has_independent_rows_and_any_count():
    given = Scope(["a generative model with m samples per state-action pair"]).given
    assert "; ".join(map(text, given)).startswith("m ≥ 1; ")
    assert "P̂ has independent rows" in text(given[-1])


def test_a_generative_model_says_nothing_of_estimated_rewards():
    claim = r"\Pr(\|\hat T Q - T Q\|_\infty \le \epsilon) \ge 1 - \delta"
    with pytest.raises(ReadError, match="only next states"):
        read(claim, [GENERATIVE])
    assert read(claim, [GENERATIVE, r"\hat r := r"])


def test_a_random_power_of_e_is_an_exponential():
    given = [r"X_i \in [0, 1] \text{ iid}"]
    assert read(r"\mathbb{E}[e^{X_1}] \ge 1", given) == read(r"\mathbb{E}[\exp(X_1)] \ge 1", given)
