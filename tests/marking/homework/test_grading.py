"""From a homework and a class to marks."""

import csv
import json
import os
import shlex
import subprocess
import sys
import time
import zipfile
from functools import partial
from html.parser import HTMLParser
from pathlib import Path

import pytest
from click.testing import CliRunner

import derivations
from derivations import FalseKeyError, UsageError
from derivations.cli import app
from derivations.marking.homework import judging
from derivations.marking.homework.assignment import read_homework
from derivations.marking.homework.grouping import grouped
from derivations.marking.homework.points import Appraisal, Award
from derivations.marking.homework.submissions import Response
from derivations.runtime.workers import Job, shared_pool

EXAMPLE = Path(__file__).parents[3] / "examples/homework"
HOMEWORK = r"""
format = 1
title = "A quiz <b>"
[[problem]]
id = "1"
points = 2
answer = 'n \ge \frac{\log(2/\delta)}{2\epsilon^2}'
credit = { weaker = 0.25 }
solved = false
[[problem]]
id = "2"
points = 1
answer = '7919/490'
tolerance = 0.02
[[problem]]
id = "3"
points = 3
solution = 'By the union bound.'
"""
RIGHT = "ln(2/delta)/(2 eps^2)"


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows, delimiter=","):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)


def points(marking):
    return {s.id: [mark.points for mark in s.marks.values()] for s in marking.students}


@pytest.fixture(autouse=True)
def one_worker(monkeypatch):
    """Each worker proves the library's lemmas anew."""
    monkeypatch.setattr(shared_pool(), "_size", 1)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def grade(tmp_path, out):
    def run(*rows, homework=HOMEWORK, **options):
        (tmp_path / "hw.toml").write_text(homework)
        write_csv(tmp_path / "class.csv", [["student", "1", "2", "3"], *rows])
        return derivations.grade(
            tmp_path / "hw.toml", tmp_path / "class.csv", output=out, **{"timeout": 60} | options
        )

    return run


def decide(out, answer, **cells):
    """As a spreadsheet would save it in a country with decimal commas."""
    rows = [row | cells if row["answer"] == answer else row for row in read_csv(out / "review.csv")]
    names = [*dict.fromkeys(name for row in rows for name in row)]
    write_csv(out / "review.csv", [names, *([r.get(n, "") for n in names] for r in rows)], ";")


def test_marks_and_what_is_left_to_a_person(grade, out):
    marking = grade(
        ["001", RIGHT, "16", ""],
        ["002", "ln(1/delta)/(2 eps^2)", "17", "It is clear."],
        ["003", "ln(2/delta)/eps^2", "16 or 4", ""],
    )
    assert points(marking) == {"001": [2, 1, 0], "002": [0.5, 0, None], "003": [None, None, 0]}
    assert [[*row.values()][:6] for row in read_csv(out / "gradebook.csv")] == [
        ["001", "2", "1", "0", "3", "3"],
        ["002", "0.5", "0", "review", "", "0.5"],
        ["003", "review", "review", "0", "", "0"],
    ]
    verdicts = [row["verdict"] for row in read_csv(out / "review.csv")]
    assert verdicts == ["stronger", "unreadable", "words"]
    assert "1 answer still to be marked" in (out / "feedback/002.txt").read_text("utf-8")


def test_an_untidy_export_gives_the_same_gradebook(grade, out, tmp_path):
    grade(["001", RIGHT, "17", ""], ["002", "", "16", "Yes; no"])
    clean = (out / "gradebook.csv").read_bytes()
    lines = ["\ufeffQuiz;;;", "", "STUDENT;Q1;q2;3", f"001;{RIGHT};17;", ";;;", '002;;16;"Yes; no"']
    (tmp_path / "untidy.csv").write_bytes("\r\n".join(lines).encode())
    derivations.grade(tmp_path / "hw.toml", tmp_path / "untidy.csv", output=out / "2", timeout=60)
    assert (out / "2/gradebook.csv").read_bytes() == clean


