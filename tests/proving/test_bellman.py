"""Steps about order, greedy policies and the Bellman operators."""

from pathlib import Path

import pytest

from derivations import library
from derivations.judge import judge
from derivations.syntax import read

TRUE_STEPS = Path(__file__).with_name("bellman_steps.txt").read_text("utf-8").splitlines()[1:]
NEAR_MISSES = [
    r"TQ \le T^\pi Q",
    r"T(Q + c\mathbf{1}) = TQ + c\mathbf{1} ;; c \in \mathbb{R}",
    r"Q \le Q^* ;; TQ \le Q",
    r"Q^* \le Q + \epsilon\mathbf{1} ;; TQ \le Q + \epsilon\mathbf{1}",
    r"\|T^k V - V^*\| \le \gamma^{k+1} \|V - V^*\|",
    r"\|V^* - V^\pi\| \le 2\|Q - Q^*\| ;; \pi \in \operatorname{greedy}(Q)",
    r"V^{\pi'} \ge V^\pi ;; \pi' \in \operatorname{greedy}(Q)",
    r"A^\pi(s,a) \le 0",
]


def verdict_on(step):
    claim, *given = step.split(";;")
    return judge(read(claim, given), timeout=120, repair=False)


@pytest.mark.parametrize("step", TRUE_STEPS)
def test_a_true_step_is_proved(step):
    assert verdict_on(step).verdict == "proved"


@pytest.mark.parametrize("step", NEAR_MISSES)
def test_a_near_miss_is_refuted(step):
    assert verdict_on(step).verdict == "refuted"


def test_a_result_is_recognised_in_other_letters():
    found = verdict_on(r"Q^* \le Q' ;; TQ' \le Q'")
    assert library.result("bellman-monotone.above").title in [line.reason for line in found.proof]
