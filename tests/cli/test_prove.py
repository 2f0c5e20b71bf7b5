import json
import subprocess
import sys

import pytest
import sympy

import derivations
from derivations.symbols import Q, Q_prime, T, gamma, norm
from derivations.verdicts.verdict import Printed, ProofLine, Verdict

TRUE, FALSE = r"\gamma^2 \le \gamma", r"\|TQ - TQ'\| \le \gamma^2 \|Q - Q'\|"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "status", "verdict"),
    [
        (["-gamma <= 0"], 0, "proved"),
        (["--given", "-1 <= x", "--given", "x in R", "-x <= 1"], 0, "proved"),
        ([FALSE], 1, "refuted"),
        (["gamma <= (1"], 2, "unreadable"),
        (["gamma = 3", "--given", "gamma > 2"], 3, "vacuous"),
    ],
)
def test_exit_status_and_json(derive, arguments, status, verdict):
    run = derive("prove", *arguments, "--json")
    assert (run.returncode, json.loads(run.stdout)["verdict"], run.stderr) == (status, verdict, "")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "give a claim"),
        (["gamma", "<", "1"], "in quotes"),
        ([TRUE, "--jsn"], "no option --jsn"),
        ([TRUE, "--timeout", "0"], "timeout"),
        ([TRUE, "--timeout", "nan"], "timeout"),
        ([TRUE, "--seed", "-1"], "seed"),
        (["--batch", "missing.jsonl"], "cannot read missing.jsonl"),
        ([TRUE, "--batch", "-"], "--batch"),
        ([FALSE, "--python", "nowhere/example.py"], "no folder"),
    ],
)
def test_bad_usage(derive, arguments, words):
    run = derive("prove", *arguments)
    assert (run.returncode, run.stdout) == (2, "")
    assert words in run.stderr


@pytest.mark.slow
def test_a_counterexample_is_a_program_and_prints_in_any_locale(derive, tmp_path):
    run = derive("prove", FALSE, "--python", "example.py", PYTHONIOENCODING="cp1252")
    assert "1 state and 1 action" in run.stdout
    assert "γ = " in run.stdout
    sides = subprocess.check_output([sys.executable, tmp_path / "example.py"], text=True)
    left, right = (sympy.Rational(line.split()[1]) for line in sides.splitlines())
    assert left > right


@pytest.mark.slow
def test_the_command_itself_does_not_import_sympy(derive):
    for arguments in (["--help"], ["prove", FALSE]):
        imported = derive(*arguments, PYTHONPROFILEIMPORTTIME="1").stderr
        assert "click" in imported
        assert "sympy" not in imported
        assert "numpy" not in imported


def test_a_bad_line_costs_only_itself(tmp_path):
    def line(**fields):
        return json.dumps(fields, ensure_ascii=False).encode()

    cases = [
        (line(id="a", given=[], claim="γ < 1"), "a", "proved", ""),
        (rb'{"id": "b", "claim": "\gamma < 1"}', None, "unreadable", "backslash"),
        (b"[1]", None, "unreadable", "not a JSON object"),
        (b"[" * 100_000, None, "unreadable", "line 7"),
        (b'{"claim": "\xe9"}', None, "unreadable", "UTF-8"),
        (b'{"id": NaN, "claim": "1 < 2"}', None, "unreadable", '"id"'),
        (line(id=1), 1, "unreadable", '"claim" is missing'),
        (line(id=2, claim=5), 2, "unreadable", "must be a string"),
        (line(id=3, claim="1 < 2", given=[1]), 3, "unreadable", "list of strings"),
        (line(id=4, claim="n > 1", givens=["n > 2"]), 4, "unreadable", "givens"),
        (line(ID=5, Claim="n > 1", Given="n > 2"), 5, "proved", ""),
        (line(id=6, claim="(" * 10_000 + "1" + ")" * 10_000 + "= 1"), 6, "unreadable", ""),
        (line(id=7, claim="n > 1", given=None), 7, "refuted", ""),
    ]
    batch = tmp_path / "batch.jsonl"
    batch.write_bytes(b"\xef\xbb\xbf" + b"\r\n \r\n".join(case[0] for case in cases))
    records = list(derivations.prove_batch(batch))
    assert [(r["id"], r["verdict"]) for r in records] == [case[1:3] for case in cases]
    for record, case in zip(records, cases, strict=True):
        assert case[3] in record.get("message", "")
        assert record["seconds"] >= 0


@pytest.mark.slow
def test_a_batch_from_standard_input_exits_with_0(derive):
    lines = [json.dumps({"id": n, "claim": claim}) for n, claim in enumerate([FALSE, "(", TRUE])]
    run = derive("prove", "--batch", "-", stdin="\n".join(lines))
    verdicts = [json.loads(line)["verdict"] for line in run.stdout.splitlines()]
    assert (run.returncode, verdicts) == (0, ["refuted", "unreadable", "proved"])


def test_text_terms_and_sympy_from_python():
    x = sympy.Symbol("x", positive=True)
    assert derivations.prove(norm(T(Q) - T(Q_prime)) <= gamma * norm(Q - Q_prime))
    assert derivations.prove(x + 1 / x >= 2)
    assert derivations.prove(x**2 > x, given=x > 1)
    assert derivations.prove("y^2 > y", given="y > 1")
    assert derivations.prove(x**2 > x).verdict == "refuted"
    assert not derivations.prove(FALSE)


@pytest.mark.parametrize("claim", [None, True, gamma + 1, sympy.sin(sympy.Symbol("x")) < 2, ""])
def test_what_is_no_statement_is_unreadable(claim):
    decision = derivations.prove(claim)
    assert decision.verdict == "unreadable"
    assert decision.message


def test_no_time_gives_open_and_the_next_claim_is_decided():
    late = derivations.prove(r"\|TQ - TQ'\| \le \gamma \|Q - Q'\|", timeout=1e-6)
    assert (late.verdict, late.timed_out) == ("open", True)
    assert derivations.prove(TRUE)


def test_jupyter_shows_formulas_and_keeps_text_as_text():
    line = ProofLine(Printed("γ < 1", r"\gamma < 1"), r"as <b>$\gamma$</b> is a *discount*")
    shown = Verdict("proved", line.formula, proof=(line,))._repr_markdown_()
    assert r"$$\gamma < 1$$" in shown
    assert r"$\gamma$" in shown
    assert "<b>" not in shown
    assert "*discount*" not in shown
