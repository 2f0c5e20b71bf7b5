"""A second run: whom a decision reaches, and what becomes of files that a person has changed."""

import csv
import shutil
from pathlib import Path

import pytest

import derivations
from derivations import UsageError
from derivations.marking.homework import grading, judging, marks_folder
from derivations.marking.homework.assignment import read_homework
from derivations.marking.homework.journal import JOURNAL
from derivations.marking.homework.points import Appraisal, key_of
from derivations.marking.homework.submissions import Response

HOMEWORK = """format = 1
problem = [{id = "1", points = 2, answer = "4"}, {id = "2", points = 3}]
"""
BLANK, DONE = "# 1\n# 2\n", "# 1\n4\n# 2\nWords"
GRADEBOOK, REVIEW = Path("out/gradebook.csv"), Path("out/review.csv")
LETTER, RECORD = Path("out/feedback/007.txt"), Path("out/.derive-written.json")


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    """No mathematics is at stake here, so no worker is started."""

    def judged(texts, *_):
        return (Appraisal("equivalent" if text == "4" else "different") for _, text in texts)

    monkeypatch.setattr(judging, "judged", judged)
    monkeypatch.setattr(grading, "check_key", lambda *_: [])
    monkeypatch.setattr(grading, "grouped", lambda *_: [])
    monkeypatch.chdir(tmp_path)
    Path("hw.toml").write_text(HOMEWORK)
    Path("in").mkdir()


def grade(files=()):
    for name, content in dict(files).items():
        Path("in", name).write_bytes(content.encode("latin-1"))
    marking = derivations.grade("hw.toml", "in", output="out")
    return {s.id: [mark.points for mark in s.marks.values()] for s in marking.students}


def decide(student, problem, points):
    with REVIEW.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    (row,) = (row for row in rows if (row[1], row[-1]) == (problem, student))
    row[header.index("points")] = points
    with REVIEW.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def contents():
    files = (path for path in Path("out").rglob("*") if path.is_file() and path.name != JOURNAL)
    return {path: path.read_bytes() for path in files}


@pytest.mark.parametrize("text", ["", "# 1\n![](scan.png)\n# 2", "# 1\n#NAME?\n# 2"])
def test_points_for_work_that_is_not_in_the_text_go_to_one_student(text):
    grade({"ann.md": text, "bob.md": text, "cy.md": BLANK})
    decide("ann", "1", "2")
    assert [marks[0] for marks in grade().values()] == [2, None, 0]


@pytest.mark.parametrize("rerun", [False, True])
def test_a_stored_decision_on_an_empty_file_stays_with_its_student(rerun):
    key = key_of(read_homework("hw.toml").problems[0], Response(""))
    rows = [f"{key},unreadable,1.5,Late,ann", *[f"{key},blank,1.5,Late,cy"] * rerun]
    Path("out").mkdir()
    REVIEW.write_text("\n".join(["key,verdict,points,comment,students", *rows]))
    for _ in range(2):
        marks = grade({"ann.md": "", "bob.md": "", "cy.md": BLANK})
        assert [each[0] for each in marks.values()] == [1.5, None, 0]
    assert "Late" in Path("out/feedback/ann.txt").read_text()
    assert "Late" not in Path("out/feedback/cy.txt").read_text()


def test_a_stored_decision_on_all_blanks_stays():
    key = key_of(read_homework("hw.toml").problems[0], Response(""))
    Path("out").mkdir()
    REVIEW.write_text(f'key,verdict,points,comment,students\n{key},blank,1,,"ann, bob"')
    assert grade({"ann.md": BLANK}) == {"ann": [1, 0]}
    assert grade({"bob.md": BLANK}) == {"ann": [1, 0], "bob": [1, 0]}


