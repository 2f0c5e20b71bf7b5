"""What goes to students before the deadline, and the way from a platform and back to it."""

import csv
import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

import derivations
from derivations import UsageError
from derivations.marking.homework import judging
from derivations.marking.homework.assignment import read_homework
from derivations.marking.homework.from_folder import read_files
from derivations.marking.homework.platforms import owners
from derivations.marking.homework.sections import split_up
from derivations.runtime.workers import shared_pool

EXPORTS = Path(__file__).with_name("exports")
HOMEWORK = r"""
format = 1
title = "Homework 3"
[notation.symbols]
T = 'B'
[[problem]]
id = "1a"
points = 1
question = 'What is the fixed point of $B$ applied to itself?'
answer = '7919 B V^*'  # the secret
solution = 'A secret.'
[[problem]]
id = "1b"
points = 4
claim = '\gamma^2 \le 1'
milestones = [{ statement = '\gamma^2 \le \gamma', points = 1.5 }]
[[problem]]
id = "2"
points = 2
deterministic = true
uses = "earlier"
claim = '\gamma^3 \le 1'
"""
RIGHT = (
    "# 1a\n$7919 BV^*$\n# 1b\n$\\gamma^2 \\le \\gamma \\le 1$\n"
    "# 2\n$\\gamma^3 \\le \\gamma^2 \\le 1$"
)
FLAWED = RIGHT.replace(r"$\gamma^2 \le \gamma \le 1$", r"$\gamma^2 \le \gamma \le \gamma/2$")
IDS = ["1a", "1b", "2"]


@pytest.fixture(autouse=True)
def homework(tmp_path, monkeypatch):
    monkeypatch.setattr(shared_pool(), "_size", 1)
    monkeypatch.chdir(tmp_path)
    Path("hw.toml").write_text(HOMEWORK)


def table(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def zipped(files):
    with zipfile.ZipFile("all.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return "all.zip"


def answers(name, text):
    Path(name).write_text(text, "utf-8")
    return read_files(read_homework("hw.toml"), "", [Path(name)]).answers


ITEMS = "\\begin{enumerate}[label=(\\alph*)]\n\\item $x$\n\\item $y$\n\\end{enumerate}\n"
NOTEBOOK = [
    {"cell_type": "markdown", "source": ["## Problem 1\n", "a. $x$\n", "b. $y$"]},
    {"cell_type": "code", "source": ["# 2\n", "print(1)"]},
    {"cell_type": "markdown", "source": "## Problem 2\nSo"},
]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", f"\\section{{Fixed points}}\n{ITEMS}\\section{{Powers}}\nSo"),
        ("a.tex", f"\\section*{{Introduction}}\nHello\n\\section{{A}}\n{ITEMS}\\section{{B}}\nSo"),
        ("a.tex", f"\\section*{{Problem 1}}\n{ITEMS}\\section*{{Problem 2}}\nSo"),
        ("a.tex", f"\\begin{{enumerate}}\n\\item\n{ITEMS}\\item So\n\\end{{enumerate}}"),
        ("a.tex", "\\section{A}\n\\subsection{C}\n$x$\n\\subsection{D}\n$y$\n\\section{B}\nSo"),
        ("a.tex", f"\\section*{{Problem 1}}{ITEMS}\\newpage\\section*{{Problem 2}} So"),
        ("a.tex", f"\\section{{A}}{ITEMS}\\section{{B}}So".replace("\n", " ")),
        ("a.tex", "\\section{Fixed}\n(a) $x$\n(b) $y$\n\\section{Powers}\nSo"),
        (
            "a.qmd",
            "---\ntitle: 2\n---\n# Fixed {#sec-a}\n1. $x$\n2. $y$\n```{python}\n# 1a\n```\n"
            "# Powers\n::: {.solution}\nSo\n:::",
        ),
        ("a.ipynb", json.dumps({"cells": NOTEBOOK})),
        (
            "a_1_text.html",
            "<title>2</title><h1>2: Ann</h1><div><p>1a) <img data-equation-content='x'></p>"
            "<p>1b) $y$<br>Problem 2: So</p></div>",
        ),
    ],
)
def test_real_submissions_are_split(name, text):
    found = answers(name, text)
    assert [(x.text, x.doubt, x.if_wrong) for x in found.values()] == [
        ("$x$", "", ""), ("$y$", "", ""), ("So", "", ""),
    ]  # fmt: skip


