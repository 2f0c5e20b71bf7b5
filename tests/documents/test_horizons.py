"""The finite-horizon model that a text sets, and its names for what is random."""

import pytest
from quick import sampled

import derivations

FINITE = "Consider a finite horizon $H$. "
UNIT = "Episodes have $H$ steps and rewards lie in $[0,1]$. "
NEXT = r"\sum_{s'} P_h(s'|s,a)"
BELLMAN = rf"Then \[Q_h^\pi(s,a) = r_h(s,a) + {NEXT} V_{{h+1}}^\pi(s').\]"
BOUND = r"Then \[V_h^*(s) \le H - h.\]"
CASES = [
    (FINITE + BELLMAN.replace("{h+1}", "h"), "refuted"),
    (FINITE + BELLMAN, "proved"),
    (BELLMAN.replace("+ \\sum", r"+ \gamma \sum"), "proved"),
    (UNIT + r"Put $V^*_H(s) = 0$. " + BOUND, "proved"),
    (UNIT + r"Put $V^*_{H+1}(s) = 0$. " + BOUND, "refuted"),
    (UNIT + BOUND, "ambiguous"),
    (UNIT + BOUND.replace("- h", "- h - 1"), "refuted"),
    (
        rf"\section{{A}} {UNIT} Put $V^*_{{H+1}}(s) = 0$. \section{{B}} {UNIT} Put $V^*_H(s) = 0$. "
        + BOUND,
        "proved",
    ),
    (r"% derive: given \text{finite horizon } H \text{ from } 0" + "\n" + UNIT + BOUND, "proved"),
    (
        r"Let $\delta_t = r_t + \gamma V^\pi(s_{t+1}) - V^\pi(s_t)$. "
        r"Then \[\mathbb{E}_\pi[\delta_t \mid s_t = s, a_t = a] = A^\pi(s,a).\]",
        "proved",
    ),
    (
        r"So \[V^\pi(s) = \mathbb{E}[\sum_{t=0}^\infty \gamma^t r(s_t,a_t) \mid s_0 = s, "
        r"a_t \sim \pi(\cdot|s_t), s_{t+1} \sim P(\cdot|s_t,a_t)].\]",
        "proved",
    ),
    (r"So \[Q^\pi(s,\pi'(s)) = \mathbb{E}_\pi[G_t \mid S_t = s, A_t = \pi'(S_t)].\]", "proved"),
    (
        r"So \[J(\pi') - J(\pi) = \mathbb{E}_{\tau \sim \pi'}"
        r"[\sum_{t=0}^\infty \gamma^t A^\pi(s_t,a_t)].\]",
        "proved",
    ),
]
# Each is true as its author means it, and false in the standard model.
OTHER_MODELS = [
    FINITE + r"Then \[V_h^*(s) = \max_a (r(s,a) + \sum_{s'} P(s'|s,a) V_{h-1}^*(s')).\]",
    FINITE + r"There is a terminal reward. Then \[V_h^*(s) \ge V_{H+1}^*(s) + 1.\]",
    FINITE + r"We have \[V^\pi_H(s) = g(s).\] Then \[V^\pi_H(s) - g(s) = 0.\]",
    FINITE + r"Then \[V_h^*(s) = \log \sum_a \exp Q_h^*(s,a).\]",
    FINITE + r"We minimise costs. Then \[V_h^*(s) = \min_a Q_h^*(s,a).\]",
    r"Cut each episode off at horizon $H$. Then \[V^\pi(s) - V_H^\pi(s) \le "
    r"\gamma^H R_{\max} / (1 - \gamma).\]",
    r"The noise is $z_t$. Then \[\mathbb{E}_\pi[z_t + V(s_t) \mid s_t = s] = V(s).\]",
]


@pytest.fixture
def verdicts(tmp_path):
    def check(text):
        (tmp_path / "notes.tex").write_text(text)
        return [
            finding.verdict for finding in derivations.check(tmp_path / "notes.tex", timeout=120)
        ]

    return check


@pytest.mark.parametrize("case", sampled(CASES, 6))
def test_a_step_is_judged_in_the_model_of_its_section(verdicts, case):
    text, expected = case
    assert verdicts(text)[-1] == expected


@pytest.mark.parametrize("text", sampled(OTHER_MODELS, 7))
def test_another_model_is_not_taken_for_the_standard_one(verdicts, text):
    assert {"refuted", "suspect"}.isdisjoint(verdicts(text))