@pytest.mark.parametrize(
    ("files", "marks"),
    [
        ({"ann.md": BLANK, "ann.pdf": "%PDF"}, [None, None]),
        ({"ann.md": BLANK, "ann.tex": "é"}, [None, None]),
        ({"ann.md": BLANK, "Ann_scan.JPG": "x"}, [None, None]),
        ({"ann_7_11_hw.md": BLANK, "ann_7_12_scan.pdf": "x"}, [None, None]),
        ({"ann.md": "# 1\n$n = 0$\n# 2", "ann.docx": "x"}, [None, None]),
        ({"ann.md": "# 1\n4\n# 2", "ann.pdf": "%PDF"}, [2, None]),
        ({"ann.md": BLANK, "ann.log": "x", "anna.pdf": "%PDF"}, [0, 0]),
        ({"ann.md": "# 1\n46024\n# 2"}, [None, 0]),
    ],
)
def test_no_zero_where_the_work_may_be_elsewhere(files, marks):
    assert grade(files)[next(iter(files)).removesuffix(".md").removesuffix("_11_hw")] == marks


@pytest.mark.parametrize("recorded", ["fully", "in letters", "not at all"])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("007,2,review", "007,2,3", r'"007": "3" under "2" \(the answer\'s key is k'),
        ("007,2,", "007,1,", '"1" under "1"'),
        ("review,,", "review,5,", '"5" under "total"'),
        ("007.txt", "007.txt,late", '"late" under "column 8"'),
        ("007.txt", "007.txt\nzed,1,1", '"zed": derive did not write this row'),
        ("so far", "bonus", "not a gradebook that derive wrote"),
    ],
)
def test_what_is_typed_into_the_gradebook_is_not_erased(old, new, message, recorded):
    grade({"007.md": DONE})
    if recorded != "fully":
        RECORD.unlink()
    if recorded == "not at all":
        shutil.rmtree("out/feedback")
    edit(GRADEBOOK, old, new)
    before = contents()
    with pytest.raises(UsageError, match=message):
        grade()
    assert contents() == before


def test_a_typed_mark_is_accepted_once_the_review_list_has_it():
    grade({"007.md": DONE})
    edit(GRADEBOOK, "007,2,review,", "7,2.0,1.50,3.5")
    edit(GRADEBOOK, ",", ";")
    edit(GRADEBOOK, "1.50", "1,50")
    decide("007", "2", "1.5")
    assert grade() == {"007": [2, 1.5]}


def test_a_folder_with_no_record_is_brought_up_to_date_and_copied():
    grade({"007.md": DONE})
    RECORD.unlink()
    decide("007", "2", "1")
    before = LETTER.read_bytes()
    assert grade({"007.md": DONE.replace("4", "5")}) == {"007": [0, 1]}
    assert Path("out/earlier-1/feedback/007.txt").read_bytes() == before


def test_what_is_typed_in_another_column_of_the_review_list_is_kept():
    grade({"007.md": DONE})
    edit(REVIEW, "in words.,", "in words.,2")
    for _ in range(2):
        assert grade() == {"007": [2, None]}
    (copy,) = Path("out").glob("earlier-*/*")
    assert "in words.,2" in copy.read_text("utf-8")


def test_an_edited_letter_stays_and_is_never_left_out_of_date():
    grade({"007.md": DONE})
    edit(LETTER, "Words", "Words, and good ones")
    grade({"008.md": BLANK})
    decide("007", "2", "1")
    with pytest.raises(UsageError, match=r"007\.txt has been edited"):
        grade()
    assert "good ones" in LETTER.read_text()


@pytest.mark.parametrize("name", ["gradebook.csv", "answers.html", "feedback/007.txt"])
def test_another_persons_file_is_not_replaced(name):
    Path("out/feedback").mkdir(parents=True)
    Path("out", name).write_text("student,grade\n007,A\n")
    with pytest.raises(UsageError, match=Path(name).name):
        grade({"007.md": DONE})
    assert [*contents().values()] == [b"student,grade\n007,A\n"]


def test_a_run_that_is_cut_short_can_be_repeated(monkeypatch):
    grade({"007.md": DONE})
    decide("007", "2", "1")
    write = marks_folder.write_atomically

    def until_the_letter(path, content, **options):
        if path == LETTER:
            raise KeyboardInterrupt
        write(path, content, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(marks_folder, "write_atomically", until_the_letter)
        grade()
    decide("007", "2", "2")
    assert grade() == {"007": [2, 2]}
