"""A verdict is about what the author meant: stated ranges, and every sensible reading."""

from dataclasses import replace
from pathlib import Path

import pytest
import sympy
from in_process import run_derive
from quick import sampled

from derivations.evidence import refute
from derivations.judge import decision as judging
from derivations.judge.ambiguity import judge_readings
from derivations.syntax import ReadError, interpretations, read

LINES = Path(__file__).with_name("reading_steps.txt").read_text("utf-8").splitlines()


def verdict_on(claim, *given):
    nothing = {"on_found": lambda: None, "on_refuted": lambda _: None}
    return judge_readings(interpretations(claim, given), seed=0, timeout=120, **nothing)


@pytest.mark.parametrize("line", sampled([line for line in LINES if not line.startswith("#")], 8))
def test_verdict(line):
    expected, *given, claim = line.split(" ;; ")
    assert verdict_on(claim, *given).verdict == expected


def symbol(name, **assumptions):
    return sympy.Symbol(name, **assumptions)


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (symbol("t", real=True) >= 0, "refuted"),
        (symbol("t") ** 2 >= symbol("t"), "refuted"),
        (symbol("t") >= 0, "proved"),
        (symbol("n", positive=True) >= 1, "refuted"),
        (symbol("n", integer=True) >= 1, "refuted"),
        (symbol("n") >= 1, "proved"),
        (symbol("epsilon", real=True) > 0, "refuted"),
        (symbol("gamma", nonnegative=True) > 0, "refuted"),
        (symbol("gamma", positive=True) < 1, "proved"),
        (sympy.Sum(1, (symbol("i"), 1, symbol("n", positive=True))) >= 1, "proved"),
    ],
    ids=str,
)
def test_the_assumptions_of_a_sympy_symbol_decide_its_sign_and_whether_it_is_whole(claim, expected):
    assert verdict_on(claim).verdict == expected


def test_a_proof_names_the_defaults_that_it_needs():
    verdict = verdict_on("gamma eps < eps", "delta < 1/2")
    assert [default.text for default in verdict.defaults] == ["γ < 1", "ε > 0"]
    assert "by default: γ < 1, ε > 0" in repr(verdict)
    assert verdict.as_dict()["defaults"] == [r"\gamma < 1", r"\epsilon > 0"]


def test_a_refutation_names_the_defaults_that_its_instance_keeps_to():
    assert "by default: 0 < γ < 1, n ∈ ℤ, n ≥ 1" in repr(verdict_on("gamma > 1/n"))


def test_an_ambiguous_claim_shows_each_reading_and_exits_with_3():
    done = run_derive("prove", "1/2 n <= 1")
    assert done.returncode == 3
    lines = [line.strip() for line in done.stdout.splitlines()]
    assert [line for line in lines if line.startswith(("reading", "claim", "to mean"))] == [
        "reading 1 is proved: it always holds",
        "claim: 1/(2n) ≤ 1",
        "to mean this: put the whole denominator in brackets",
        "reading 2 is refuted: it can be false",
        "claim: 1/2 · n ≤ 1",
        "to mean this: write · or * after the denominator",
    ]


def test_pi_is_known_by_bounds_which_refute_nothing():
    readings = verdict_on(r"\pi > 3.141592").readings
    assert [reading.verdict.verdict for reading in readings] == ["refuted", "open"]


def test_too_many_readings_are_refused():
    with pytest.raises(ReadError, match="more than 64 readings"):
        interpretations(" + ".join(f"1/{number} n" for number in range(2, 10)) + " > 0")


def test_the_judge_does_not_take_a_counterexample_on_trust(monkeypatch):
    of_another_claim = refute(read("gamma > 1/2"))
    assert of_another_claim.counterexample is not None
    monkeypatch.setattr(judging, "refute", lambda *_, **__: replace(of_another_claim))
    assert judging.judge(read("gamma > 0")).verdict == "proved"
