"""Steps about trajectories and finite horizons, and the ways to a wrong verdict on them."""

import pytest
from quick import sampled
from step_files import judged, statement_of, true_steps

import derivations
from derivations.judge.decision import judge
from derivations.syntax import ReadError, latex, read

HORIZON = r" ;; \text{finite horizon } H"
TRUE_STEPS = [*true_steps("trajectory"), *true_steps("horizon")]
FALSE_STEPS = [
    r"V^\pi(s) = \mathbb{E}_\pi[R_{t+1} + V^\pi(S_{t+1}) \mid S_t = s]",
    r"V^\pi(s) = \mathbb{E}_\pi[G_{t+1} \mid S_t = s]",
    r"V^\pi(s) = \mathbb{E}_\pi[\sum_{t=0}^n \gamma^t r_t + \gamma^n V^\pi(s_n) \mid s_0 = s]",
    r"\mathbb{E}_\pi[G_t^2 \mid S_t = s] = V^\pi(s)^2",
    # A later condition changes the law of the action before it.
    r"\mathbb{E}_\pi[R_1 \mid S_0 = s, S_1 = s'] = \mathbb{E}_\pi[R_1 \mid S_0 = s]",
    # The first action is forced, so its chance under the policy may be 0.
    r"\mathbb{E}_\pi[\pi(A_0 \mid S_0) \mid S_0 = s, A_0 = a] > 0",
    # A condition within a sum must not make every transition possible.
    r"\sum_{s'} P(s' \mid s,a) \mathbb{E}_\pi[V(S_1) \mid S_0 = s, A_0 = a, S_1 = s']"
    r" = \sum_{s'} V(s')",
    r"\mathbb{E}_\pi[\sum_{t=0}^\infty 2^t \mathbf{1}\{s_t = s_t\} \mid s_0 = s] = -1",
    r"\mathbb{E}_\pi[\sum_{t=0}^\infty c^t r_t \mid s_0 = s] \le \frac{R_{\max}}{1-c} ;; c > 1",
    r"Q^*_h = r_h + P_h V^*_h" + HORIZON,
    r"V^*_{h+1}(s) \le V^*_h(s)" + HORIZON,
    r"V^*_H(s) = 0" + HORIZON,
    r"V^*_h(s) \le (H - h - 1) R_{\max}" + HORIZON + r" \text{ from } 0",
    r"V^*_h(s) \ge 0" + HORIZON + r" ;; \forall h: -1 \le r_h \le 1",
    r"V^\pi_1(s) = V^*_1(s)"
    + HORIZON
    + r" ;; \forall h \ge 2: \pi_h \in \operatorname{greedy}(Q^*_h)",
    r"V_h(s) \ge V^*_h(s)" + HORIZON + r" ;; \forall h: V_h \ge T_h V_{h+1}",
    # It holds of no stage, and there is always one.
    r"\forall h: V^*_h(s) < 0" + HORIZON,
]


@pytest.mark.parametrize("step", sampled(TRUE_STEPS, 18))
def test_a_true_step_is_proved(step):
    assert judged(step).verdict == "proved"


@pytest.mark.parametrize("step", sampled(FALSE_STEPS, 6))
def test_a_false_step_is_refuted(step):
    assert judged(step).verdict == "refuted"


@pytest.mark.parametrize("step", sampled(TRUE_STEPS, 6))
def test_what_is_printed_reads_back(step):
    first = statement_of(step).claim
    assert latex(read(latex(first), step.split(";;")[1:]).claim) == latex(first)


@pytest.mark.parametrize(
    "step",
    [
        r"V^\pi(s) = \mathbb{E}_\pi[r_{t+1} + \gamma V^\pi(s_{t+1}) \mid s_t = s]",
        r"\hat Q^*_h = \hat T_h \hat Q^*_{h+1}" + HORIZON,
        r"\hat Q^* = \hat T \hat Q^*",
    ],
)
def test_what_holds_by_another_convention_is_not_refuted(step):
    claim, *given = step.split(";;")
    verdict = derivations.prove(claim, given=given, timeout=120)
    assert [each.verdict.verdict for each in verdict.readings] == ["refuted", "proved"]


def test_a_chain_of_stages_runs_forwards():
    assert judged(r"P^\pi_{h \to k} \mathbf{1} = \mathbf{1}" + HORIZON).verdict == "proved"


def test_a_counterexample_has_the_fewest_stages_and_a_repair():
    verdict = judge(statement_of(r"V_h^*(s) \le (H - h) R_{\max}" + HORIZON), timeout=120)
    assert verdict.counterexample.shown["H"] == "1"
    assert verdict.repair.change == "a stage is off"


@pytest.mark.parametrize(
    "step",
    [
        r"\mathbb{E}_\pi[V(S_1) \mid S_0 = s, A_0 = a, S_1 = s'] = 7 ;; P(s' \mid s,a) = 0",
        r"V^*_1(s) = 7" + HORIZON + " ;; H = 0",
        r"V^*_h(s) = 7" + HORIZON + " ;; h > H + 1",
    ],
)
def test_what_is_about_nothing_is_vacuous(step):
    assert judged(step).verdict == "vacuous"


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (r"\mathbb{E}_\pi[V(S_{t-1}) \mid S_t = s] = V(s)", "before the start"),
        (r"\mathbb{E}_\pi[R_t \mid S_t = s] = 0", "before the start"),
        (r"\mathbb{E}_\pi[\sum_{t=0}^\infty r_t \mid s_0 = s] \ge 0", "needs a discount"),
        (r"\mathbb{E}_\pi[G_t] = 0", "starts"),
        (r"\mathbb{E}_\pi[G_0 \mid S_0 \sim \mu, A_0 = a] = 0 ;; \mu \in \Delta(S)", "forced"),
        (r"\mathbb{E}_\pi[\sqrt{G_0} \mid S_0 = s] = 0", "linear|ties"),
        (r"V^*_0(s) = 0" + HORIZON, "no stage 0"),
        (r"V^*(s) = 0" + HORIZON, "needs a stage"),
        (r"V^*_1(s) = 0 ;; \text{finite horizon } 0", "at least one stage"),
    ],
)
def test_what_has_no_meaning_is_refused(step, message):
    with pytest.raises(ReadError, match=message):
        statement_of(step)
