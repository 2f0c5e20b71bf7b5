"""Slips, suggested points, milestones and the words of the feedback."""

import pytest

from derivations.marking.proofs import review_proof

CLAIM = r"\|V - V^*\| \le \frac{\|V - TV\|}{1-\gamma}"
TRIANGLE = r"\|V - V^*\| \le \|V - TV\| + \|TV - V^*\|"
CONTRACTION = r"\|TV - V^*\| \le \gamma \|V - V^*\|"
ITERATION = r"\forall k: V_{k+1} = T V_k"


def review(proof, claim=CLAIM, given=(), **options):
    return review_proof(claim, proof, given, timeout=600, **options)


def test_a_slip_is_the_false_step_and_costs_little():
    slip = CONTRACTION.replace(r"\le", "=")
    found = review(f"${TRIANGLE}$.\nAlso ${slip}$.\nSo ${CLAIM}$.")
    assert (found.verdict, found.line, found.slip, found.share) == ("wrong", 2, True, 0.9)
    assert "It holds with ≤ in place of =" in found.feedback


def test_a_typo_that_the_next_line_takes_back_is_a_slip():
    found = review(
        r"$(x+1)^2 - 1 = x^2 + 3x = x^2 + 2x \ge x^2 + x \ge x$", r"(x+1)^2 - 1 \ge x", ["x > 0"]
    )
    assert (found.verdict, found.slip) == ("wrong", True)


def test_a_mistake_that_is_built_on_is_no_slip():
    found = review(rf"$\|V - V^*\| \le \|V - TV\|$, so ${CLAIM}$.")
    assert (found.verdict, found.slip, found.share) == ("wrong", False, 0)
    assert found.account == "Nothing is established. The first false step is on line 1."


def test_a_tie_is_only_a_remark():
    strict = CONTRACTION.replace(r"\le", "<")
    found = review(f"${TRIANGLE}$ and ${strict}$, so ${CLAIM}$.")
    assert found.verdict == "complete"
    assert "need not be strict" in found.feedback


@pytest.mark.parametrize(
    ("proof", "earned"),
    [
        (f"We have ${TRIANGLE}$.", (True, False)),
        (r"We have $\gamma \|V - V^*\| \ge \|V^* - TV\|$.", (False, True)),
        (r"Suppose $V = V^*$. Then $\|V - V^*\| = 0$.", (False, False)),
    ],
)
def test_a_milestone_is_earned_by_establishing_it(proof, earned):
    assert review(proof, milestones=[TRIANGLE, CONTRACTION]).milestones == earned


def test_feedback_has_the_writers_letters_and_plain_numbers():
    claim = r"\|T^\pi V - T^\pi V'\| \le \gamma \|V - V'\|"
    found = review(r"$\|T_\pi u - T_\pi w\| \le \frac{\gamma}{1+\gamma} \|u - w\|$", claim)
    assert found.feedback.startswith("On line 1, ‖T_π u − T_π w‖ ≤ γ/(1+γ) ‖u − w‖ is false")
    assert "u = 0 and w = 1, the left side is 1/2 and the right side is 1/3" in found.feedback


def test_a_sequence_is_shown_by_the_terms_that_matter():
    claim = r"\|V_k - V^*\| \le \gamma^k \|V_0 - V^*\|"
    found = review(r"$\|V_1 - V^*\| \le \gamma^2 \|V_0 - V^*\|$", claim, [ITERATION])
    assert "V₀ = " in found.feedback
    assert "V₁ = " in found.feedback
    assert "•" not in found.feedback


def test_an_earlier_part_may_be_used_where_the_library_may_not():
    proof = (
        f"${TRIANGLE}$, and by part (a) "
        r"$\|TV - TV^*\| \le \gamma \|V - V^*\|$ and $TV^* = V^*$."
    )
    options = {"allowed": ["bellman-optimality"]}
    earlier = [(r"\|TV - TV'\| \le \gamma \|V - V'\|", ())]
    assert review(proof, earlier=earlier, **options).verdict == "complete"
    assert review(proof, **options).verdict != "complete"
