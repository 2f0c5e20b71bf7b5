"""Bounds that are said to hold with probability at least 1 − δ."""

import pytest

import derivations

pytestmark = pytest.mark.slow

SAMPLED = r"Let $\gamma$ be the discount. We draw $N$ samples for each state-action pair. "
LIKELY = r"With probability at least $1-\delta$, "
ERROR = r"\|Q^\pi - \hat Q^\pi\|_\infty"
SCALE = r"\frac{\gamma R_{\max}}{(1-\gamma)^2}"
TRUE = rf"\[ {ERROR} \le {SCALE} \sqrt{{\frac{{\log(2|S||A|/\delta)}}{{2N}}}}. \]"
TOO_FAST = rf"\[ {ERROR} \le {SCALE} \frac{{\log(1/\delta)}}{{N^2}}. \]"
ENTRY = r"\[ |\hat P(s'|s,a) - P(s'|s,a)| \le \sqrt{\frac{\log(2/\delta)}{2N}}. \]"
ROW = r"\|\hat P(\cdot|s,a) - P(\cdot|s,a)\|_1"
GIVEN = r"% derive: given \text{generative model with } N \text{ samples}" + "\n"
CASES = [
    (SAMPLED + LIKELY + TRUE, "proved"),
    (SAMPLED + LIKELY + TOO_FAST, "suspect"),
    (SAMPLED + LIKELY + ENTRY, "proved"),
    (GIVEN + LIKELY + ENTRY, "proved"),
    (SAMPLED + LIKELY + r"for all $s$ and $a$, " + ENTRY, "suspect"),
    (SAMPLED + r"For each $s$ and $a$, with probability at least $1-\delta$, " + ENTRY, "open"),
    (SAMPLED + LIKELY + TOO_FAST.replace(r"\le", r"\le c"), "open"),
    (SAMPLED + r"For large $N$, with probability at least $1-\delta$, " + TOO_FAST, "open"),
    (SAMPLED + r"With probability at least $1-2\delta$, " + TOO_FAST, "open"),
    (SAMPLED + r"With probability at least $1-\delta/2$, " + TRUE, "open"),
    (SAMPLED + "The estimate uses Laplace smoothing. " + LIKELY + TRUE, "open"),
    (r"Let $\gamma$ be the discount. We draw $N$ samples in all. " + LIKELY + TRUE, "open"),
]


def last_finding(text, folder):
    (folder / "notes.tex").write_text(text, "utf-8")
    return derivations.check(folder / "notes.tex", cache=False, timeout=60).findings[-1]


@pytest.mark.parametrize(("text", "verdict"), CASES)
def test_the_verdict(text, verdict, tmp_path):
    assert last_finding(text, tmp_path).verdict == verdict


def test_a_constant_that_will_do_is_named(tmp_path):
    bound = rf"\[ {ROW} \le c \sqrt{{|S| \log(1/\delta)/N}}. \]"
    found = last_finding(SAMPLED + LIKELY + bound, tmp_path)
    assert (found.verdict, found.message.endswith("c = 2 if δ ≤ 1/e")) == ("open", True)
