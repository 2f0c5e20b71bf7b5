from pathlib import Path

import pytest

import derivations
from derivations import kernel
from derivations.results.reasons import unused_reasons
from derivations.tactics import ProofError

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
