"""Trajectories and finite horizons in answers, proofs, homework files and lock files."""

import csv

import pytest

import derivations
from derivations.testing import Lock

pytestmark = pytest.mark.slow
HORIZON = [r"\text{finite horizon } H"]
BELLMAN = r"Q_h^*(s,a) = r_h(s,a) + (P_h V_{h+1}^*)(s,a)"
RETURN = r"\mathbb{E}_\pi[G_t \mid S_t = s]"


def test_a_proof_with_the_wrong_stage_is_wrong():
    claim = r"Q_h^\pi(s,a) \le Q_h^*(s,a)"
    proof = (
        r"$Q_h^\pi(s,a) = r_h(s,a) + (P_h V^\pi_{h+1})(s,a)"
        r" \le r_h(s,a) + (P_h V^*_{h+1})(s,a) = Q^*_h(s,a)$"
    )
    assert derivations.review(claim, proof, HORIZON).verdict == "complete"
    assert derivations.review(claim, proof.replace("{h+1}", "h"), HORIZON).verdict == "wrong"


def test_a_class_is_marked(tmp_path):
    (tmp_path / "homework.toml").write_text(
        f"format = 1\n[[problem]]\nid = '1'\npoints = 1\ngiven = ['{HORIZON[0]}']\n"
        f"answer = '{BELLMAN}'\n[[problem]]\nid = '2'\npoints = 2\nanswer = '{RETURN}'\n"
    )
    (tmp_path / "answers.csv").write_text(
        f'id,1,2\nfirst,"{BELLMAN}",V^\\pi(s)\nsecond,"{BELLMAN.replace("{h+1}", "h")}",V^\\pi(s)\n'
    )
    files = tmp_path / "homework.toml", tmp_path / "answers.csv"
    derivations.grade(*files, output=tmp_path / "marks", timeout=120)
    with (tmp_path / "marks" / "gradebook.csv").open(encoding="utf-8-sig") as marks:
        assert [row["total"] for row in csv.DictReader(marks)] == ["3", "2"]


@pytest.mark.parametrize(
    ("bound", "same", "other", "given"),
    [
        (
            r"V_h^*(s) \le (H - h + 1) R_{\max}",
            r"V_h^*(s) \le (1 + H - h) R_{\max}",
            r"V_h^*(s) \le H R_{\max}",
            HORIZON,
        ),
        (RETURN, r"V^\pi(s)", r"V^*(s)", []),
    ],
)
def test_a_locked_bound_opens_again(tmp_path, bound, same, other, given):
    path = tmp_path / "derive.lock"
    lock = Lock(path, update=True)
    lock.check("bound", bound, given, timeout=120)
    Lock(path).check("bound", same, given, timeout=120)
    with pytest.raises(AssertionError, match="has changed"):
        Lock(path).check("bound", other, given, timeout=120)
