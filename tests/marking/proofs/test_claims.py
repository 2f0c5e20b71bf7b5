"""What a proof claims, as against what it mentions; and the claim in disguise."""

import pytest

from derivations.judge.inquiry import Inquiry
from derivations.marking.proofs import review_proof, solver

FIXED_POINTS = ("TV = V", "TV' = V'")
CONTRACTION = r"$\|V - V'\| = \|TV - TV'\| \le \gamma \|V - V'\|$."
SQUARE = r"$\gamma^2 \le \gamma \le 1$."


def review(claim, proof, *given):
    return review_proof(claim, proof, given, timeout=600)


@pytest.mark.parametrize(
    ("proof", "verdict"),
    [
        (r"$x \ge 0$: $|x| = x$. $x < 0$: $|x| = -x > x$.", "complete"),
        (r"$x \ge 0$. Then $|x| = x$. $x < 0$. Then $|x| = -x > x$.", "complete"),
        (r"$x \ge 0 \implies |x| = x$. $x < 0 \implies |x| = -x > x$.", "complete"),
        (r"Either $|x| = x$ or $|x| = -x$.", "undecided"),
        (r"We can rule out $|x| < x$.", "undecided"),
    ],
)
def test_a_label_or_a_branch_is_no_false_step(proof, verdict):
    assert review(r"|x| \ge x", proof, r"x \in \mathbb{R}").verdict == verdict


def test_a_branch_that_is_not_used_costs_nothing():
    proof = rf"{CONTRACTION} So $\gamma \ge 1$ or $\|V - V'\| = 0$. Hence $V = V'$."
    assert review("V = V'", proof, *FIXED_POINTS).verdict == "complete"


@pytest.mark.parametrize(
    ("proof", "verdict"),
    [
        (rf"{SQUARE} Note: $\gamma = 2$ would break this.", "complete"),
        (rf"In our code $\gamma = 0.9$. {SQUARE}", "complete"),
        (rf"The loop stops once $\gamma^k \le \epsilon$. {SQUARE}", "undecided"),
        (rf"Think of $\gamma = 1/2$, where $\gamma^2 = 1/4$. {SQUARE}", "complete"),
        (rf"Is $\gamma^2 \ge \gamma$? No: {SQUARE}", "undecided"),
        (rf"I first thought that $\gamma^2 \ge \gamma$. {SQUARE}", "undecided"),
        (rf"{SQUARE} Hence $\gamma \le \gamma^2$.", "undecided"),
        (rf"Clearly $\gamma \le \gamma^2$. {SQUARE}", "wrong"),
    ],
)
def test_an_aside_is_no_false_step(proof, verdict):
    assert review(r"\gamma^2 \le 1", proof).verdict == verdict


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        (r"$\|V - V'\| = 0$", "gap"),
        (r"$\max_s |V(s) - V'(s)| \le 0$", "gap"),
        (r"$TV = TV'$", "undecided"),
        (r"$V \le V'$ and $V' \le V$", "undecided"),
    ],
)
def test_the_claim_in_other_terms_is_no_progress(line, verdict):
    assert review("V = V'", f"Obviously {line}. Hence $V = V'$.", *FIXED_POINTS).verdict == verdict


def test_a_given_that_may_hold_for_every_index_marks_nothing_down():
    result = review(
        "x_2 = 4 x_0", "$x_2 = 2 x_1 = 4 x_0$", r"\forall k: x_k > 0", "x_{k+1} = 2 x_k"
    )
    assert result.verdict == "undecided"


def test_a_search_that_the_clock_ends_gives_no_mark(monkeypatch):
    proof = Inquiry.proof

    def late(inquiry, *arguments, **options):
        inquiry.cut_short = True
        return proof(inquiry, *arguments, **options)

    monkeypatch.setattr(Inquiry, "proof", late)
    monkeypatch.setattr(solver, "_kept", {})
    result = review(r"\gamma^2 \le 1", SQUARE)
    assert (result.verdict, result.timed_out) == ("undecided", True)
