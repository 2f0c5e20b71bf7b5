import pytest
import sympy

import derivations
from derivations import UsageError
from derivations.testing import (
    assert_equivalent,
    assert_no_looser,
    assert_proved,
    assert_refuted,
    assertions,
)
from derivations.testing.asking import Asker
from derivations.testing.meaning import compare
from derivations.testing.standing import Contrast, Reply, Standing
from derivations.testing.stated_bounds import read_together
from derivations.verdicts.verdict import Verdict

ERROR = r"\|Q - Q^*\|"
SAMPLES = "n >= log(2/delta)/(2 eps^2)"
# The new bound, the old one, and what the new one is.
CHANGES = [
    ("(log(2) - log(delta))/eps^2", "log(2/delta)/eps^2", "equivalent"),
    ("gamma/(1 - gamma)", "1/(1 - gamma)", "tighter"),
    ("1/(1 - gamma)^2", "1/(1 - gamma)", "looser"),
    ("eps^2", "eps", "different"),
    (rf"{ERROR} \le 2\epsilon", rf"{ERROR} \le \epsilon", "looser"),
    (r"\epsilon \ge \|Q^* - Q\|", rf"{ERROR} \le \epsilon", "equivalent"),
    (rf"{ERROR} < \epsilon", rf"{ERROR} \le \epsilon", "tighter"),
    (rf"{ERROR} \ge \epsilon", rf"{ERROR} \ge 2\epsilon", "looser"),
    (rf"{ERROR} \ge \epsilon", rf"{ERROR} \le \epsilon", "different"),
    (rf"(1 - \gamma){ERROR} \le \epsilon", rf"{ERROR} \le \epsilon/(1 - \gamma)", "equivalent"),
    (rf"(1 - \gamma){ERROR} \le 2\epsilon", rf"{ERROR} \le \epsilon/(1 - \gamma)", "looser"),
    (r"\|Q - Q'\| \le \epsilon", rf"{ERROR} \le \epsilon", "different"),
    (r"Q - \epsilon \le Q^*", r"Q \le Q^* + \epsilon", "equivalent"),
    (r"0 \le Q^\pi \le 2R_{\max}/(1-\gamma)", r"0 \le Q^\pi \le R_{\max}/(1-\gamma)", "looser"),
    (r"Q^\pi \le R_{\max}/(1-\gamma)", r"0 \le Q^\pi \le R_{\max}/(1-\gamma)", "looser"),
    ("2 n eps^2 >= log(2/delta)", SAMPLES, "equivalent"),
    ("n >= log(1/delta)/(2 eps^2)", SAMPLES, "tighter"),
    ("2 n eps^2 >= log(4/delta)", SAMPLES, "looser"),
    ("log(4/delta)/(2 eps^2)", SAMPLES, "looser"),
    ("log(4/delta)/(2 eps^2) <= n", "log(2/delta)/(2 eps^2) <= n", "looser"),
    ("gamma^2 <= 3", "gamma <= 1", "undecided"),  # both are true, and that is not enough
    ("Q = 2Q'", "Q' = Q", "different"),
    ("Q = Q'", "Q' = Q", "equivalent"),
    ("Q <= Q^*", "V <= V^*", "different"),
]


@pytest.mark.parametrize(("new", "old", "kind"), CHANGES)
def test_how_two_bounds_compare(new, old, kind):
    assert compare(Asker(0, 60), *read_together([new, old], ())).kind == kind


def test_a_false_claim_fails_with_its_counterexample():
    assert_proved("x + 1/x >= 2", given=["x > 0"])
    with pytest.raises(AssertionError, match=r"(?s)refuted.*counterexample: x = -"):
        assert_proved("x + 1/x >= 2", given="x < 0")


def test_only_a_counterexample_refutes():
    assert_refuted("gamma^2 >= gamma")
    for claim, verdict in (("gamma^2 <= gamma", "proved"), ("gamma <=", "unreadable")):
        with pytest.raises(AssertionError, match=verdict):
            assert_refuted(claim)


def test_contradictory_givens_prove_nothing():
    with pytest.raises(AssertionError, match="vacuous"):
        assert_proved("x > 0", ["x > 1", "x < 0"], accept_evidence=True)
    with pytest.raises(AssertionError, match="vacuous"):
        assert_equivalent("x", "2x", ["x > 1", "x < 0"], accept_evidence=True)


def test_open_passes_only_on_evidence_that_the_test_accepts(monkeypatch):
    monkeypatch.setattr(assertions, "prove", lambda *_, **__: Verdict("open", tried=500))
    assert_proved("a hard claim", accept_evidence=True)
    with pytest.raises(AssertionError, match="accept_evidence=True"):
        assert_proved("a hard claim")
    with pytest.raises(AssertionError):
        assert_refuted("a hard claim")
    monkeypatch.setattr(assertions, "prove", lambda *_, **__: Verdict("open", tried=0))
    with pytest.raises(AssertionError):
        assert_proved("a hard claim", accept_evidence=True)


def test_a_comparison_says_when_it_rests_on_numbers():
    tested, refuted = Reply(Standing.TESTED), Reply(Standing.REFUTED)
    assert Contrast(tested, refuted).headline == "tighter on every instance tried"
    assert Contrast(tested, tested).headline == "undecided"


def test_a_looser_bound_fails_with_values():
    assert_no_looser("gamma/(1 - gamma)", "1/(1 - gamma)")
    with pytest.raises(AssertionError, match=r"(?s)is looser.*counterexample: γ = "):
        assert_no_looser("1/(1 - gamma)", "gamma/(1 - gamma)")


def test_bounds_may_be_results_or_plain_sympy():
    first, second = derivations.result("model-error.a"), derivations.result("model-error.b")
    assert_no_looser(second, first)
    assert_equivalent(r"\gamma \epsilon_P R_{\max}/(1 - \gamma)^2", first)
    with pytest.raises(AssertionError, match="is looser"):
        assert_equivalent(first, second)
    x = sympy.Symbol("x", positive=True)
    assert_equivalent(sympy.log(x**2), "2 log(x)")


def test_an_unreadable_bound_is_pointed_at():
    with pytest.raises(UsageError, match=r"(?s)unreadable.*\^"):
        assert_equivalent("1/(1 - gamma", "1")
