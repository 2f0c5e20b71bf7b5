import json
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import derivations
from derivations.cli import app
from derivations.documents import checker, workers
from derivations.documents.deciding import _with_suprema
from derivations.documents.mending_steps import Mended
from derivations.documents.page import mathml
from derivations.documents.suspicion import Suspicion
from derivations.documents.weighing import Weighed
from derivations.runtime.workers import Failed
from derivations.terms import lam, linear, mdp, ops, state
from derivations.verdicts.verdict import Verdict

NOTES = r"""Suppose that
\[ \|V - V'\| \le \epsilon. \]
Then
\begin{align*}
  \|TV - TV'\| &\le \gamma \|V - V'\| \\
               &\le \gamma \epsilon \\
               &\le \gamma^2 \epsilon.
\end{align*}
\section{<script>alert(1)</script>}
Act greedily on the table. Then
\[ T^\pi Q = TQ. \]
% derive: false
\[ 1 = 2 \]
% derive: skip
\[ 2 = 3 \]
So $x \le (y$.
"""


@pytest.fixture
def verdicts(tmp_path):
    def check(text, name="notes.tex"):
        (tmp_path / name).write_text(text, "utf-8")
        return [finding.verdict for finding in derivations.check(tmp_path / name, timeout=120)]

    return check


