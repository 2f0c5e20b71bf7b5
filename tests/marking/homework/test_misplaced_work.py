"""Work that is not where it is looked for, and edits that a second run must not erase."""

from pathlib import Path

import pytest

import derivations
from derivations import UsageError
from derivations.marking.answers import Comparison
from derivations.marking.homework import grading, judging
from derivations.marking.homework.assignment import read_homework
from derivations.marking.homework.points import Appraisal
from derivations.marking.homework.sections import split_up

BLANK = "# 1\n"


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    """No mathematics is at stake here, so no worker is started."""
    verdicts = {"4": "equivalent", "5": "different"}

    def judged(texts, *_):
        return (Appraisal(verdicts.get(text, "unreadable")) for _, text in texts)

    monkeypatch.setattr(judging, "judged", judged)
    monkeypatch.setattr(grading, "check_key", lambda *_: [])
    monkeypatch.setattr(grading, "grouped", lambda *_: [])
    monkeypatch.chdir(tmp_path)
    Path("hw.toml").write_text('format = 1\nproblem = [{id = "1", points = 2, answer = "4"}]')


def totals(source, **options):
    marking = derivations.grade("hw.toml", source, output="out", **options)
    return {student.id: student.total for student in marking.students}


def of_table(text, **options):
    Path("in.csv").write_text(text)
    return totals("in.csv", **options)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        (r"## Problem 1: $\frac{1}{2}$", r"$\frac{1}{2}$"),
        ("## 1: 4\n$2^2$", "4\n$2^2$"),
        ("## 1: Sample size (2 points)\n4", "4"),
        ("## 1\nAnswer: 4\n\n**Solution.** $2^2$", "Answer: 4\n$2^2$"),
        ("## 1\nFind $2^2$.\nAnswer: 4\n**Solution.** $2+2$", "Answer: 4\n$2+2$"),
        ("## 1\nWhat is $2^2$?\n**Solution.** 4", "4"),
    ],
)
def test_an_answer_above_its_working_is_kept(text, answer):
    assert split_up(text, False, ["1"]).answers == {"1": [answer]}


@pytest.mark.parametrize(
    ("files", "total"),
    [
        ({"bob.md": "# Homework 3\nName: Bob\n# 1\n<!-- Your answer here -->"}, 0),
        ({"bob.md": BLANK, "ann_scan.pdf": ""}, 0),
        ({"hw1_bob.md": BLANK, "hw1_ann.pdf": ""}, 0),
        ({"bob.md": f"I did this on paper.\n{BLANK}"}, None),
        ({"bob.md": f"# $n = 4$\n{BLANK}"}, None),
        ({"bob.tex": "\\section{1}\n% Your answer here: 4"}, None),
        ({"bob.tex": "\\section{1}\n\\end{document}\n4"}, None),
        ({"bob/main.md": BLANK, "bob/answers.txt": "4"}, None),
        ({"bob_hw1.md": BLANK, "bob_scan.pdf": ""}, None),
        ({"bob_hw1.md": BLANK, "bob_typed.md": "# 1\n4"}, None),
        ({"Bob_12_assignsubmission_file_/a.md": BLANK, "Bob_12_onlinetext_/a.html": "4"}, None),
    ],
)
def test_a_blank_gets_zero_only_if_nothing_else_was_written(files, total):
    for name, text in files.items():
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).write_text(text)
    assert totals("in")[Path(Path(next(iter(files))).parts[0]).stem] == total


def test_a_blank_cell_beside_a_comment_goes_to_a_person():
    assert of_table("id,1,Comments\nann,,it is 4\nbob,,") == {"ann": None, "bob": 0}


def test_keep_last_does_not_merge_two_people():
    rows = "id,email,1\nanonymous,,4\nanonymous,,5\n7,a@x.edu,4\n7,b@x.edu,5\n8,c@x.edu,5\n8,,4"
    assert of_table(rows, keep_last=True) == {"(row 2)": 2, "(row 3)": 0, "7": None, "8": 2}


def test_a_rounded_key_goes_to_a_person(monkeypatch):
    monkeypatch.setattr(judging, "compared", lambda *_: Comparison("different", rounded=True))
    (problem,) = read_homework("hw.toml").problems
    monkeypatch.setattr(judging, "judged", lambda *_: [judging._answer(problem, "0.33", 0, 1)])
    assert of_table("id,1\nann,0.33") == {"ann": None}


def test_an_id_typed_into_the_gradebook_stops_the_run():
    of_table("id,1\nann,4\n,5")
    book = Path("out/gradebook.csv")
    book.write_bytes(book.read_bytes().replace(b"(row 3)", b"bob"))
    with pytest.raises(UsageError, match='"bob" under "student"'):
        totals("in.csv")


@pytest.mark.parametrize("cell", [b"quadruples", b"zoe"])
def test_a_note_typed_into_the_review_list_is_kept(cell):
    of_table("id,1\nzoe,quadruples")
    review = Path("out/review.csv")
    review.write_bytes(review.read_bytes().replace(cell, cell + b" ??"))
    totals("in.csv")
    assert cell + b" ??" in Path("out/earlier-1/review.csv").read_bytes()
