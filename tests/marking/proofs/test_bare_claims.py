"""A claim is not proved by stating it, nor is a proof faulted for stating it first."""

import pytest

from derivations.marking.proofs import review_proof

CLAIM, SQUARE = r"x + 1/x \ge 2", r"$(x-1)^2 \ge 0$"
RESIDUAL = r"\|V - V^*\| \le \frac{\|V - TV\|}{1-\gamma}"
ESTIMATE = r"$\|V - V^*\| \le \epsilon + \|TV - V^*\|$"


@pytest.mark.parametrize(
    ("proof", "verdict"),
    [
        (f"Obviously ${CLAIM}$.", "gap"),
        (rf"$2 + 1/2 \ge 2$. So ${CLAIM}$.", "undecided"),
        (r"$x + 1/x = (x^2+1)/x \ge 2$.", "undecided"),
        (rf"$(x-2)^2 \ge 0$, so ${CLAIM}$.", "undecided"),
        (f"${CLAIM}$, so {SQUARE}, which is true.", "undecided"),
        (f"{SQUARE}, so ${CLAIM}$.", "complete"),
        (f"Claim: ${CLAIM}$. Proof: {SQUARE}, so ${CLAIM}$.", "complete"),
        (f"Show that $${CLAIM}.$$ We have {SQUARE}, so ${CLAIM}$.", "complete"),
        (f"Claim: ${CLAIM}$. Proof: ${CLAIM}$.", "gap"),
        (f"{SQUARE}. Equality means $x + 1/x = 2$.", "undecided"),
        (rf"\sout{{{SQUARE}}}, so ${CLAIM}$.", "unreadable"),
    ],
)
def test_a_claim_that_algebra_settles_still_needs_a_proof(proof, verdict):
    assert review_proof(CLAIM, proof, ["x > 0"], timeout=600).verdict == verdict


def test_a_mere_sign_is_no_work():
    claim, given = r"2\exp(-2n\epsilon^2) \le \delta", r"n \ge \log(2/\delta)/(2\epsilon^2)"
    proof = rf"Since $n \ge 1$, we get ${claim}$."
    assert review_proof(claim, proof, [given], timeout=600).verdict == "gap"


@pytest.mark.parametrize(
    ("proof", "statuses"),
    [
        (rf"Write $\epsilon$ for $\|V - TV\|$. Then {ESTIMATE}.", ["defined", "holds"]),
        (rf"We have {ESTIMATE}, where $\epsilon = \|V - TV\|$.", ["holds", "assumed"]),
        (r"$V^*$ is the unique solution of $$V = TV.$$", ["assumed"]),
    ],
)
def test_an_abbreviation_or_a_condition_is_no_false_step(proof, statuses):
    assert [step.status for step in review_proof(RESIDUAL, proof, timeout=600).steps] == statuses