@pytest.fixture
def run(tmp_path, monkeypatch):
    """In this process, so that all tests share the workers."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.tex").write_text(NOTES, "utf-8")
    return lambda *arguments: CliRunner().invoke(app, ["check", "--timeout", "120", *arguments])


def test_the_report_reads_like_a_compiler(run, tmp_path):
    result = run("notes.tex", "--html", "page.html")
    assert result.exit_code == 1
    assert result.stdout.splitlines()[:4] == [
        "error[refuted]: this step is false for an MDP with 1 state",
        " --> notes.tex:7:17",
        "  |",
        r"7 |                &\le \gamma^2 \epsilon.",
    ]
    assert "  |                 ^^^ the left side is" in result.stdout
    assert r"% derive: given \pi \in \operatorname{greedy}(Q)" in result.stdout
    assert result.stdout.splitlines()[-1] == (
        "8 relations: 1 refuted, 0 suspect, 1 needs-given, 1 proved, 1 follows, 1 assumed, 0 open, "
        "1 unreadable, 1 skipped, 1 marked-false"
    )
    page = (tmp_path / "page.html").read_text("utf-8")
    assert page.count("<details") == 7
    assert "<script" not in page
    assert (tmp_path / "notes.tex").read_text("utf-8") == NOTES


def test_json_and_annotations(run):
    records = [json.loads(line) for line in run("notes.tex", "--json").stdout.splitlines()]
    assert [(r["line"], r["verdict"]) for r in records[:4]] == [
        (2, "assumed"),
        (5, "proved"),
        (6, "follows"),
        (7, "refuted"),
    ]
    assert records[2]["rests_on"] == [{"file": "notes.tex", "line": 2}]
    first = run("notes.tex", "--github").stdout.splitlines()[0]
    assert first.startswith("::error file=notes.tex,line=7,col=17,title=refuted::this step")
    assert "%0Acounterexample: " in first


def test_exit_statuses(run, tmp_path):
    (tmp_path / "fine.md").write_text(r"So $1 + 1 = 2$ and $x \le (y$.")
    assert run("fine.md").exit_code == 0
    assert run("fine.md", "--strict").exit_code == 1
    result = run("missing.tex", "fine.md")
    assert result.exit_code == 2
    assert "cannot read missing.tex" in result.stderr
    assert "1 proved" in result.stdout


def test_the_comment_that_is_offered_settles_the_step(tmp_path, verdicts):
    text = "Act greedily on the table. Then\n\n$$T^\\pi Q = TQ.$$\n"
    (tmp_path / "a.md").write_text(text)
    (finding,) = derivations.check(tmp_path / "a.md", timeout=120)
    assert verdicts(f"{finding.comment}\n{text}", "b.md") == ["proved"]


def test_a_wrong_link_does_not_follow_from_the_one_before_or_from_its_goal(verdicts):
    text = r"""\begin{lemma} \[\|Q + Q'\| \le \|Q\|\] \end{lemma} \begin{proof}
    \begin{align} \|Q + Q'\| &= \|Q - Q'\| \\ &= \|Q' + Q\| \\ &\le \|Q\| \end{align}\end{proof}"""
    assert verdicts(text) == ["open", "refuted", "refuted", "open"]


def test_a_lone_false_display_is_not_taken_for_granted(verdicts):
    assert verdicts(r"\[V^*(s) = \frac{1}{1-\gamma}\]") == ["open"]


def test_nothing_follows_from_lines_that_contradict_each_other(verdicts):
    found = verdicts(r"Suppose $n > 2$ and $n < 2$. Then \[n + 1 = n + 2\]")
    assert found == ["assumed", "assumed", "open"]


def test_costs_turn_the_inequalities_round(verdicts):
    text = r"""We pay a cost. \[(TV)(s) = \min_a [c(s,a) + \gamma \sum_{s'} P(s'|s,a) V(s')]\]
    For any $V$ and $\pi$, \[TV \le T^\pi V\]
    \section{Next} For any $V$ and $\pi$, \[TV \ge T^\pi V\]"""
    assert verdicts(text) == ["proved", "proved", "refuted"]


def test_values_with_another_meaning_are_judged_by_their_own_definition(verdicts):
    text = r"""Define \[V^\pi(s) = (1-\gamma) \mathbb{E}_\pi [\sum_t \gamma^t r_t].\]
    Then for every policy \[\|V^\pi\| \le R_{\max}\] and \[V^\pi = \Pi (r + \gamma P V^\pi)\]"""
    assert verdicts(text) == ["assumed", "follows", "open"]


def test_an_edge_a_tie_or_a_slash_is_not_enough_to_refute(verdicts):
    text = r"""\begin{align} 0 &\le k/k \\ &= 1 \end{align}
    \begin{align} 0 &< \gamma^k \\ &< 1 \end{align}
    \begin{align} 0 &< 1/2 \gamma \\ &= \frac{\gamma}{2} \end{align}"""
    assert verdicts(text) == ["proved", "proved", "proved", "open", "proved", "ambiguous"]


@pytest.mark.parametrize(
    "latex", [r"\text{<script>x</script>}", r"\href{javascript:x}{y}", r"\frac{<b>", "a < b"]
)
def test_text_in_a_formula_stays_text_on_the_page(latex):
    tree = ElementTree.fromstring(str(mathml(latex)))
    assert not [e for e in tree.iter() if e.tag in ("script", "b") or "href" in e.attrib]


def test_a_hypothesis_that_the_words_leave_room_for_saves_a_step(verdicts):
    text = r"""The policy never takes a bad action, so
    \begin{align} V^\pi(s) &= \sum_a \pi(a|s) Q^\pi(s,a) \\ &= \sum_a \pi(a|s) Q^*(s,a) \end{align}
    \begin{align} \log(2/\delta) &= \log 2 - \log\delta \\ &\le 2 \log(1/\delta) \end{align}"""
    assert verdicts(text)[1::2] == ["open", "suspect"]


@pytest.mark.slow
def test_where_optimal_may_mean_least_a_step_must_hold_either_way(verdicts):
    text = r"""We minimise the expected cost, with the discount $\gamma$. Then
        \[V^\pi \le V^*\] Moreover \[\|TV - V^*\| \le \gamma \|V - V^*\|\]"""
    assert verdicts(text) == ["open", "proved"]


def test_a_truncated_value_leaves_the_value_as_it_is(verdicts):
    text = r"""We stop after $H$ steps:
        \[V_H^\pi := \sum_{t=0}^{H-1} \gamma^t P_\pi^t r_\pi\]
        Still \[V^\pi = r_\pi + \gamma P_\pi V^\pi\]"""
    assert verdicts(text)[-1] == "proved"


def test_a_coloured_group_is_no_factor(verdicts):
    assert verdicts(r"\[TQ - Q^* = TQ \color{blue}{- Q + Q} - Q^*\]") == ["proved"]


def test_the_discount_may_label_the_values(verdicts):
    text = r"With the discount factor $\lambda$, we have \[v_\lambda^\pi \le v_\lambda^*\]"
    assert verdicts(text) == ["proved"]


@pytest.mark.slow
def test_a_maximum_over_policies_is_taken_to_be_attained(tmp_path):
    (tmp_path / "a.tex").write_text(
        r"So \[|\hat V^*(s) - V^*(s)| \le \max_\pi |\hat V^\pi(s) - V^\pi(s)|\]"
    )
    (finding,) = derivations.check(tmp_path / "a.tex", timeout=120)
    assert finding.verdict == "proved"


def test_what_follows_from_a_refuted_line_says_so(tmp_path):
    (tmp_path / "a.tex").write_text(
        r"""For any $V$, \begin{align} \|TV - V^*\| &= \|TV - TV^*\| \\
        &\le \gamma^2 \|V - V^*\| \end{align} Hence \[\|TV - V^*\|/\gamma^2 \le \|V - V^*\|\]"""
    )
    *_, finding = derivations.check(tmp_path / "a.tex", timeout=120)
    assert finding.verdict == "follows"
    assert finding.headline.endswith("but line 2 is refuted")


def test_a_fault_in_one_file_spares_the_others(run, tmp_path, monkeypatch):
    (tmp_path / "a.tex").write_text(r"\[1 < 2\]")
    split = checker.split_file
    monkeypatch.setattr(
        checker, "split_file", lambda f, *m: split(f, *m) if f == "a.tex" else 1 / 0
    )
    result = run("notes.tex", "a.tex")
    assert result.exit_code == 2
    assert "cannot check notes.tex: it met an internal error" in result.stderr
    assert "1 proved" in result.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("link", "solved", "verdict"),
    [
        ("or equivalently", r"\frac{\log(2/\delta)}{2\epsilon^2}", "follows"),
        ("or equivalently", r"\frac{\log(2/\delta)}{4\epsilon^2}", "refuted"),
        ("for which it suffices that", r"\frac{\log(2/\delta)}{2\epsilon}", "refuted"),
        ("for which it suffices that", r"\frac{\log(2/\delta)}{\epsilon^2}", "assumed"),
        ("so certainly", r"\frac{\log(2/\delta)}{4\epsilon^2}", "open"),
        ("or equivalently", r"\frac{\log(2/\delta)}{\epsilon^2}", "assumed"),
        (
            "that is, up to constants, if and only if",
            r"\frac{\log(2/\delta)}{\epsilon^2}",
            "assumed",
        ),
    ],
)
def test_a_solved_condition_must_suffice(verdicts, link, solved, verdict):
    text = rf"We want \[2\exp(-2n\epsilon^2) \le \delta,\] {link} \[n \ge {solved}.\]"
    assert verdicts(text) == ["assumed", verdict]


