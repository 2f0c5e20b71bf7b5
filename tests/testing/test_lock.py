import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import sympy

import derivations
from derivations import UsageError
from derivations.testing import Lock, entries
from derivations.testing import lock as locking

# As the first release wrote it. Every later one must open this, so it is never to be edited.
FORMAT_1 = """{
  "format": 1,
  "bounds": {
    "error": {
      "formula": "‖Q − Q*‖∞ ≤ c/(1 − γ)",
      "symbols": [
        "c ∈ ℝ"
      ],
      "given": [
        "‖TQ − Q‖∞ ≤ c"
      ],
      "axioms": "banach"
    },
    "samples": {
      "formula": "log(2/δ)/(2ε²)"
    },
    "step": {
      "formula": "x + 1/x ≥ 2",
      "symbols": [
        "x ∈ ℝ"
      ],
      "given": [
        "x > 0"
      ],
      "axioms": "reciprocal"
    }
  }
}
"""
RESIDUAL = r"\|TQ - Q\| \le c"


class Memory(dict):
    set = dict.__setitem__


@pytest.fixture
def path(tmp_path):
    (tmp_path / "derive.lock").write_text(FORMAT_1, "utf-8")
    return tmp_path / "derive.lock"


@pytest.mark.parametrize(
    ("name", "bound", "given"),
    [
        ("samples", r"\frac{\ln(2/\delta)}{2\varepsilon^2}", ()),
        ("samples", "(log(2) - log(delta))/(2 eps^2)", ()),
        ("samples", "L/(2 eps^2)", "L := log(2/delta)"),
        ("step", "x + 1/x >= 2", "x > 0"),
        ("step", "2 <= (x^2 + 1)/x", "0 < 2x"),
        ("error", r"\|Q^* - Q\| \le H c", [RESIDUAL, r"H := 1/(1 - \gamma)"]),
    ],
)
def test_rewriting_passes_and_leaves_the_file_alone(path, name, bound, given):
    Lock(path).check(name, bound, given, timeout=60)
    assert path.read_text("utf-8") == FORMAT_1


@pytest.mark.parametrize(
    ("name", "bound", "given", "change"),
    [
        ("samples", "log(1/delta)/(2 eps^2)", (), "tighter\n.*counterexample: δ = "),
        ("samples", "log(2/delta)/eps^2", (), "looser\n"),
        ("samples", "log(2/delta)/(2 eps)", (), "different\n"),
        ("samples", "log(2/delta)/(2 eps^2)", "eps < 1", "a new hypothesis\n.*ε < 1"),
        ("samples", "log(2/delta)/(2 eps^2)", "delta in (0, 2)", "a dropped hypothesis\n.*δ < 1"),
        ("step", "x + 1/x >= 1", "x > 0", "looser\n"),
        ("step", "x + 1/x >= 3", "x > 0", "tighter, no longer proved\n"),
        ("step", "x + 1/x >= 2", "x in N", "different"),
    ],
)
def test_a_change_fails_and_says_what_it_is(path, name, bound, given, change):
    with pytest.raises(AssertionError, match=f"(?s)^{name} has changed: {change}"):
        Lock(path).check(name, bound, given, timeout=60)


@pytest.mark.parametrize("name", ["hoeffding", "union-bound", "l1-concentration"])
def test_an_axiom_that_is_now_proved_stands_for_its_grounds(path, name):
    Lock(path, update=True).check("b", derivations.result(name))
    entries.update(path, "b", replace(entries.load(path)["b"], axioms=(name,)))
    Lock(path).check("b", derivations.result(name))


@pytest.mark.parametrize("bound", ["log(1 + eps) <= eps", "holder-rows"])
def test_a_new_axiom_fails(path, bound):
    bound = bound if " " in bound else derivations.result(bound)
    Lock(path, update=True).check("b", bound)
    entry = entries.load(path)["b"]
    entries.update(path, "b", replace(entry, axioms=entry.axioms[1:]))
    with pytest.raises(AssertionError, match=f"(?s)a new axiom.*{entry.axioms[0]}"):
        Lock(path).check("b", bound)


@pytest.mark.parametrize(
    ("name", "old", "new", "change"),
    [
        ("model-error.a", "(1 − γ)²", "(1 − γ)", "looser"),
        ("stochastic-nonexpansive", "≤ ‖v‖∞", "≤ 2‖v‖∞", "tighter"),
        ("value-bound", "0 ≤ ", "", "tighter"),
        ("greedy-loss", "≤ ε", "≤ 2ε", "a new hypothesis"),
    ],
)
def test_a_change_to_a_library_result(path, name, old, new, change):
    Lock(path, update=True).check(name, derivations.result(name))
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(AssertionError, match=f"has changed: {change}\n"):
        Lock(path).check(name, derivations.result(name), timeout=60)


