from pathlib import Path

import pytest

import derivations
from derivations import kernel
from derivations.results.reasons import defaults_used, unused_reasons
from derivations.tactics import ProofError
from derivations.testing import Lock

EXAMPLES = Path(__file__).parents[2] / "examples"
SOURCE = (EXAMPLES / "my_results.tex").read_text("utf-8")


@pytest.fixture
def edited(tmp_path):
    def result(id, old, new):
        assert old in SOURCE
        (tmp_path / "a.tex").write_text(SOURCE.replace(old, new, 1), "utf-8")
        return derivations.result(id, tmp_path / "a.tex")

    return result


@pytest.mark.parametrize("id", ["lem:lse", "lem:two", "lem:residual"])
def test_a_written_proof_makes_a_theorem_of_the_kernel(id):
    result = derivations.result(id, EXAMPLES / "my_results.tex")
    theorem = kernel.genuine(result.theorem)
    assert (theorem.conclusion, theorem.hypotheses) == (result.formula, frozenset())
    assert list(unused_reasons(result)) == []


@pytest.mark.parametrize(
    ("id", "old", "new", "message"),
    [
        ("lem:two", r"&\le \gamma^2", r"&\le \gamma^3", r"a\.tex:27: the step .* is false"),
        ("lem:two", r"\le \gamma^2 \norm{Q - Q'}$", r"\le \gamma^3 \norm{Q - Q'}$", "do not give"),
        ("lem:lse", "The same holds with $u$ and $v$ exchanged.", "", r"a\.tex:8: .*do not give"),
        ("lem:lse", "Let $c =", "Suppose that $u = v$. Let $c =", r"a\.tex:13: .*is false"),
        ("lem:two", "{bellman-contraction}", "{lem:residual}", "no earlier result"),
        ("lem:residual", r"&\le \gamma^2", r"&\le \gamma^3", r"a\.tex:27"),
        ("lem:residual", r"\frac{\epsilon}{1 - \gamma^2}", r"\frac{z}{1}", "z is not declared"),
    ],
)
def test_a_fault_is_named_with_its_line(edited, id, old, new, message):
    with pytest.raises(ProofError, match=message):
        _ = edited(id, old, new).proof


def test_a_lemma_that_cannot_be_read_spoils_no_other(edited):
    assert edited("lem:two", r"\mathbb{R}^A$", r"\nonsense$").proof


def test_a_reason_that_is_not_used_is_reported(edited):
    result = edited(
        "lem:two", "{bellman-contraction}}", r"{bellman-contraction}, \ref{value-bound}}"
    )
    assert result.proof
    (remark,) = unused_reasons(result)
    assert remark.endswith("a.tex:26: the step is proved without value-bound, which it cites")


def test_so_is_one_in_python(tmp_path):
    source = (EXAMPLES / "my_results.py").read_text("utf-8")
    (tmp_path / "a.py").write_text(
        source.replace("by=contraction", "by=[triangle, contraction]", 1)
    )
    (remark,) = unused_reasons(derivations.result("two-backups", tmp_path / "a.py"))
    assert "without triangle" in remark


def test_markdown_blocks_with_a_greedy_policy(tmp_path):
    (tmp_path / "a.md").write_text(
        r"""::: {.lemma #greedy title="Greedy"}
Let $\pi$ be greedy for $Q$. Then $T^\pi Q \ge T Q$.
:::
::: proof
By @bellman-monotone.greedy, we have $T^\pi Q = T Q$.
:::
"""
    )
    result = derivations.result("greedy", tmp_path / "a.md")
    assert [each.name for each in result.cites] == ["bellman-monotone.greedy"]
    assert result.title == "Greedy" and result.statement.given[0] in result.proof.hypotheses


@pytest.mark.parametrize(
    "statement",
    [
        r"We have $\gamma^2 \le 1$ if and only if $\gamma \le 1/2$.",
        r"We have $\gamma^2 \le 1$, and the bound is tight.",
        r"We have $\gamma^2 \le 1$. Moreover, $T$ is linear.",
        r"Then $T$ is linear and $\gamma^2 \le 1$.",
        r"If $\gamma \le 1/2$, then $\gamma^2 \le 1$. Also $\gamma^2 \le 1/4$.",
        r"With probability one half, $\gamma^2 \le 1$.",
    ],
)
def test_a_claim_in_words_is_not_dropped(tmp_path, statement):
    proof = r"\begin{proof} We have $\gamma^2 \le 1$. \end{proof}"
    (tmp_path / "a.tex").write_text(rf"\begin{{lemma}} {statement} \end{{lemma}}{proof}")
    with pytest.raises(ProofError, match=r"a\.tex:1"):
        _ = derivations.result("lemma-1", tmp_path / "a.tex").proof


def written(folder, statement, step, before=""):
    lemma = (
        rf"\begin{{lemma}} {statement} \end{{lemma}}\begin{{proof}} Indeed {step}. \end{{proof}}"
    )
    (folder / "a.tex").write_text(f"{before}\n\n{lemma}")
    return derivations.result("lemma-1", folder / "a.tex")


SIGN, GROWS = r"$V^\pi \ge 0$", r"$\epsilon \le \epsilon/(1 - \gamma)$"
AVERAGES, CONTRACTS = r"$\|P V\| \le \|V\|$", r"$\|T Q - T Q'\| \le \gamma \|Q - Q'\|$"