def test_the_sign_for_equivalence_is_meant_both_ways(verdicts):
    assert verdicts(r"\[2n\epsilon \ge 1 \iff n \ge \frac{1}{\epsilon}\]")[-1] == "refuted"


def test_a_condition_may_be_displayed_after_its_use(verdicts):
    text = r"""So \[\frac1n + \frac{\epsilon}{2} \le \epsilon,\]
    which is valid once \[n \ge \frac{2}{\epsilon}.\]"""
    assert verdicts(text) == ["follows", "assumed"]


@pytest.mark.slow
def test_the_simulation_lemma_with_estimated_rewards(verdicts):
    text = r"""Let $\epsilon_R = \|\hat r - r\|$ and $\epsilon_P = \|\hat P - P\|$. Then
    \[\|\hat V^\pi - V^\pi\|
    \le \frac{\epsilon_R + \gamma\epsilon_P R_{\max}/(1-\gamma)}{1-\gamma}\]"""
    assert verdicts(text)[-1] == "follows"


def test_an_equivalence_is_not_refuted_where_a_difference_changes_sign(verdicts):
    text = r"\[\frac{\gamma - \beta}{1-\beta} \le \rho \iff \gamma - \beta \le \rho(1-\beta)\]"
    assert verdicts(text) == ["assumed", "open"]


