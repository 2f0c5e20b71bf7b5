"""Written proofs judged in this process. The cases in the files are model-labelled."""

import json
from pathlib import Path

import pytest
from misses import assert_decided, known_miss
from quick import sampled

from derivations.marking.proofs import review_proof

LINES = Path(__file__).with_name("labelled_proofs.jsonl").read_text("utf-8").splitlines()
INFORMAL = Path(__file__).with_name("informal_proofs.jsonl").read_text("utf-8").splitlines()
VALUE_BOUND = r"\|Q^\pi\|_\infty \le \frac{R_{\max}}{1-\gamma}"
SMALL = r"\gamma^2 \le 1"


def review(claim, proof, *given, **options):
    return review_proof(claim, proof, given, timeout=600, **options)


@pytest.mark.parametrize("case", sampled(map(json.loads, LINES), 11), ids=lambda case: case["id"])
def test_labelled_proof(case):
    result = review(case["claim"], case["proof"], *case["given"])
    assert result.verdict == case["label"]
    assert result.verdict != "wrong" or result.line == case["line"]


def informal(line):
    case = json.loads(line)
    marks = [known_miss] if case["id"] in ("n14", "n20", "n28", "n33", "n38") else []
    return pytest.param(case, id=case["id"], marks=marks)


@pytest.mark.slow
@pytest.mark.parametrize("case", [*map(informal, INFORMAL)])
def test_a_complete_proof_in_an_informal_style_is_not_marked_down(case):
    assert_decided(review(case["claim"], case["proof"], *case["given"]).verdict, "complete")


def test_steps_after_a_false_one_are_judged_on_their_own():
    proof = "$\\gamma \\ge 2$.\r\nSo $2\\gamma \\ge 4$.\r\nAlso $\\delta > 0$ and $\\gamma < 0$."
    steps = review(SMALL, proof).steps
    assert [(step.line, step.status) for step in steps[:3]] == [
        (1, "false"),
        (2, "follows"),
        (3, "holds"),
    ]
    assert steps[3].status == "false"


@pytest.mark.parametrize("ending", [r".\end{align*}", r"\end{align*}"])
def test_a_new_sentence_after_a_display_is_no_reason_for_it(ending):
    proof = rf"\begin{{align*}} \gamma^2 &\le \gamma \\ &\le 1 {ending} Since so, $\gamma^2 \le 1$."
    assert review(SMALL, proof).verdict == "complete"


def test_rearranged_givens_do_not_earn_a_step_of_several_moves():
    given = r"k \ge \frac{\log(1/\epsilon)}{1-\gamma}"
    proof = r"We have $(1-\gamma)k \ge \log(1/\epsilon)$. So $\gamma^k/\epsilon \le 1$."
    assert review(r"\gamma^k \le \epsilon", proof, given).verdict == "undecided"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("closing", "verdict"), [("So the two are comparable.", "gap"), ("Now rearrange.", "undecided")]
)
def test_only_closing_words_that_make_a_move_may_finish_a_proof(closing, verdict):
    claim = r"\|Q - Q^*\| \le \frac{\|TQ - Q\|}{1-\gamma}"
    proof = (
        r"$\|TQ - Q\| \le \|TQ - TQ^*\| + \|Q^* - Q\| \le \gamma\|Q - Q^*\| + \|Q^* - Q\| "
        rf"= (1+\gamma)\|Q - Q^*\| \le 2\|Q - Q^*\|$. {closing}"
    )
    assert review(claim, proof).verdict == verdict


def test_a_power_is_not_taken_for_a_new_name():
    proof = r"Put $u = 2\epsilon$. Then $\exp(-2n\epsilon) = e^{-nu} \le 1$."
    assert review(r"\exp(-2n\epsilon) \le 1", proof).steps[1].status == "holds"


def test_a_supposition_is_not_a_false_step():
    result = review(SMALL, r"Suppose $\gamma \le 1/2$. Then $\gamma^2 \le 1/4$.")
    assert result.verdict == "undecided"


def test_a_line_that_is_defined_nowhere_gives_nothing():
    assert review(VALUE_BOUND, r"We have $\frac{1}{0} = 2$.").verdict == "undecided"


def test_an_unreadable_step_is_not_passed_over():
    result = review(SMALL, r"$\gamma^2 \le \gamma \le 1$, and $\gamma + \le \oops$.")
    assert result.verdict == "undecided"


def test_a_result_that_is_not_allowed_is_a_gap():
    assert review(SMALL, "$1 = 1$", allowed=["no-such-result"]).bad_key
    claim = r"\|TQ - TQ'\| + \|T^\pi Q - T^\pi Q'\| \le 2 \gamma \|Q - Q'\|"
    proof = r"""We have $\|TQ - TQ'\| \le \gamma \|Q - Q'\|$
        and $\|T^\pi Q - T^\pi Q'\| \le \gamma \|Q - Q'\|$. Add them."""
    assert review(claim, proof, allowed=["bellman-contraction"]).verdict == "complete"
    assert review(claim, proof, allowed=[]).verdict == "gap"


@pytest.mark.slow
def test_the_command_names_the_false_line(derive, tmp_path):
    (tmp_path / "proof.tex").write_text("Clearly\n$\\gamma \\ge 1$.", encoding="utf-8-sig")
    done = derive("review", SMALL, "proof.tex", "--json")
    assert (done.returncode, json.loads(done.stdout)["line"]) == (1, 2)
    assert derive("review", SMALL, "missing.tex").returncode == 2


def test_a_line_that_holds_only_in_its_case_is_not_called_wrong():
    proof = r"There are two cases. For $x$ positive, $|x| = x$. For the rest, $|x| = -x$."
    assert review(r"|x| \ge x", proof, r"x \in \mathbb{R}").verdict == "undecided"


def test_a_remark_after_the_claim_is_reached_is_no_supposition():
    claim, given = r"p(1-p) \le \frac14", r"p \in [0,1]"
    square = r"$p(1-p) = \frac14 - (p - \frac12)^2 \le \frac14$"
    assert review(claim, f"{square}, with equality at $p = 1/2$.", given).verdict == "complete"
    assert review(claim, r"Take $p = 1/2$. Then $p(1-p) = \frac14$.", given).verdict == "undecided"


@pytest.mark.slow
@known_miss
def test_another_part_of_the_result_to_be_proved_is_not_called_circular():
    proof = r"""$V^\pi(s) = \sum_a \pi(a|s) Q^\pi(s,a) \le \sum_a \pi(a|s) Q^*(s,a)
        \le \max_a Q^*(s,a) = V^*(s)$"""
    assert_decided(review(r"V^\pi \le V^*", proof).verdict, "complete")
