"""The record of proved lemmas is true and current, and lets nothing else through."""

import shutil
import subprocess
import sys
from functools import lru_cache

import pytest

import derivations
from derivations import kernel, library
from derivations.kernel import KernelError, record
from derivations.library import Topic
from derivations.symbols import gamma
from derivations.tactics import ProofError
from derivations.terms import INTEGER, REAL, Definition, Num, SortError, Var, lam, nodes, ops
from derivations.terms.build import false, forall, size
from derivations.terms.linear import X, Y

REBUILD = "derivations.library.rebuild_record"
STALE = f"run python -m {REBUILD}"
LEMMA = library.result("bellman-contraction")
x, y = Var("x"), Var("y")


@pytest.mark.slow
def test_the_record_is_what_proving_every_lemma_afresh_gives(tmp_path):
    subprocess.run([sys.executable, "-m", REBUILD, tmp_path / "record.txt"], check=True)
    assert (tmp_path / "record.txt").read_text("utf-8") == kernel.RECORD.read_text("utf-8"), STALE


def test_every_lemma_comes_from_the_record():
    for lemma in library.LAST_TOPIC.lemmas:
        theorem = kernel.recorded(lemma.name, lemma.formula)
        assert theorem is not None, f"{lemma.name}: {STALE}"
        assert (theorem.conclusion, theorem.hypotheses) == (lemma.formula, frozenset())


def test_a_recorded_theorem_has_the_axioms_of_its_proof():
    result = library.result("bellman-optimality")
    assert result.theorem.rule == "recorded"
    assert result.theorem.axioms == result.axioms == result.proof.axioms >= {"banach"}


@pytest.mark.parametrize(
    "statement",
    [false, LEMMA.conclusion, LEMMA.formula.xreplace({ops.LT(gamma, 1): ops.LT(gamma, 2)})],
    ids=["false", "without premises", "another premise"],
)
def test_a_recorded_name_vouches_for_no_other_statement(statement):
    assert kernel.recorded(LEMMA.name, statement) is None


def test_a_false_result_under_a_recorded_name_fails():
    with pytest.raises(ProofError):
        _ = Topic("Test").fact(LEMMA.name, "false", gamma < 0).theorem


def test_a_true_statement_under_another_name_needs_its_own_proof():
    with pytest.raises(ProofError):
        _ = library.topic.ProverTopic("Test").fact("mine", "mine", LEMMA.claim).theorem


def test_look_alikes_are_not_looked_up():
    lies = {"__eq__": lambda *_: True, "__hash__": lambda _: hash(LEMMA.formula), "loose": ()}
    with pytest.raises(SortError):
        kernel.recorded(LEMMA.name, type("LookAlike", (), lies)())


def test_a_digest_tells_apart_what_differs_in_meaning():
    terms = [
        *(x, y, Var("x", INTEGER), Num(1), Num(2), x - y, y - x, x + y, size(X), size(Y)),
        *(lam(x, lam(y, x)), lam(x, lam(y, y)), lam(x, Num(1)), lam(Var("n", INTEGER), Num(1))),
    ]
    assert len({*map(record._digest, terms)}) == len(terms)


def test_a_digest_has_definitions_and_no_bound_names(monkeypatch):
    def digest(term):
        record._digest.cache_clear()
        return record._digest(term)

    def defined_as(body):
        monkeypatch.setattr(nodes, "_operations", dict(nodes._operations))
        inner = Definition("inner", (x,), body)
        found = digest(Definition("enclosing", (x,), inner(x))(y))
        monkeypatch.undo()
        return found

    assert defined_as(x + 1) == defined_as(x + 1) != defined_as(x + 2)
    assert digest(forall(x, x > 0)) == digest(forall(Var("z", REAL), Var("z") > 0))


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """The kernel and the terms in a folder, from which the record is then read."""
    for package in ("kernel", "terms"):
        shutil.copytree(kernel.RECORD.parents[1] / package, tmp_path / package)
    monkeypatch.setattr(record, "_KERNEL", tmp_path / "kernel")
    monkeypatch.setattr(record, "RECORD", tmp_path / "kernel/record.txt")
    monkeypatch.setattr(record, "_entries", lru_cache(0)(record._entries.__wrapped__))
    return tmp_path


@pytest.mark.parametrize(
    ("file", "edit", "holds"),
    [
        ("kernel/rules.py", lambda text: f"# A comment.\n\n{text}".replace("\n", "\r\n"), True),
        ("terms/defaults.py", lambda text: f"{text}more = 1\n", True),
        ("kernel/rules.py", lambda text: f"{text}more = 1\n", False),
        ("terms/binding.py", lambda text: f"{text}more = 1\n", False),
        ("kernel/record.txt", lambda text: f"{text}forged {record._digest(false)}\n", False),
        ("kernel/record.txt", lambda text: text.replace(" banach", ""), False),
        ("kernel/record.txt", lambda text: text[: len(text) // 2], False),
        ("kernel/record.txt", lambda text: "", False),
    ],
)
def test_a_stale_or_edited_record_is_ignored(copy, file, edit, holds):
    (copy / file).write_text(edit((copy / file).read_text("utf-8")), "utf-8", newline="")
    assert (kernel.recorded(LEMMA.name, LEMMA.formula) is not None) == holds
    assert kernel.recorded("forged", false) is None


def test_a_missing_record_is_empty(copy):
    (copy / "kernel/record.txt").unlink()
    assert kernel.recorded(LEMMA.name, LEMMA.formula) is None


@pytest.mark.parametrize(
    ("name", "theorem", "fault"),
    [
        ("a", lambda: kernel.assume(false), "has hypotheses"),
        ("a", lambda: kernel.arithmetic(x <= x, [LEMMA.theorem]), "not proved afresh"),
        ("a", lambda: false, "not a theorem"),
        ("a 0\nb", lambda: kernel.arithmetic(x <= x), "not one word"),
    ],
)
def test_only_what_is_proved_outright_is_recorded(name, theorem, fault):
    with pytest.raises(KernelError, match=fault):
        kernel.record_of({name: theorem()})


@pytest.mark.slow
def test_verify_takes_nothing_from_the_record(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from derivations import library\n"
        "from derivations.symbols import gamma\n"
        "from derivations.tactics import have\n"
        "topic = library.Topic('Mine')\n"
        "steps = library.result('bellman-contraction').theorem.steps()\n"
        "recorded = any(step.rule == 'recorded' for step in steps)\n"
        "claim = gamma < (0 if recorded else 1)\n"
        "topic.result('mine', 'Mine', claim)(lambda: [have(claim)])\n"
    )
    assert derivations.result("mine", tmp_path / "mine.py").claim == (gamma < 0)
    (check,) = derivations.verify(results=tmp_path / "mine.py", instances=10)
    assert check.passed