def test_a_verdict_that_is_only_tested_is_only_suggested(tmp_path):
    (tmp_path / "hw.toml").write_text(HOMEWORK)
    problem = read_homework(tmp_path / "hw.toml").problems[0]
    mark = Award(problem, Response(RIGHT), "k", Appraisal("equivalent", tested=True))
    assert (mark.points, mark.suggested) == (None, 2)


def test_a_slash_with_a_right_reading_goes_to_a_person(grade):
    marking = grade(["1", "1/2eps^-2 ln(2/delta)", "", ""])
    assert points(marking)["1"][0] is None


def test_feedback_holds_the_key_only_on_request(grade, out):
    for reveal in (False, True):
        grade(["1", "", "17", ""], reveal=reveal)
        letter = (out / "feedback/1.txt").read_text("utf-8")
        assert [part in letter for part in ("7919", "union bound", "delta")] == [reveal] * 3


def test_each_text_is_judged_once(grade, monkeypatch):
    texts, job = [], judging._job
    monkeypatch.setattr(judging, "_job", lambda *args: texts.append(args[1]) or job(*args))
    grade(*([str(n), RIGHT, f" {16 + n % 2}", ""] for n in range(50)))
    assert sorted(texts) == ["16", "17", RIGHT]


def test_decisions_survive_and_never_pass_to_another_answer(grade, out):
    row = ["1", RIGHT, "16", "=Union; -bound"]
    grade(row)
    decide(out, "'=Union;' -bound", points="2,5", comment="- thin", by="TA")
    for _ in range(2):
        assert points(grade(row)) == {"1": [2, 1, 2.5]}
    assert "Comment: - thin" in (out / "feedback/1.txt").read_text("utf-8")
    changed = grade([*row[:3], "Something else"])
    assert points(changed) == {"1": [2, 1, None]}
    assert "1 decision not in use" in changed.notes[0]
    assert points(grade(row, homework=HOMEWORK.replace("points = 3", "points = 9")))["1"][2] is None
    assert points(grade(row, ["2", "", "", row[3]])) == {"1": [2, 1, 2.5], "2": [0, 0, 2.5]}
    assert read_csv(out / "review.csv")[0]["by"] == "TA"


def test_a_row_with_several_keys_overrides_automatic_marks(grade, out):
    rows = ["1", "", "4", ""], ["2", "", "2^2", ""]
    keys = " ".join(student.marks["2"].key for student in grade(*rows).students)
    write_csv(out / "review.csv", [["Key", "Points", "Comment"], [keys, "0.5", ""]])
    assert points(grade(*rows)) == {"1": [0, 0.5, 0], "2": [0, 0.5, 0]}


@pytest.mark.parametrize("cells", [{"points": "4"}, {"points": "-1"}, {"points": "1", "key": "x"}])
def test_a_mistake_on_the_review_list_loses_nothing(grade, out, cells):
    grade(["1", "", "", "Words"])
    decide(out, "Words", **cells)
    before = (out / "review.csv").read_bytes()
    with pytest.raises(UsageError, match=r"review\.csv, row 2"):
        grade(["1", "", "", "Words"])
    assert (out / "review.csv").read_bytes() == before


def test_a_common_mistake_is_one_group(grade):
    one_sided = [
        "ln(1/delta)/(2 eps^2)",
        r"n \ge -\frac{\log\delta}{2\epsilon^2}",
        "2 n eps^2 >= log(1/delta)",
    ]
    texts = [*one_sided, "ln(1/delta)/(4 eps^2)", RIGHT, "n >= 0.5 log(2/delta) / eps^2"]
    marking = grade(*([str(n), text, "", ""] for n, text in enumerate(texts)))
    groups = [g for g in grouped(marking, 0, 60) if g.first.problem.id == "1"]
    assert [[m.answer.text for m in g.marks] for g in groups] == [one_sided, texts[4:], texts[3:4]]


