"""Steps about order, greedy policies and the Bellman operators."""

import pytest
from quick import sampled
from step_files import judged, true_steps

from derivations import library

NEAR_MISSES = [
    r"TQ \le T^\pi Q",
    r"T(Q + c\mathbf{1}) = TQ + c\mathbf{1} ;; c \in \mathbb{R}",
    r"Q \le Q^* ;; TQ \le Q",
    r"Q^* \le Q + \epsilon\mathbf{1} ;; TQ \le Q + \epsilon\mathbf{1}",
    r"\|T^k V - V^*\| \le \gamma^{k+1} \|V - V^*\|",
    r"\|V^* - V^\pi\| \le 2\|Q - Q^*\| ;; \pi \in \operatorname{greedy}(Q)",
    r"V^{\pi'} \ge V^\pi ;; \pi' \in \operatorname{greedy}(Q)",
    r"A^\pi(s,a) \le 0",
    r"c \max_s V(s) \le c \max_s |V(s)| ;; c \in \mathbb{R}",
]


@pytest.mark.parametrize("step", sampled(true_steps("bellman"), 25))
def test_a_true_step_is_proved(step):
    assert judged(step).verdict == "proved"


@pytest.mark.parametrize("step", NEAR_MISSES)
def test_a_near_miss_is_refuted(step):
    assert judged(step).verdict == "refuted"


def test_a_step_is_proved_though_its_parts_do_not_match_up():
    assert judged(r"\|Q\| + \|TQ^*\| = \|Q^*\| + \|Q\|").verdict == "proved"


def test_a_result_is_recognised_in_other_letters():
    found = judged(r"Q^* \le Q' ;; TQ' \le Q'")
    assert library.result("bellman-monotone.above").title in [line.reason for line in found.proof]
