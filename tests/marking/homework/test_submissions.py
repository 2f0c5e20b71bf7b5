"""From exports and folders to each student's texts."""

import csv
import datetime
import io

import openpyxl
import pytest

from derivations import UsageError
from derivations.marking.homework.assignment import read_homework
from derivations.marking.homework.feedback import file_names
from derivations.marking.homework.from_folder import read_folder
from derivations.marking.homework.from_table import read_table
from derivations.marking.homework.points import Marking, Student
from derivations.marking.homework.sections import split_up
from derivations.marking.homework.submissions import Response, answer_of, without_duplicates

ROWS = [
    ["Student ID", "1a", "1b", "10"],
    ["00123", "max(x, y); or so", "4×", "a\nproof"],
    ["7", "", '"2"', "1"],
]
TEXTS = {row[0]: row[1:] for row in ROWS[1:]}


@pytest.fixture
def homework(tmp_path):
    problems = "".join(f'[[problem]]\nid = "{name}"\npoints = 1\n' for name in ROWS[0][1:])
    (tmp_path / "hw.toml").write_text(f"format = 1\n{problems}")
    return read_homework(tmp_path / "hw.toml")


def as_text(rows, delimiter=",", end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue().replace("\n", end)


def texts(submissions):
    return {s.student: [s.answers[name].text for name in ROWS[0][1:]] for s in submissions}


@pytest.fixture
def table(homework, tmp_path):
    def read(text, notes=None, id_column=None):
        (tmp_path / "class.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        notes = [] if notes is None else notes
        return read_table(homework, tmp_path / "class.csv", id_column, notes)

    return read


@pytest.mark.parametrize(
    "text",
    [
        as_text(ROWS),
        as_text(ROWS, ";"),
        as_text(ROWS, "\t"),
        "sep=;\n" + as_text(ROWS, ";"),
        "\ufeff" + as_text(ROWS),
        as_text(ROWS, end="\r\n"),
        as_text([["Homework 1, problems 1a to 10"], [], *ROWS]),
        as_text([ROWS[0], [], ROWS[1], [""] * 4, ROWS[2], []]),
        as_text([["STUDENT_ID", "1A", " 1B ", "10"], *ROWS[1:]]),
        as_text([["sid", "Q1(a): For which n?", "Problem 1.b", "Question 10"], *ROWS[1:]]),
        as_text([*ROWS[:2], ROWS[0], ROWS[2]]),
        as_text([row[::-1] for row in ROWS]),
    ],
)
def test_exports_give_the_same_texts(table, text):
    assert texts(table(text)) == TEXTS


def test_other_columns_are_named_and_not_taken_for_answers(table):
    notes = []
    header = "ID,Completion time,Email,1a [Score],Q1a,Question 1b,Response 1b,10,100\n"
    assert texts(table(header + "1,noon,s7,0,a,why?,b,c,d", notes)) == {"s7": ["a", "b", "c"]}
    assert notes == [
        'ids are from "Email"; not used: "ID", "Completion time", "1a [Score]", "Question 1b" '
        'and "100"'
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,1a,10\n1,2,3", 'no column is for problem "1b"'),
        ("who,1a,1b,10\n1,2,3,4", "--id-column"),
        ("id,1a,1A,1b,10\n1,2,3,4,5", "are all for problem 1a"),
        ('id,1a,1b,10\n1,"2,3,4\n2,2,3,4', "row 2 has a quotation mark"),
        ("id,1a,1b,10\n1,4×,3,4".encode("cp1252"), "line 2 is not UTF-8"),
        ("", "has no rows"),
    ],
)
def test_a_table_in_doubt_is_refused_with_the_cause(table, text, message):
    with pytest.raises(UsageError, match=message):
        table(text)


def test_a_shifted_row_goes_to_a_person_and_spoils_no_other(table):
    shifted, nameless = table("who,1a,1b,10\n1,max(x,y),3,4\n,2,3,4", id_column="Who")
    assert all(answer.doubt for answer in shifted.answers.values())
    assert (nameless.student, nameless.answers["1a"]) == ("(row 3)", Response("2"))


def test_duplicates_are_named_and_only_their_differences_are_in_doubt(table):
    rows, notes = table("id,1a,1b,10\n01,2,3,4\n1,0,0,0\n01,2,5,4"), []
    merged, _ = without_duplicates(rows, False, notes)
    assert [bool(answer.doubt) for answer in merged.answers.values()] == [False, True, False]
    assert '"01" has 2 submissions' in notes[0]
    assert '"01" and "1" are marked as different students' in notes[1]
    assert texts(without_duplicates(rows, True, []))["01"] == ["2", "5", "4"]


def test_a_workbook_gives_what_was_typed(homework, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Responses")
    for row in (["Homework 1"], *ROWS, [45, 16.0, "=1+1", datetime.date(2026, 1, 2)]):
        sheet.append(row)
    sheet["A5"].number_format = "00000"
    book.save(tmp_path / "class.xlsx")
    *plain, last = read_table(homework, tmp_path / "class.xlsx", None, [])
    assert texts(plain) == TEXTS
    assert texts([last])["00045"][:2] == ["16", "=1+1"]
    assert "date" in last.answers["10"].doubt
    (tmp_path / "class.xlsx").write_text("id,1a")
    with pytest.raises(UsageError, match="as a workbook"):
        read_table(homework, tmp_path / "class.xlsx", None, [])


@pytest.mark.parametrize(
    "text",
    ["1/2/2026", "02-Jan", "#NAME?", "16,2", "1.250,5", r"\input{a}", "![](a.png)", "1" * 50_001],
    ids=range(8),
)
def test_what_may_not_be_the_students_answer_is_in_doubt(text):
    assert answer_of(text).doubt
    assert not answer_of("1/2").doubt


@pytest.mark.parametrize(
    "text",
    [
        "# Homework 1\n## 1a\n$x$\n\n## Problem 1(b)\n$y$ <!-- or z -->\n---\n## 2. A proof\n1. So",
        "# Problem 1: A mean reward\n(a) $x$\n(b) $y$\n# Problem 2\n1. So",
        "## Exercise 1\n### Part a\n$x$\n### Part b\n$y$\n## Exercise 2\n1. So",
        "**1a.** $x$\n**1b**: $y$\n**Q2** 1. So",
        "1a) $x$\n1b: $y$\nProblem 2:\n1. So",
        "## 1a: $x$\n## 1b: $y$\n## 2\n1. So",
    ],
)
def test_headings_in_markdown(text):
    expected = {"1a": ["$x$"], "1b": ["$y$"], "2": ["1. So"]}
    assert split_up(text, False, ["1a", "1b", "2"]).answers == expected


@pytest.mark.parametrize(
    "body",
    [
        "\\section*{Problem~1a}\n$x$ % or z\n\\subsection*{1(b)} $y$\n\\paragraph{2.} So",
        "\\section{Problem 1}\n\\begin{enumerate}\n\\item[(a)] $x$\n\\item[(b)] $y$\n"
        "\\end{enumerate}\n\\noindent\\textbf{Problem 2.} So",
        "\\begin{problem}{1a}\nHow large is $n$?\n\\end{problem}\n\\begin{solution}\n$x$\n"
        "\\end{solution}\n\\begin{solution}[1b]$y$\\end{solution}\n\\question{2}\nSo",
    ],
)
def test_headings_in_latex(body):
    text = f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n$z$"
    assert split_up(text, True, ["1a", "1b", "2"]).answers == {
        "1a": ["$x$"],
        "1b": ["$y$"],
        "2": ["So"],
    }


@pytest.mark.parametrize(
    "answer",
    [
        "**4**",
        r"\answer{4}",
        r"\textbf{4}",
        "**Answer: 4**",
        "## Answer: 4",
        "Answer 4.",
        "**4 times**",
    ],
)
def test_an_answer_is_not_taken_for_a_heading(answer):
    text = f"# 1\nBy what factor, if it was 2?\n**Solution.**\n{answer}\n# 4a\n5"
    assert split_up(text, False, ["1", "4a"]).answers == {"1": [answer], "4a": ["5"]}


def test_a_folder_loses_no_student_and_follows_no_link(homework, tmp_path):
    folder = tmp_path / "in"
    (folder / "003").mkdir(parents=True)
    (folder / "003/main.TEX").write_text("\\section{1a} 1\n\\section{1b} 2\n\\section{10} 3")
    (folder / "001.md").write_bytes("\ufeff# 1a\r\n4×\r\n# 1b\r\n".encode())
    (folder / "002.pdf").write_bytes(b"%PDF")
    (folder / ".DS_Store").write_bytes(b"")
    notes = []
    first, second, third = read_folder(homework, folder, notes)
    assert (first.answers["1a"], first.answers["1b"]) == (Response("4×"), Response(""))
    assert "No heading" in first.answers["10"].doubt
    assert all(answer.doubt for answer in second.answers.values())
    assert texts([third]) == {"003": ["1", "2", "3"]}
    assert notes == ['student "002" has no file of text, and goes to review']
    (folder / "002.pdf").write_bytes(b"%PDF, revised")
    assert read_folder(homework, folder, [])[1] != second
    try:
        (folder / "004.tex").symlink_to(folder / "003/main.TEX")
    except OSError:
        pytest.skip("needs symbolic links")
    assert read_folder(homework, folder, [])[3].answers["1a"].text == "[file 004.tex, not read]"


def test_ids_are_not_paths(homework):
    ids = ["00123", "../up", "/root", "a\\b", "CON", "nul.x", "Ab", "aB", "..", "x" * 400, "é", "è"]
    names = file_names(Marking(homework, [Student(name, {}) for name in ids], [], []))
    assert names.pop("00123") == "feedback/00123.txt"
    assert len({name.lower() for name in names.values()}) == len(names)
    for name in names.values():
        stem, digest = name.removeprefix("feedback/").split("~")
        assert stem.replace("_", "").isalnum()
        assert len(stem + digest) < 80
