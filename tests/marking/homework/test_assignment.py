"""The homework file."""

import pytest

from derivations import UsageError
from derivations.marking.homework.assignment import read_homework

START = 'format = 1\n[[problem]]\nid = "1a"\npoints = 1\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title = 'x'", "format = 1"),
        ("format =\N{NO-BREAK SPACE}1", "no-break spaces"),
        ("format = 2", "format = 1"),
        ("format = 1", r"\[\[problem\]\]"),
        (START + "anwser = '1'", 'problem 1a: there is no field "anwser"'),
        (START + "answer = '1'\nclaim = '1 < 2'", "not both"),
        (START + "answer = ''", "is empty"),
        (START + "claim = '1 < 2'\ntolerance = 0.1", 'no field "tolerance"'),
        (START + "answer = '1'\ntolerance = 2", "0.02 for 2%"),
        (START + "answer = '1'\ncheck = '1 < 2'", "ANSWER"),
        (START + r'answer = "\gamma"', "single quotes"),
        (START + r'answer = "\frac{1}{2}"', "single quotes"),
        (START + r'answer = "2\times 2"', "single quotes"),
        (START + "answer = 'n > 1'\nsolved = 'yes'", "true or false"),
        (START + "credit = { weaker = 50 }", "from 0 to 1"),
        (START + "credit = { unreadable = 0 }", 'no field "unreadable"'),
        (START.replace("points = 1", "points = nan"), '"points"'),
        (START + '[[problem]]\nid = "Q1(A)"\npoints = 1', "cannot be told from"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    (tmp_path / "hw.toml").write_text(text, "utf-8")
    with pytest.raises(UsageError, match=message):
        read_homework(tmp_path / "hw.toml")


def test_givens_and_credit_are_inherited(tmp_path):
    top = "\ufeffformat = 1\ngiven = 'x > 0'\ncredit = { weaker = 0.5, gap = 0.25 }\n"
    own = "[[Problem]]\nid = 3\nPoints = 2\nanswer = 16\ngiven = ['y > 0']\ncredit.gap = 'review'"
    (tmp_path / "hw.toml").write_bytes((top + own).replace("\n", "\r\n").encode())
    (problem,) = read_homework(tmp_path / "hw.toml").problems
    assert (problem.id, problem.answer, problem.given) == ("3", "16", ("x > 0", "y > 0"))
    assert [problem.credit[v] for v in ("weaker", "gap", "equivalent")] == [0.5, None, 1]