def test_students_text_stays_text(grade, out, tmp_path):
    (tmp_path / "secret.tex").write_text("16")
    script, include = "</pre><script>alert(1)</script>", f"\\input{{{tmp_path / 'secret'}}}"
    marking = grade(
        ["=1+1", script, include, "@SUM(A1)"],
        [f"../../{script}", "__import__('os').mkdir('made')", "9" * 60_000, "+1"],
        ["3", RIGHT, "16", ""],
    )
    assert [*points(marking).values()] == [[None] * 3, [None] * 3, [2, 1, 0]]
    cells = [cell for f in out.glob("*.csv") for row in read_csv(f) for cell in row.values()]
    assert "'=1+1" in cells
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    tags, data, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), data.append
    parser.feed((out / "answers.html").read_text("utf-8"))
    assert script in data
    assert "script" not in tags
    assert len([*(out / "feedback").iterdir()]) == 3
    assert not Path("made").exists()


@pytest.mark.parametrize(
    ("fields", "error", "message"),
    [
        (r"claim = '\gamma \le \gamma^2'", FalseKeyError, "problem 3: its claim is false"),
        ("answer = '2'\ncheck = '2^2 = ANSWER'", FalseKeyError, "check of its answer is false"),
        ("answer = '4'\naccept = ['(2']", UsageError, "problem 3: the key cannot be used"),
        ("claim = 'x < 0'\ngiven = ['x > 1', 'x < 1']", UsageError, "vacuous"),
        ("claim = '0 < 1'\nallowed = ['magic']", UsageError, "magic"),
    ],
)
def test_a_bad_key_marks_nobody(grade, out, fields, error, message):
    with pytest.raises(error, match=message):
        grade(["1", "", "", ""], homework=HOMEWORK + fields)
    assert not out.exists()


def test_a_proof_cannot_give_itself_a_hypothesis(grade):
    proof = "% derive: given 1 < 0\n% derive: skip\n$$2\\gamma \\le \\gamma \\le 1$$"
    marking = grade(["1", "", "", proof], homework=HOMEWORK + r"claim = '\gamma \le 1'")
    assert marking.students[0].marks["3"].verdict == "wrong"


def test_a_bound_in_the_key_is_checked_unasked(grade):
    marking = grade(["1", "", "", ""], homework=HOMEWORK + r"answer = '\|Q^\pi\| \le R_{\max}'")
    assert "problem 3: a key does not follow from the givens" in marking.notes[0]


def test_the_submissions_are_never_overwritten(tmp_path):
    (tmp_path / "gradebook.csv").write_text("")
    for source, message in ((tmp_path / "gradebook.csv", "overwritten"), (tmp_path, "within")):
        with pytest.raises(UsageError, match=message):
            derivations.grade(EXAMPLE / "homework.toml", source, output=tmp_path)


def test_the_command_reports_a_false_claim(tmp_path, monkeypatch):
    (tmp_path / "hw.toml").write_text(HOMEWORK + "claim = '2 < 1'")
    write_csv(tmp_path / "class.csv", [["student", "1", "2", "3"], ["1"]])
    monkeypatch.chdir(tmp_path)
    run = CliRunner().invoke(app, ["grade", "hw.toml", "class.csv", "-o", "out"])
    assert run.exit_code == 1
    assert "its claim is false" in run.output


@pytest.mark.slow
def test_the_shipped_class(out):
    marking = derivations.grade(
        EXAMPLE / "homework.toml", EXAMPLE / "class.csv", output=out, timeout=60
    )
    assert marking.notes == []
    ids = ["1a", "1b", "1c", "2a", "2c", "3a", "3b", "4b"]
    assert [[s.marks[name].points for name in ids] for s in marking.students] == [
        [2, 1, 1, 4, 1, 2, 2, 2],
        [2, 1, 1, 4, 1, 2, 2, 2],
        [0, 0, 0, None, 0.5, 1, 2, 0],
        [2, 1, 1, None, 1, 2, None, 2],
        [0, 1, 0, 4, 0, 1, 1, 2],
        [1, None, 1, 0, 1, 2, 2, 2],
    ]


