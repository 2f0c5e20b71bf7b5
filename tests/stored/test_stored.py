"""Files that users of earlier releases have. The folder of a release is never edited."""

import csv
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import derivations


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).with_name("0.1.0"), tmp_path / "stored")


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.slow
def test_each_decision_gives_the_mark_that_it_gave(stored):
    marks = stored / "marks"
    decisions, before = rows(marks / "review.csv"), rows(marks / "gradebook.csv")
    derivations.grade(stored / "homework.toml", stored / "class.csv", output=marks, timeout=60)
    after = {row["student"]: row for row in rows(marks / "gradebook.csv")}
    for decision in decisions:
        for student in decision["students"].split(", "):
            assert after[student][decision["problem"]] == decision["points"]
            assert decision["comment"] in (marks / f"feedback/{student}.txt").read_text("utf-8")
    for row in before:  # an automatic mark may go to a person, but does not change
        assert all(after[row["student"]][c] in (row[c], "review") for c in row if c[0].isdigit())


def test_a_notation_file_and_own_results_open(stored):
    files = {"results": stored / "my_results.py", "notation": stored / "notation.toml"}
    assert r"\beta^2" in derivations.formula("two-backups", **files)
    assert r"\mathcal{B}" in derivations.formula("two-step-residual", **files)


@pytest.mark.slow
def test_a_project_passes_with_its_lock_file(stored):
    project = stored / "sample_size"
    lock = (project / "derive.lock").read_bytes()
    command = [sys.executable, "-m", "pytest", "-q", "-o", "derive_timeout=60"]
    run = subprocess.run(command, cwd=project, capture_output=True, text=True, check=False)
    assert "5 passed, 1 skipped" in run.stdout, run.stdout
    assert (project / "derive.lock").read_bytes() == lock
