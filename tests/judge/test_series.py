"""Steps about sums, products, series, limits and recursions."""

import pytest
from misses import assert_decided, known_miss
from quick import sampled
from step_files import judged, statement_of, true_steps

from derivations import library
from derivations.syntax import read
from derivations.tactics.proposals.antidifference import antidifference
from derivations.tactics.proposals.envelopes import LOWER, UPPER, recursions

# Each has a closed form or a bound that is proposed, and a side condition that fails.
UNTRUE_STEPS = [
    r"\sum_{t=0}^\infty c^t = \frac{1}{1-c} ;; c \ge 2",
    r"\sum_{t=k}^{n} \gamma^t = \frac{\gamma^k - \gamma^{n+1}}{1-\gamma}",
    r"x_n \le c^n x_0 ;; c \in \mathbb{R} ;; \forall k: x_{k+1} \le c x_k",
    pytest.param(  # the series may diverge
        r"\sum_{t=0}^\infty \gamma^t x_t \le \frac{1}{1-\gamma} ;; \forall k: x_k \le 1",
        marks=known_miss,
    ),
]


@pytest.mark.parametrize("step", sampled(true_steps("series"), 25))
def test_a_true_step_is_proved(step):
    assert judged(step).verdict == "proved"


@pytest.mark.slow
@pytest.mark.parametrize("step", UNTRUE_STEPS)
def test_a_failed_side_condition_stops_the_proof(step):
    assert_decided(judged(step).verdict, "refuted")


@pytest.mark.parametrize(
    ("summand", "kind"),
    [
        (r"t^2 \gamma^{2t+1}", "geometric"),
        (r"\gamma^{n-t}", "geometric"),
        (r"t^2", "polynomial"),
        (r"1/(t(t+2))", "telescoping"),
        (r"\gamma^t (x_t - \gamma x_{t+1})", "telescoping"),
        (r"1/t^2", None),
        (r"\gamma^t x_t", None),
    ],
)
def test_a_sum_is_named_for_its_kind(summand, kind):
    claim = statement_of(rf"\sum_{{t=1}}^n {summand} = 0 ;; \forall k: x_k \ge 0").claim
    found = antidifference(claim.args[0].args[2])
    assert (found and found.kind) == kind


@pytest.mark.parametrize(
    ("recursion", "side"),
    [
        (r"\forall k: x_{k+1} \le \gamma x_k + \epsilon", UPPER),
        (r"\forall k \ge 1: \epsilon \ge x_k - \gamma x_{k-1}", UPPER),
        (r"\forall k: 2 \gamma x_k - 2 x_{k+1} \le 1", LOWER),
    ],
)
def test_a_recursion_is_read_in_any_spelling(recursion, side):
    (found,) = recursions(read("x_0 = 0", [recursion]).given)
    assert (found.side, str(found.factor), str(found.start)) == (side, "γ", "0")


def test_the_upper_limit_of_a_contraction_is_proved_to_exist():
    result = library.result("contraction-unrolling.limsup")
    assert result.proof.conclusion == result.statement.goal