def test_only_an_update_records_and_it_keeps_the_other_entries(path):
    with pytest.raises(AssertionError, match="--derive-update"):
        Lock(path).check("horizon", "1/(1 - gamma)")
    before, lock = entries.load(path), Lock(path, update=True)
    lock.check("horizon", "1/(1 - gamma)")
    lock.check("samples", "log(4/delta)/(2 eps^2)")
    assert lock.updates == ["horizon: new", "samples: looser"]
    Lock(path).check("samples", "log(4/delta)/(2 eps^2)")
    assert entries.load(path)["error"] == before["error"]
    with pytest.raises(UsageError, match="two different bounds"):
        lock.check("horizon", "2/(1 - gamma)")


def test_entries_that_are_no_longer_wanted(path):
    with pytest.raises(AssertionError, match="error and step"):
        Lock(path).check_names(["samples"])
    Lock(path, update=True).check_names(["samples"])
    assert list(entries.load(path)) == ["samples"]


def test_a_check_is_not_repeated_until_something_changes(path, monkeypatch):
    memory = Memory()
    Lock(path, memory=memory).check("step", "x + 1/x >= 2", "x > 0")
    monkeypatch.setattr(locking, "_axioms", lambda *_: None)
    Lock(path, memory=memory).check("step", "x + 1/x >= 2", "x > 0")
    with pytest.raises(AssertionError, match="a new hypothesis"):
        Lock(path, memory=memory).check("step", "x + 1/x >= 2", "x > 1")
    monkeypatch.setattr(locking, "_release", lambda: "the next")
    with pytest.raises(AssertionError, match="no longer proved"):
        Lock(path, memory=memory).check("step", "x + 1/x >= 2", "x > 0")


def test_a_file_saved_on_windows_is_the_same(path):
    before = entries.load(path)
    path.write_bytes(FORMAT_1.replace("\n", "\r\n").encode("utf-8-sig"))
    assert entries.load(path) == before


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<<<<<<< HEAD\n" + FORMAT_1, "line 1"),
        (FORMAT_1.replace('"step"', '"error"'), "error stands twice"),
        (FORMAT_1.replace('"format": 1', '"format": 2'), "later release"),
        (FORMAT_1.replace('"given"', '"gvien"'), "entry error"),
        (json.dumps({"format": 1, "bounds": {"b": {"formula": 3}}}), "entry b"),
        ("[]", "not a lock file"),
    ],
    ids=range(6),
)
def test_a_damaged_file_is_explained_and_never_overwritten(path, content, message):
    path.write_text(content, "utf-8")
    with pytest.raises(UsageError, match=message):
        Lock(path, update=True).check("horizon", "1/(1 - gamma)")
    assert path.read_text("utf-8") == content


def test_an_unreadable_entry_fails_and_can_be_updated(path):
    entries.update(path, "b", entries.Entry("print('hello')"))
    with pytest.raises(AssertionError, match="cannot be read"):
        Lock(path).check("b", "gamma")
    Lock(path, update=True).check("b", "gamma")
    assert entries.load(path)["b"].formula == "γ"


def test_updates_at_once_lose_no_entry_and_no_remark(tmp_path):
    path, names = tmp_path / "derive.lock", [f"bound-{n}" for n in range(12)]
    path.write_text('{"format": 1, "remark": "mine", "bounds": {}}')
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda name: entries.update(path, name, entries.Entry("1")), names))
    assert entries.load(path).keys() == set(names)
    assert "mine" in path.read_text()
    assert [*tmp_path.iterdir()] == [path]


def test_an_entry_keeps_what_is_left_of_a_default_range(path):
    Lock(path, update=True).check("horizon", "1/(1 - gamma)", "gamma >= 0")
    assert json.loads(path.read_text("utf-8"))["bounds"]["horizon"]["given"] == ["γ < 1", "γ ≥ 0"]
    Lock(path).check("horizon", "1 + gamma/(1 - gamma)", "0 <= gamma", timeout=60)


def test_an_old_entry_fits_a_bound_in_positive_sympy_symbols(path):
    entry = {"formula": "n ≥ 1/ε", "given": ["n > 0"]}
    path.write_text(json.dumps({"format": 1, "bounds": {"size": entry}}), "utf-8")
    n, eps = sympy.symbols("n epsilon", positive=True)
    Lock(path).check("size", n >= 1 / eps, timeout=60)
