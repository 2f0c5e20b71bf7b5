"""A step with a counterexample is a mistake only if no usual hypothesis would save it."""

import pytest

from derivations.documents import split
from derivations.documents.context import Context
from derivations.documents.doubts import Doubts
from derivations.documents.questions import Questions
from derivations.documents.reading import read_document
from derivations.documents.weighing import weigh
from derivations.syntax import Notation


def doubt(prose, step):
    """About the step, as the second link of a chain."""
    left = step.split("&")[0]
    text = rf"As ever $\gamma < 1$. \section{{A}} {prose} \[{left} = {step.replace('&', '')}\]"
    document = read_document(split(text), Notation(), ())
    line, context, doubts = document.lines[-1], Context(document), Doubts(document)
    filters = context.filters(line, set())
    case = Questions(document).case(line, filters, doubts.gravest(line, filters), doubts.mentions)
    weighed = weigh(case, 0, 300)
    assert weighed.verdict.verdict == "refuted"
    return weighed.doubt and weighed.doubt.reason


@pytest.mark.parametrize(
    ("prose", "step", "reason"),
    [
        ("One more sweep leaves $V$ alone.", r"\|V - V^*\| &= \|TV - V^*\|", "V = V*"),
        ("The algorithm halts at $\\pi$.", r"TV^\pi &\le V^\pi", "π ∈ greedy(Q*)"),
        ("Here $V$ is a certificate.", r"T(TV) &\le TV", "V ≥ TV"),
        ("Iterate $V_{k+1} = TV_k$ from the ceiling.", r"V_{k+1} &\le V_k", "V₀ ≥ TV₀"),
        ("The agent is paid once.", r"V^*(s) &\le R_{\max}", "V* ≤ R_max"),
        ("By now $k$ is past the horizon.", r"\gamma^k \|V\| &\le \frac12 \|V\|", "k ≥ 10"),
        ("We have centred $V$.", r"\max_s V(s) &= \|V\| + \sum_s V(s)/7", "V = 0"),
        ("Our $\\pi$ flips a coin.", r"|A| V^\pi(s) &= \sum_a Q^\pi(s,a)", "no small change"),
    ],
)
def test_a_hypothesis_in_any_words_saves_a_step(prose, step, reason):
    assert reason in doubt(prose, step)


@pytest.mark.parametrize(
    ("prose", "step"),
    [
        ("A black box hands us $V$.", r"\|TV - V^*\| &\le \gamma^2 \|V - V^*\|"),
        ("The iterates $V_k$ get better.", r"\|TV_k - V^*\| &\le \gamma^2 \|V_k - V^*\|"),
        ("We cannot see $V^*$, only $V$.", r"\|V - V^*\| &\ge \|V - TV\| + \|TV - V^*\|"),
        ("Let $\\pi$ be any policy, and let $\\pi'$ be better.", r"TV^\pi &\le V^\pi"),
        ("For any $V$,", r"\|V - V^*\| &= \|TV - V^*\|"),
    ],
)
def test_a_slip_is_refuted_whatever_else_is_said(prose, step):
    assert doubt(prose, step) is None
