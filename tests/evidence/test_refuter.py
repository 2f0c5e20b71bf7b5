import json
import os
import pickle
import subprocess
import sys
import time
from pathlib import Path

import pytest
from misses import assert_decided, known_miss
from quick import sampled

from derivations.evidence import Evaluation, refute
from derivations.syntax import read


def step(line):
    claim, *given = line.split(" ; ")
    return read(claim, given)


def lines(name):
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if not line.startswith("#")]


@pytest.mark.parametrize("line", sampled(lines("false_steps.txt"), 15))
def test_a_false_step_is_refuted_by_a_program_that_runs(line, capsys):
    statement = step(line)
    found = refute(statement, effort="quick").counterexample or refute(statement).counterexample
    found = pickle.loads(pickle.dumps(found))
    assert Evaluation(found.values, found.sizes).breaks(statement)
    assert json.loads(json.dumps(found.as_dict()))["sizes"] == found.sizes
    program = {}
    exec(found.python(), program)
    assert (program["claim"], program["hypotheses"]) == (
        found.statement.claim,
        found.statement.hypotheses,
    )


@pytest.mark.parametrize(
    "line",
    [
        r"n \ge 185 \iff n > 185",
        r"n \le 184 \lor n \ge 186",
        r"x \le 3.7 \iff x < 3.7 ; x \in \mathbb{R}",
        r"2\exp(-2n \cdot 0.0001) \le 0.05 \iff n \ge 18446",
        r"2\exp(-2n \cdot 0.0001) \le 0.05 \iff n \ge 18444",
        r"n \epsilon^2 > 7.3 ; n \ge 7.3/\epsilon^2",
    ],
)
def test_the_quick_search_finds_a_claim_that_fails_only_at_a_threshold(line):
    assert refute(step(line), effort="quick").counterexample is not None


@pytest.mark.slow
@known_miss
@pytest.mark.parametrize("line", lines("missed_steps.txt"))
def test_a_hard_false_step_is_refuted(line):
    assert_decided("refuted" if refute(step(line)).counterexample else "open", "refuted")


@pytest.mark.parametrize("line", sampled(lines("true_steps.txt"), 8))
def test_a_true_step_is_not_refuted(line):
    assert refute(step(line), effort="quick").counterexample is None


@pytest.mark.slow
@pytest.mark.parametrize(
    "line", [line for line in lines("true_steps.txt") if line.count(r"\forall k") > 1][:4]
)
def test_givens_that_hold_only_for_a_while_refute_nothing(line):
    assert refute(step(line)).counterexample is None


@pytest.mark.parametrize(
    ("line", "report"),
    [
        (r"1/x - 1/x = 0 ; x \in \mathbb{R}", "x = 0: 1/x is undefined, as it divides by zero"),
        (
            r"\sum_{t=0}^\infty t^2\gamma^t \le 1/(1-\gamma)^3",
            "γ = 2/3: the left side is 30, the right side is 27",
        ),
        (
            r"\log(2/\delta) \le \log(1/\delta) + 0.693147",
            "is ≈1.38629436112, the right side is ≈1.38629418056",
        ),
    ],
)
def test_reports(line, report):
    assert str(refute(step(line)).counterexample).endswith(report)


def test_the_counterexample_is_as_small_as_can_be_and_leaves_out_what_cancels():
    found = refute(step(r"\|TQ - TQ'\| \le \gamma^2 \|Q - Q'\|")).counterexample
    assert found.sizes == {"S": 1, "A": 1}
    assert set(found.shown) == {"Q", "Q'", "γ"}


def test_a_quantity_that_a_side_depends_on_is_shown():
    statement = step(r"\|\hat T Q - TQ\| \le \gamma \|\hat P - P\| \|Q\|")
    assert {"r", "r̂"} <= set(refute(statement, effort="quick").counterexample.shown)


def test_an_open_search_says_how_close_it_came():
    search = refute(step(r"\|Q^\pi\| \le 2R_{\max}/(1-\gamma)"), effort="quick")
    assert search.tried > 300
    assert search.closest == pytest.approx(0.5)


def test_contradictory_givens_leave_nothing_tried():
    assert refute(step(r"1 > 2 ; \gamma > 1")).tried == 0


def test_a_deadline_that_has_passed_ends_the_search():
    search = refute(step(r"\gamma^2 \le \gamma"), deadline=time.monotonic() - 1)
    assert search.timed_out and search.tried <= 300


def test_the_result_does_not_depend_on_the_process(capsys):
    program = (
        "from derivations.evidence import refute; from derivations.syntax import read;"
        r"found = refute(read(r'\|V^* - \hat V^*\| \le \gamma \|P - \hat P\| \|V^*\|'));"
        "print(found.tried, ascii(found.counterexample.python()))"
    )
    exec(program, {})
    other = {"PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"}
    there = subprocess.check_output([sys.executable, "-c", program], env=os.environ | other)
    assert there.decode().strip() == capsys.readouterr().out.strip()


def test_a_given_term_of_a_sequence_of_states_does_not_stop_the_search():
    statement = read(r"V(s_t) > 0", [r"\forall k: s_k \in S", "s_0 = s"])
    assert refute(statement, 0, "quick").counterexample is None  # it cannot draw such sequences
