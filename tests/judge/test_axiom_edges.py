"""False statements at the edges of the axioms on divergences and random variables."""

import pytest
from step_files import statement_of

from derivations.judge.decision import judge

LAWS = r" ;; p, q \in \Delta(A) ;; q > 0"
IID = r" ;; X_i \in [0,1] \text{ iid}"
INDEPENDENT = r" ;; X_i \in [0,1] \text{ independent}"
MARTINGALE = r" ;; X_i \in [-1,1] \text{ martingale differences}"
SAMPLED = r" ;; \text{generative model with } N \text{ samples}"
EDGES = {
    "pinsker on one point": r"\|p - q\|_1^2 < 2 \mathrm{KL}(p \| q) ;; |A| = 1" + LAWS,
    "pinsker with no factor": r"\|p - q\|_1^2 \le \mathrm{KL}(p \| q)" + LAWS,
    "a variable times itself": r"\mathbb{E}[X_1 X_1] = \mathbb{E}[X_1]^2" + INDEPENDENT,
    "indices that may meet": r"\mathbb{E}[X_n X_1] = \mathbb{E}[X_n] \mathbb{E}[X_1]" + INDEPENDENT,
    "functions that share a variable": (
        r"\mathbb{E}[(X_1 + X_2) X_2] = \mathbb{E}[X_1 + X_2] \mathbb{E}[X_2]" + INDEPENDENT
    ),
    "unequal laws": r"\mathbb{E}[\exp(X_2)] = \mathbb{E}[\exp(X_1)]" + INDEPENDENT,
    "an empty sum": r"\Pr(\sum_{i=1}^{0} X_i \ge 0) \le 1/2" + IID,
    "a difference times itself": r"\mathbb{E}[X_n X_n] = 0" + MARTINGALE,
    "a function of a later difference": r"\mathbb{E}[X_2^2 X_1] = 0" + MARTINGALE,
    "one draw": r"\Pr(\|\hat P - P\| \le 1/2) \ge 1/2 ;; N = 1" + SAMPLED,
    "one state": r"\Pr(\|\hat P - P\| > 0) > 0 ;; |S| = 1" + SAMPLED,
}


@pytest.mark.parametrize("step", EDGES.values(), ids=EDGES)
def test_it_is_not_proved(step):
    verdict = judge(statement_of(step), timeout=120, repair=False, thorough=False)
    assert verdict.verdict in ("refuted", "open")