def test_a_list_within_an_answer_is_no_list_of_parts():
    inner = "\\begin{enumerate}\n\\item Base\n\\item Step\n\\end{enumerate}"
    text = f"\\section{{A}}\n{ITEMS.replace('$x$', '$x$' + chr(10) + inner)}\\section{{B}}\n{inner}"
    found = split_up(text, True, IDS).answers
    assert found["1b"] == ["$y$"]
    assert "Step" in found["1a"][0]
    assert "Step" in found["2"][0]


def test_an_answer_found_by_a_doubtful_count_is_never_marked_down():
    Path("in").mkdir()
    three = ITEMS.replace("\\item $y$", "\\item $y$\n\\item $z$")
    for name, answer in (("ann", "$7919 BV^*$"), ("bob", "$V^*$")):
        Path(f"in/{name}.tex").write_text(
            f"\\section{{A}}\n{three}\\section{{B}}".replace("$x$", answer)
        )
    marking = derivations.grade("hw.toml", "in", output="out")
    assert [student.marks["1a"].points for student in marking.students] == [1, None]


@pytest.mark.parametrize("name", ["t.tex", "t.md"])
def test_a_template_splits_whatever_is_written_in_it(name):
    derivations.sheet("hw.toml", output=name, template=True)
    blank = Path(name).read_text()
    assert "7919" not in blank
    assert {(x.text, x.doubt) for x in answers(name, blank).values()} == {("", "")}
    awkward = "## 2\n\\section{Problem 1a}\n(b) Show that it is so?"
    lines = [x + f"\n{awkward}" * ("Answer 1b:" in x) for x in blank.split("\n")]
    assert [x.text for x in answers(name, "\n".join(lines)).values()] == ["", awkward, ""]
    misplaced = blank.replace("applied to itself?", "applied to itself? It is $V^*$.")
    assert "may be elsewhere" in answers(name, misplaced)["1a"].doubt


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="it needs LaTeX")
def test_the_template_compiles():
    derivations.sheet("hw.toml", output="t.tex", template=True)
    proof = "\\begin{proof}So.\\end{proof}\\end{document}"
    Path("t.tex").write_text(Path("t.tex").read_text().replace("\\end{document}", proof))
    subprocess.run(["pdflatex", "-halt-on-error", "t.tex"], check=True, capture_output=True)


def test_a_precheck_tells_what_was_read_and_nothing_of_the_key():
    derivations.sheet("hw.toml", output="students.toml", student=True)
    public = Path("students.toml").read_text()
    assert not any(word in public for word in ("7919", "secret", "milestone"))
    with pytest.raises(UsageError, match="has no key"):
        derivations.grade("students.toml", ".", output="../out")
    reports = []
    for text in (FLAWED, FLAWED.replace("7919", "7918")):
        Path("mine.md").write_text(text.partition("# 2")[0] + "# 2\n")
        reports += [repr(derivations.precheck(x, "mine.md")) for x in ("students.toml", "hw.toml")]
    assert len({report.replace("7918", "7919") for report in reports}) == 1
    assert "read as 7919B V*" in reports[0]
    assert "line 1: γ ≤ γ/2 is false: with γ = 1/2" in reports[0]
    assert "Problem 2: not found" in reports[0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"earlier"', '["1a"]', "no earlier problem with a"),
        ("points = 1.5", "points = 5", "more points than"),
        ("T = 'B'", "T = 'P'", "standard symbol"),
        ("deterministic = true", "deterministic = 'x + y'", "list of policies"),
    ],
)
def test_a_new_field_that_is_wrong_is_named(old, new, message):
    Path("hw.toml").write_text(HOMEWORK.replace(old, new))
    with pytest.raises(UsageError, match=message):
        read_homework("hw.toml")


