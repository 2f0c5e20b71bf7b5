"""From one text to its points, and what is left to a person."""

import pytest

from derivations.marking.homework.assignment import read_homework
from derivations.marking.homework.judging import judged
from derivations.marking.homework.points import Award
from derivations.marking.homework.submissions import Response

HOEFFDING = r"answer = 'n \ge \frac{\log(2/\delta)}{2\epsilon^2}'"
UNSOLVED = r"2\exp(-2n\epsilon^2) \le \delta"
NORM = r"answer = '\|Q\| \le \epsilon'"


@pytest.fixture
def mark(tmp_path):
    def marked(fields, text, timeout=120):
        file = tmp_path / "hw.toml"
        file.write_text(f"format = 1\n[[problem]]\nid = '1'\npoints = 2\n{fields}", "utf-8")
        (problem,) = read_homework(file).problems
        (finding,) = judged([(problem, text)], 0, timeout)
        return Award(problem, Response(text), "k", finding)

    return marked


@pytest.mark.parametrize(
    ("fields", "text", "verdict", "points"),
    [
        (HOEFFDING, UNSOLVED, "unsolved", None),
        (HOEFFDING, rf"${UNSOLVED}$, so $\log(2/\delta)/(2\epsilon^2) \le n$", "equivalent", 2),
        (f"{HOEFFDING}\nsolved = false", UNSOLVED, "equivalent", 2),
        (f"{HOEFFDING}\naccept = ['{UNSOLVED}']", UNSOLVED, "equivalent", 2),
        (NORM, r"2\|Q\| \le 2\epsilon", "equivalent", 2),
        (f"{NORM}\nsolved = true", r"2\|Q\| \le 2\epsilon", "unsolved", None),
    ],
)
def test_a_solved_form(mark, fields, text, verdict, points):
    found = mark(fields, text)
    assert (found.verdict, found.points) == (verdict, points)


def test_a_doubt_about_any_key_goes_to_a_person(mark):
    fields = "answer = '3'\naccept = ['5']"
    assert mark(fields, "By Lemma 5 it is 7").points is None
    assert mark(fields, "7").points == 0


def test_a_wrong_proof_goes_to_a_person_with_its_first_false_step(mark):
    claim, proof = r"claim = '\gamma^2 \le 1'", r"Clearly $\gamma \le \gamma^2$."
    found = mark(claim, proof)
    assert (found.verdict, found.points) == ("wrong", None)
    assert found.finding.feedback.startswith("On line 1, γ ≤ γ^2 is false")
    assert mark(f"{claim}\ncredit.wrong = 0", proof).points == 0


def test_a_time_limit_goes_to_a_person(mark):
    assert mark(HOEFFDING, r"n \ge 1/\epsilon", timeout=1e-4).points is None