def test_an_argmax_is_typeset():
    assert "".join(ElementTree.fromstring(str(mathml(r"\arg\max_a"))).itertext()) == "argmaxa"


def test_a_step_that_its_context_bears_out_is_no_slip():
    loosened = Mended(Verdict("open"), "other")
    suspicion = Suspicion(None, alone=False, fails=True, mended=loosened)
    assert suspicion.is_slip
    suspicion.note(Weighed(Verdict("open", tried=1000), None), Verdict("open"))
    assert not suspicion.is_slip


def test_large_braces_are_typeset():
    shown = "".join(ElementTree.fromstring(str(mathml(r"\Big\{ x \Bigr\}"))).itertext())
    assert shown == "{x}"


def test_an_equivalence_may_put_in_a_value_that_is_given_in_words(verdicts):
    text = r"The width $c$ is one over $n$. \[c \le \epsilon \iff n \ge \frac{1}{\epsilon}\]"
    assert verdicts(text) == ["assumed", "open"]


def test_a_maximum_over_some_policies_is_not_taken_to_be_attained():
    below = linear.STOCHASTIC(mdp.pi) & (mdp.pi(mdp.s, mdp.a) < 1)
    largest = ops.MAXIMUM(lam(mdp.pi, below), lam(mdp.pi, mdp.pi(mdp.s, mdp.a)))
    statement = state(largest <= 1)
    assert _with_suprema(statement) == statement


@pytest.mark.parametrize(
    ("cause", "status", "ending"),
    [("crash", 2, "; 1 crashed"), ("memory", 2, "; 1 crashed"), ("time", 0, "; 1 timed out")],
)
def test_a_step_that_was_cut_short_is_counted(run, tmp_path, monkeypatch, cause, status, ending):
    failing = SimpleNamespace(map=lambda jobs, _: (Failed(cause, "it ended", 0) for _ in jobs))
    monkeypatch.setattr(workers, "shared_pool", lambda: failing)
    (tmp_path / "false.md").write_text("Therefore $$1 + 1 = 3.$$")
    result = run("false.md", "--no-cache")
    assert result.exit_code == status
    assert result.stdout.endswith(f"1 open, 0 unreadable{ending}\n")
    assert ("false.md:1:" in result.stderr) == (status == 2)


def test_a_file_name_is_no_command_to_github(run):
    result = run("--github", "a\n::error::b,%.tex")
    assert result.exit_code == 2
    (line,) = result.output.splitlines()
    assert line.startswith("::error file=a%0A%3A%3Aerror%3A%3Ab%2C%25.tex,title=not read::")


def test_a_step_does_without_a_doubtful_line_if_it_can(verdicts):
    lemmas = r"By the lemma, $$f(x) \le g(x).$$ By the corollary, $$g(x) \le h(x).$$"
    steps = r" Hence $$f(x) + 0 = f(x) < h(x).$$ Therefore $$2f(x) = f(x) + f(x) \le 2h(x).$$"
    assert verdicts(lemmas + steps, "notes.md")[-3:] == ["open", "proved", "follows"]
    assert verdicts(steps, "notes.md")[-3:] == ["open", "proved", "open"]
