import pytest

from derivations import UsageError
from derivations.testing import assert_computes, assert_no_looser, from_paper

PAPER = r"""\newcommand{\eps}{\varepsilon}
Let $H := \frac{1}{1 - \gamma}$ be the horizon.
\begin{theorem}[Main]\label{thm:main}
Suppose that $c > 0$ and $\|Q - Q^*\| \le c$. Then
\begin{equation}
  \label{eq:main} % \label{eq:old}
  \|V^* - V^\pi\| \le c H^2.
\end{equation}
\end{theorem}
We get
\begin{align}
  x &= 2 \eps \label{eq:first} \\
  y &= 3 \eps b \label{eq:second}
\end{align}
where $b > 1$.
"""


@pytest.fixture
def paper(tmp_path):
    (tmp_path / "paper.tex").write_text(PAPER, "utf-8")
    return tmp_path / "paper.tex"


@pytest.mark.parametrize("label", ["thm:main", "eq:main"])
def test_code_is_held_to_the_paper(paper, label):
    bound = from_paper(paper, label)
    assert bound.given == ("c > 0", r"\|Q - Q^*\| \le c", r"H := \frac{1}{1 - \gamma}")
    assert_computes(lambda c, gamma: c / (1 - gamma) ** 2, bound)
    with pytest.raises(AssertionError, match=f"from: paper.tex:5, {label}"):
        assert_computes(lambda c, gamma: c / (1 - gamma) ** 3, bound)


def test_a_bound_is_compared_under_the_papers_hypotheses(paper):
    assert_no_looser(from_paper(paper, "thm:main"), than="c/(1 - gamma)^3")
    with pytest.raises(AssertionError, match=r"(?s)looser.*from: paper\.tex"):
        assert_no_looser(from_paper(paper, "thm:main"), than="c/(1 - gamma)")


def test_a_label_takes_its_own_row(paper):
    assert from_paper(paper, "eq:first").formula == r"2 \varepsilon"
    assert from_paper(paper, "eq:second").given == ("b > 1",)


@pytest.mark.parametrize("label", ["thm:mian", "eq:old"])
def test_a_label_that_is_not_there(paper, label):
    with pytest.raises(UsageError, match=f"no formula with the label {label}"):
        from_paper(paper, label)


@pytest.mark.parametrize(
    ("environment", "body", "formula", "given"),
    [
        ("align", "\\label{o}\nA &= 1/n \\\\\n\\label{x}\nB &= 2/n", "2/n", ()),
        ("align", r"A &= 1/n \label{x} \\ B &= 2/n \label{o}", "1/n", ()),
        ("align", "\\label{x}\nB &\\le 1/n \\\\\n&\\le 2/n", r"B \le 1/n", ()),
        ("eqnarray", "B &\\le& 1/n \\label{x} \\\\\n&\\le& 2/n", r"B \le 1/n", ()),
        ("align", "B &= 1/n \\nonumber \\\\\n&\\quad + 2 \\label{x}", "1/n + 2", ()),
        (
            "equation",
            r"\label{x}\begin{split} B &\le 1/n \\ &\le 2/n \end{split}",
            r"B \le 1/n \le 2/n",
            (),
        ),
        ("equation", r"A = 1/n, \qquad B = 2/n \label{x}", r"A = 1/n \text{ and } B = 2/n", ()),
        ("equation", r"2n \ge 4 \implies n \ge 2 \label{x}", r"2n \ge 4 \implies n \ge 2", ()),
        (
            "equation",
            r"B = L/n, \quad n \ge 3, \quad L = 2 \label{x}",
            "L/n",
            (r"n \ge 3", "L = 2"),
        ),
        ("equation", r"2^k \ge 8 \quad \forall k \ge 3 \label{x}", r"2^k \ge 8", (r"k \ge 3",)),
    ],
)
def test_a_label_means_the_row_that_latex_numbers(paper, environment, body, formula, given):
    paper.write_text(f"We get\n\\begin{{{environment}}}\n{body}\n\\end{{{environment}}}\n")
    found = from_paper(paper, "x")
    assert (found.formula, found.given) == (formula, given)
