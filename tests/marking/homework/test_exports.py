"""The exports of course platforms, as they come and as a spreadsheet saves them again."""

import datetime
from pathlib import Path

import openpyxl
import pytest

from derivations import UsageError
from derivations.marking.homework.assignment import read_homework
from derivations.marking.homework.from_table import read_table
from derivations.marking.homework.submissions import answer_of, without_duplicates

EXPORTS = Path(__file__).with_name("exports")
HOMEWORK = read_homework(EXPORTS / "homework.toml")
RIGHT = ["1/32", "1/(1-gamma)"]


def last_answers(path):
    """None for an answer that is in doubt."""
    submissions = without_duplicates(read_table(HOMEWORK, path, None, []), True, [])
    return {
        s.student: [None if s.answers[n].doubt else s.answers[n].text for n in "123"]
        for s in submissions
    }


@pytest.fixture
def read(tmp_path):
    def answers(*lines):
        (tmp_path / "class.csv").write_text("\n".join(lines), "utf-8")
        return last_answers(tmp_path / "class.csv")

    return answers


@pytest.mark.parametrize("delimiter", ",;")
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("canvas-quiz", {"77": [*RIGHT, "Because"]}),
        ("canvas-quiz-resaved", {"77": [*RIGHT, "Because"]}),
        ("google-forms-quiz", {"ann@example.edu": [*RIGHT, "x"]}),
        (
            "moodle-responses",
            {"ann@example.edu": ["1/32", "", ""], "bob@example.edu": ["1/2", RIGHT[1], ""]},
        ),
    ],
)
def test_an_export_gives_the_students_answers(read, name, expected, delimiter):
    assert read((EXPORTS / f"{name}.csv").read_text("utf-8").replace(",", delimiter)) == expected


@pytest.mark.parametrize(
    "lines",
    [
        ("id,901: Q2. When?,1,902: 1) How?,2,903: Why?,3", "7,b,0,a,0,c,0"),
        ("Username,Question ID 1,Question 1,Answer 1,Answer 2,Answer 3", "7,x,How?,a,b,c"),
        ("id,1. How?,2,2. When?,1,3. Who?,3,n correct", "7,a,0,b,0,c,0,0"),
        ("id,1. How?,1. How? [Score],2,Why?", "7,a,0,b,c"),
    ],
)
def test_other_layouts(read, lines):
    assert read(*lines) == {"7": ["a", "b", "c"]}


@pytest.mark.parametrize(
    "header",
    [
        "id,901: How?,1,902: When?,2,903: Who?,3",
        "id,Q. 1 /2.00,Q. 2 /1.00,Q. 3 /1.00",
        "id,Question 1,Right answer 1,Question 2,Right answer 2,Question 3,Right answer 3",
        "id,1. How?,2,2. When?,1,3. Who?,3",
    ],
)
def test_points_and_questions_are_never_marked_as_answers(read, header):
    with pytest.raises(UsageError, match=r"row 1: .* for problem"):
        read(header, "7,1,1,1")


@pytest.mark.parametrize(
    ("title", "upper", "lower", "last"),
    [
        ("Attempt", "10", "9", "upper"),
        ("Timestamp", "2026/10/01 1:00:00 PM GMT+2", "2026/10/01 11:00:00 AM GMT+2", "upper"),
        ("Completed", "10 October 2026 9:00 AM", "9 October 2026 9:00 AM", "upper"),
        ("Submitted", "01/11/2026 10:00", "13/10/2026 10:00", "upper"),
        ("Submitted", "2026-01-02 10:00", "2026-02-01 10:00", "lower"),
        ("Submitted", "01/11/2026 10:00", "02/10/2026 10:00", None),
        ("Completed", "1 October 2026 9:00 AM", "-", None),
        ("Section", "2", "1", "lower"),
    ],
)
def test_the_last_attempt(read, title, upper, lower, last):
    found = read(f"id,{title},1,2,3", f"7,{upper},upper,b,c", f"7,{lower},lower,b,c")
    assert found == {"7": [last, "b", "c"]}


def test_what_a_spreadsheet_made_of_an_answer_is_in_doubt():
    damaged = (
        "1/2/26|01.02.26|01.02.2026 00:00|2026/1/2|2026. 01. 02.|01.02.|1-2-26|1/2/26 12:00 AM|"
        "01. Feb|Jan 2|Jan-32|2-janv.|01-févr|01. Mrz|2 de enero|01.фев|Jan 2, 2026|2-Jan-26|"
        "1月2日|01:02:00|Err:509|Fehler:509|Err :510|#¿NOMBRE?|#WERT!|#NOM ?|#ИМЯ?|#N/A|"
        "#DIV/0!|####|See the attached PDF"
    )
    assert [text for text in damaged.split("|") if not answer_of(text).doubt] == []
    sound = "1/2|1/32|0.05|10.25|4 times|2 eps|2 log 2|Answer: 509|1-1/2|2 gamma|max 2|16 fold|2026"
    assert [text for text in sound.split("|") if answer_of(text).doubt] == []


def test_cells_of_a_workbook_that_hold_dates_are_in_doubt(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["id", 1, 2, 3])
    book.active.append([7, datetime.date(1932, 1, 1), datetime.time(1, 2), datetime.timedelta(2)])
    book.save(tmp_path / "class.xlsx")
    assert last_answers(tmp_path / "class.xlsx") == {"7": [None] * 3}
