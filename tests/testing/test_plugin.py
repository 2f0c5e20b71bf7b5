"""pytest run on small projects. The runs share this process, and so its workers."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).parents[2] / "examples" / "sample_size"
NOTES = """# Notes

$$\\gamma^2 \\le \\gamma \\le 1$$

Therefore $$\\frac{1}{1-\\gamma} \\le 1.$$

$$\\gamma \\le \\unheardof{x}$$

<!-- derive: skip -->
$$\\gamma \\le 0$$
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def run(*arguments):
        # That plugin ends each run with five collections of all this process's garbage.
        plugins = "-p", "derivations.testing.plugin", "-p", "no:unraisableexception"
        status = pytest.main([*plugins, *arguments])
        for name in ("bounds", "test_bounds"):
            sys.modules.pop(name, None)
        return pytest.RunResult(status, capsys.readouterr().out.splitlines(), [], 0)

    return run


@pytest.fixture
def project(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__", ".pytest_cache")
    return shutil.copytree(EXAMPLE, tmp_path, ignore=ignored, dirs_exist_ok=True)


def damage(file, old, new):
    assert old in file.read_text("utf-8")
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")


def test_the_example_passes(project, run):
    run().assert_outcomes(passed=5, skipped=1)


@pytest.mark.parametrize(
    ("file", "old", "new", "messages"),
    [
        (
            "bounds.py",
            "2 / delta",
            "1 / delta",
            ["*sample_size(eps=*) returns *, but the formula*"],
        ),
        (
            "paper.tex",
            r"2/\delta",
            r"3/\delta",
            ["*but the formula*", "*from: paper.tex:8, eq:size", "*has changed: looser"],
        ),
        ("paper.tex", r"2/\delta", r"1/\delta", ["error[[]refuted[]]*", "*paper.tex:12:*"]),
    ],
    ids=["code", "true paper", "false paper"],
)
def test_the_example_fails_when_a_constant_drifts(project, run, file, old, new, messages):
    damage(project / file, old, new)
    result = run()
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    result.stdout.fnmatch_lines(messages)


def test_one_flag_updates_the_lock(project, run):
    damage(project / "paper.tex", r"2/\delta", r"4/\delta")
    run("-k", "changed").assert_outcomes(failed=1, deselected=5)
    run("-k", "changed", "--derive-update").stdout.fnmatch_lines(["sample-size: looser"])
    run("-k", "changed").assert_outcomes(passed=1, deselected=5)


def test_a_document_has_a_test_for_each_step(tmp_path, run):
    (tmp_path / "notes.md").write_text(NOTES, "utf-8")
    assert run().ret == pytest.ExitCode.NO_TESTS_COLLECTED
    run("notes.md", "-v").stdout.fnmatch_lines(
        [
            "notes.md::line-3 PASSED*",
            "notes.md::line-3.2 PASSED*",
            "notes.md::line-5 FAILED*",
            "notes.md::line-7 FAILED*",
            "notes.md::line-10 SKIPPED*",
        ]
    )
    run("notes.md::line-7", "-o", "derive_skip=open unreadable").assert_outcomes(skipped=1)
    run("notes.md", "-o", "derive_timeout=0").stdout.fnmatch_lines(["*must be above 0*"])
    run("notes.md", "-o", "derive_skip=refuted").stdout.fnmatch_lines(["*cannot hold refuted*"])


def test_a_missing_part_of_a_document_fails(tmp_path, run):
    (tmp_path / "paper.tex").write_text("\\input{proofs}\n", "utf-8")
    result = run("paper.tex")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*proofs*"])


def test_the_plugin_costs_nothing_when_unused(tmp_path):
    (tmp_path / "README.md").write_text("$1 > 2$", "utf-8")
    (tmp_path / "test_other.py").write_text(
        "import sys\n"
        "def test_nothing_is_imported():\n"
        "    ours = {name for name in sys.modules if name.startswith('derivations')}\n"
        "    assert not ours\n"
        "    assert 'sympy' not in sys.modules\n",
        "utf-8",
    )
    command = [sys.executable, "-m", "pytest", "-q"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


def test_a_document_that_another_plugin_takes_is_left_to_it(tmp_path, run):
    (tmp_path / "README.md").write_text("Therefore $$1 > 2.$$\n\n>>> 1 + 1\n2\n", "utf-8")
    run("--doctest-glob=*.md", "README.md").assert_outcomes(passed=1)
    listed = run("--doctest-glob=*.md", "-o", "derive_documents=*.md", "--collect-only")
    listed.stdout.fnmatch_lines(["*Doctest*", "*StepItem line-1*"])


def test_a_project_may_have_a_derivations_of_its_own(tmp_path):
    (tmp_path / "derivations.py").write_text("MINE = 1\n")
    (tmp_path / "test_mine.py").write_text("from derivations import MINE\ndef test(): pass\n")
    command = [sys.executable, "-m", "pytest", "-q"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