def test_a_canvas_zip_goes_in_and_a_gradebook_for_canvas_comes_out():
    files = {
        "leeann_77_501_hw_3.md": RIGHT,
        "raybob_LATE_78_502_hw.md": FLAWED,
        "raybob_LATE_78_503_notes.log": "",
    }
    marking = derivations.grade("hw.toml", zipped(files), output="out")
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Homework 3"]
    assert table("out/canvas.csv") == [header, ["leeann", "77", "", "", "", "7"]]
    assert any("late" in note and "raybob_78" in note for note in marking.notes)
    names, row = table("out/review.csv")
    assert row[names.index("suggested")] == "1.5"
    assert "Milestone 1 is established" in row[names.index("why")]
    assert '<div class="step false">' in Path("out/answers.html").read_text("utf-8")
    row[names.index("points")] = "2"
    with Path("out/review.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([names, row])
    derivations.grade("hw.toml", "all.zip", output="out")
    assert table("out/canvas.csv")[2] == ["raybob", "78", "", "", "", "5"]
    assert "γ ≤ γ/2 is false" in Path("out/feedback/raybob_78.txt").read_text("utf-8")


def test_a_moodle_zip_fills_in_the_worksheet_by_name_and_number():
    files = {
        "Ann Lee_12_assignsubmission_file/hw.md": RIGHT,
        "Team Red_13_assignsubmission_file/hw.md": RIGHT,
    }
    Path("sheet.csv").write_text(
        "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
        "Participant 12,Ann Lee,,,7.00,-,\nParticipant 13,Bob Ray,,,7.00,-,\n"
        "Participant 14,Cy Fox,Team Red,,7.00,-,\n"
    )
    assert "--worksheet" in " ".join(
        derivations.grade("hw.toml", zipped(files), output="out").notes
    )
    derivations.grade("hw.toml", "all.zip", output="out", worksheet="sheet.csv")
    _, *rows = table("out/moodle.csv")
    assert [(row[0], row[3]) for row in rows] == [("Participant 12", "7"), ("Participant 14", "7")]
    assert rows[0][6].startswith("<pre>Homework 3<br>")


@pytest.mark.parametrize(
    ("export", "name", "row"),
    [
        ("canvas-quiz.csv", "canvas.csv", ["Ann Lee", "77", "", "", "", "3"]),
        ("moodle-responses.csv", "moodle.csv", ["ann@example.edu", "2"]),
    ],
)
def test_a_quiz_goes_back_too(export, name, row):
    source = (EXPORTS / "homework.toml").read_text()
    Path("hw.toml").write_text(source.rpartition("[[problem]]")[0])
    derivations.grade("hw.toml", EXPORTS / export, output="out", keep_last=True)
    assert table(f"out/{name}")[1] == row


def test_a_zip_writes_nothing_outside_and_a_broken_one_is_named(tmp_path):
    derivations.grade(
        "hw.toml", zipped({"../../ann.md": "# 1a\n# 1b\n# 2", "bob.md": ""}), output="out"
    )
    assert [row[0] for row in table("out/gradebook.csv")[1:]] == ["ann", "bob"]
    Path("all.zip").write_text("no zip")
    with pytest.raises(UsageError, match="cannot read all"):
        derivations.grade("hw.toml", "all.zip", output="other")


def test_an_interrupted_run_resumes(monkeypatch):
    zipped({"ann.md": RIGHT, "bob.md": FLAWED})

    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        derivations.grade("hw.toml", "all.zip", output="out", progress=interrupt)
    jobs, job = [], judging._job
    monkeypatch.setattr(judging, "_job", lambda *what: jobs.append(what[0].id) or job(*what))
    marking = derivations.grade("hw.toml", "all.zip", output="out")
    assert jobs == ["2", "1a"]
    assert [student.so_far for student in marking.students] == [7, 3]
    assert marking.waiting[0].finding.steps[1].status == "false"


def test_an_answer_keeps_its_lines_as_they_were_written():
    proof = r"So \begin{itemize}\item $x$ \item $y$\end{itemize} ends it."
    assert split_up(f"\\section*{{Problem 2}}\n{proof}", True, IDS).answers == {"2": [proof]}


def test_an_answer_that_may_run_on_into_the_next_is_not_marked_down():
    Path("hw.toml").write_text((EXPORTS / "homework.toml").read_text())
    text = "# Problem 1\n$1/32$\n\n2. $\\boxed{4}$\n# Problem 3\nSo"
    marking = derivations.grade("hw.toml", zipped({"ann.md": text}), output="out")
    mark = marking.students[0].marks["1"]
    assert (mark.verdict, mark.points) == ("different", None)


@pytest.mark.parametrize("name", ["jose\u0301", "शर्मा", "jos├⌐"])
def test_no_name_keeps_a_class_from_canvas(name):
    found = owners([f"{name}_77_501_hw.tex", "raybob_78_502_hw.tex"])
    assert [account.id for account in found.values()] == ["77", "78"]


@pytest.mark.parametrize(
    "names",
    [["hw_3_17_ann.tex", "hw_3_18_bob.tex"], ["ann_2026_10_01.tex", "bob_2026_10_02.tex"]],
)
def test_numbers_in_names_do_not_make_a_download(names):
    assert owners(names) == {}


def test_a_file_added_to_a_download_spoils_no_other():
    blank = "# 1a\n# 1b\n# 2"
    files = {"leeann_77_501_hw.md": blank, "raybob_78_502_scan.pdf": "", "cy.md": blank}
    marking = derivations.grade("hw.toml", zipped(files), output="out")
    assert table("out/canvas.csv")[1:] == [["leeann", "77", "", "", "", "0"]]
    assert any("not in the file for import" in note and '"cy"' in note for note in marking.notes)
    letter = Path("out/feedback/raybob_78.txt").read_text()
    assert "You handed in: raybob_78_502_scan.pdf\n" in letter
    assert "UTF-8" not in letter


@pytest.mark.parametrize("titled", [True, False])
def test_the_header_of_the_review_list_need_not_come_first(titled):
    derivations.grade("hw.toml", zipped({"ann.pdf": ""}), output="out")
    names, *rows = table("out/review.csv")
    for row in rows:
        row[names.index("points")] = "1"
    saved = [["Marked on Friday"], [], names, *rows] if titled else [rows[0], names, *rows[1:]]
    with Path("out/review.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(saved)
    assert derivations.grade("hw.toml", "all.zip", output="out").students[0].total == 3
    assert any(b"Friday" in x.read_bytes() for x in Path("out").glob("earlier-*/*")) == titled


@pytest.mark.parametrize(
    "text",
    [
        r"We need $2e^{-2n} \le \delta$, so $n \ge \log(2/\delta)/2$.",
        r"\begin{align*} 2e^{-2n} &\le \delta \\ n &\ge \log(2/\delta)/2 \end{align*}",
        "\\begin{proof}$n \\ge \\log(2/\\delta)/2$\\end{proof}\n\\vspace{2cm}\\newpage",
    ],
)
def test_a_worked_answer_is_read_alike_before_and_after_the_deadline(text):
    problem = "[[problem]]\nid = '1'\npoints = 1\nanswer = 'n >= log(2/delta)/2'"
    Path("hw.toml").write_text(f"format = 1\n{problem}")
    derivations.sheet("hw.toml", output="t.tex", template=True)
    filled = Path("t.tex").read_text().replace(r"\end{document}", f"{text}\n\\end{{document}}")
    Path("ann.tex").write_text(filled)
    found = derivations.precheck("hw.toml", "ann.tex")
    assert found
    assert "n ≥ log(2/δ)/2" in repr(found)
    (mark,) = derivations.grade("hw.toml", zipped({"ann.tex": filled}), output="out").marks
    assert (mark.points, mark.finding.reading.text) == (1, "n ≥ log(2/δ)/2")