@pytest.mark.parametrize(
    ("opening", "claim", "message"),
    [
        (r"Let $\epsilon$ be any real number. Then", GROWS, "by default ε > 0"),
        (r"For every real $\varepsilon$,", GROWS, "by default ε > 0"),
        (r"For any matrix $P$ and any vector $V$,", AVERAGES, r"by default stochastic\(P\)"),
        (r"Let $P$ be column-stochastic. Then", AVERAGES, "is not read"),
        (r"Let $\delta$ be positive. Then", r"$\delta^2 \le \delta$", "is not read"),
        (r"For every integer $n$,", r"$n \le 2 n$", "is not read"),
        ("With arbitrary real rewards,", SIGN, "give r a range"),
        ("Suppose that rewards lie in $[-1, 1]$. Then", SIGN, "give r a range"),
        ("In the undiscounted case,", SIGN, "undiscounted"),
        ("For every history-dependent policy,", SIGN, "history-dependent"),
        ("Let $T$ be any monotone operator. Then", CONTRACTS, "use another letter"),
        ("In the Euclidean norm,", CONTRACTS, "another norm"),
        (r"In the $\ell_1$ norm,", AVERAGES, "another norm"),
        (r"For all $\gamma > 0$,", r"$\gamma^2 \le \gamma$", "is false"),
        (r"Let $\epsilon, \delta > 0$. Then", r"$\delta^2 \le \delta$", "is false"),
        (r"If $\delta > 0$, then", r"$\delta^2 \le \delta$", "is false"),
        (r"For all $\delta > 1/2$,", r"$\delta^2 \le \delta$", "is false"),
        ("Let $P$ have non-negative entries. Then", AVERAGES, "is not read"),
    ],
)
def test_a_default_does_not_overrule_the_words(tmp_path, opening, claim, message):
    with pytest.raises(ProofError, match=rf"a\.tex:3: .*{message}"):
        _ = written(tmp_path, f"{opening} {claim}.", claim).proof


def test_a_policy_is_greedy_only_where_that_is_supposed(tmp_path):
    claim = r"$T^\pi Q = T Q$"
    assert written(tmp_path, rf"If $\pi$ is greedy for $Q$, then {claim}.", claim).proof
    asserted = rf"Let $Q \ge 0$. Then every policy $\pi$ is greedy for $Q$, so {claim}."
    with pytest.raises(ProofError, match="a claim in words"):
        _ = written(tmp_path, asserted, claim).proof


@pytest.mark.parametrize(
    "opening",
    [
        r"Even if no $\pi$ is greedy for $Q$, we have",
        r"Let $Q \ge 0$. This makes every $\pi$ greedy for $Q$, so",
        r"Let $Q \ge 0$. Then we call $\pi$ good, and $\pi$ is greedy for $Q$, so",
    ],
)
def test_a_mention_of_greed_is_no_hypothesis(tmp_path, opening):
    claim = r"$T^\pi Q = T Q$"
    with pytest.raises(ProofError, match="a claim in words"):
        _ = written(tmp_path, f"{opening} {claim}.", claim).proof


def test_nor_the_prose_before_the_theorem(tmp_path):
    before = r"Throughout, $\|\cdot\|$ is the Euclidean norm."
    with pytest.raises(ProofError, match="another norm"):
        _ = written(tmp_path, f"We have {AVERAGES}.", AVERAGES, before).proof


@pytest.mark.parametrize(
    ("opening", "claim"),
    [
        (r"Let $\epsilon$ be a positive real, and $\gamma$ the discount. Then", GROWS),
        (r"Suppose that $\gamma > 1/2$. Then", GROWS),
        (r"Let $\gamma > 0$ and $\gamma < 1$. Then", GROWS),
        (r"For any transition matrix $P$ and any vector $V$,", AVERAGES),
        (r"For all $0 < \delta < 1$,", r"$\delta^2 \le \delta$"),
        (r"For all $\delta \in (0, 1)$,", r"$\delta^2 \le \delta$"),
        ("The operator $T$ satisfies", CONTRACTS),
        ("Let $T$ be the Bellman optimality operator. Then", CONTRACTS),
        (r"With non-negative rewards, for every policy $\pi$,", SIGN),
    ],
)
def test_words_that_agree_with_the_defaults_pass(tmp_path, opening, claim):
    assert written(tmp_path, f"{opening} {claim}.", claim).proof


def test_the_defaults_that_a_proof_uses_are_named(tmp_path):
    (remark,) = defaults_used(written(tmp_path, f"We have {GROWS}.", GROWS))
    assert "ε > 0" in remark and "γ < 1" in remark


def test_coordinates_and_powers_of_e_and_the_lock(tmp_path):
    (tmp_path / "a.tex").write_text(
        r"""\begin{lemma} Let $x, y \in \mathbb{R}^n$. Then
\[ \log \sum_{i=1}^n e^{x_i} \le \|x - y\|_\infty + \log \sum_{i=1}^n e^{y_i}. \] \end{lemma}
\begin{proof} Let $c = \|x - y\|_\infty$. Since $x_i \le y_i + c$ for all $i$,
\[ \log \sum_{i=1}^n e^{x_i} \le c + \log \sum_{i=1}^n e^{y_i}. \] \end{proof}"""
    )
    result = derivations.result("lemma-1", tmp_path / "a.tex")
    assert r"\sum_{i=1}^n \exp(x_i)" in derivations.formula("lemma-1", results=tmp_path / "a.tex")
    Lock(tmp_path / "a.lock", update=True).check("mine", result)
    Lock(tmp_path / "a.lock").check("mine", result)
    assert '"axioms"' in (tmp_path / "a.lock").read_text("utf-8")


@pytest.mark.slow
def test_check_does_not_refute_a_step_on_coordinates(tmp_path):
    (tmp_path / "a.tex").write_text(
        r"Let $x, y \in \mathbb{R}^n$ and $c = \|x - y\|_\infty$. Then \[ x_i \le y_i + c. \]"
    )
    assert "refuted" not in {finding.verdict for finding in derivations.check(tmp_path / "a.tex")}