@pytest.mark.parametrize("solutions", [False, True])
def test_the_sheets_compile(tmp_path, pdflatex, solutions):
    source = HOMEWORK + r"""question = '100% of \input{x} & "ε_1" cost $γ^2$, or \[ \delta \]'"""
    givens = ["||u|| <= c", "c >= eps/2", "u ∈ ℝ^{|S|}", "m in N", "w := 2u"]
    (tmp_path / "hw.toml").write_text(f"{source}\ngiven = {givens}", "utf-8")
    derivations.sheet(tmp_path / "hw.toml", output=tmp_path / "hw.tex", solutions=solutions)
    latex = (tmp_path / "hw.tex").read_text("utf-8")
    assert [part in latex for part in ("7919", "union bound")] == [solutions] * 2
    assert r"c \ge" in latex
    assert "m in N" in latex
    command = [pdflatex, "-interaction=nonstopmode", "-no-shell-escape", "hw.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace", check=False)
    assert run.returncode == 0, run.stdout


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="an autograder runs on Linux")
def test_the_autograder_runs_from_its_own_files(tmp_path):
    (tmp_path / "hw.toml").write_text(HOMEWORK)
    derivations.autograder(tmp_path / "hw.toml", output=tmp_path / "auto.zip", timeout=60)
    source = tmp_path / "source"
    with zipfile.ZipFile(tmp_path / "auto.zip") as archive:
        for member in archive.infolist():
            Path(archive.extract(member, source)).chmod(member.external_attr >> 16)
    subprocess.run(["bash", "-n", source / "setup.sh"], check=True)
    assert "sympy" in (source / "requirements.txt").read_text()
    # This interpreter stands in for the one that setup.sh installs.
    python = source / "venv/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
    python.chmod(0o755)
    with (source / "derivations/marking/answers/__init__.py").open("a") as module:
        module.write(f"open({str(tmp_path / 'used')!r}, 'w').close()\n")
    (tmp_path / "submission").mkdir()
    (tmp_path / "submission/mine.tex").write_text(
        "\\newcommand{\\half}{\\frac{1}{2}}\n\\section{Problem 1}\n"
        "$n \\ge \\half \\epsilon^{-2} \\log(2/\\delta)$\n\\section{2} 17\n\\section{3} Clear."
    )
    environment = os.environ | {"AUTOGRADER_ROOT": str(tmp_path)}
    subprocess.run([source / "run_autograder"], env=environment, check=True, timeout=900)
    text = (tmp_path / "results/results.json").read_text()
    results = json.loads(text)
    assert (tmp_path / "used").exists()
    assert (results["score"], results["visibility"]) == (2, "after_published")
    reading, total, *marks = results["tests"]
    assert [(t.get("score"), t.get("max_score"), t.get("status")) for t in marks] == [
        (2, 2, "passed"), (0, 1, "failed"), (None, None, None),
    ]  # fmt: skip
    assert "not marked yet" in marks[2]["name"]
    assert "1 answer still to be marked" in total["output"]
    assert [t for t in results["tests"] if t["visibility"] == "visible"] == [reading]
    assert "read as 17" in reading["output"]
    assert not {"score", "status"} & {*reading} and "output" not in results
    assert "7919" not in text


# It ends the worker, so it comes last.
def test_an_answer_that_overruns_goes_to_a_person_and_costs_no_other(grade, monkeypatch):
    job = judging._job

    def endless_for_17(problem, text, *options):
        slow = Job(partial(time.sleep, 600), 0.1)
        return slow if text == "17" else job(problem, text, *options)

    monkeypatch.setattr(judging, "_job", endless_for_17)
    marking = grade(["2", "", "16", ""], ["1", "", "17", ""])
    assert points(marking) == {"1": [0, None, 0], "2": [0, 1, 0]}
    assert "ran out of time" in marking.waiting[0].finding.detail
