"""Steps of every kind, model-labelled, through the judge."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest
from quick import sampled
from step_files import judged, true_steps

from derivations import kernel, library
from derivations.evidence import Evaluation, refute
from derivations.judge.decision import establishes, judge
from derivations.kernel import KernelError, TooLarge
from derivations.symbols import P, P_hat, Q, Q_prime, Var, delta, epsilon, gamma
from derivations.syntax import read
from derivations.tactics import Budget, OutOfBudget
from derivations.tactics.automatic import QUICK, Prover
from derivations.tactics.rewriting import replaced
from derivations.terms import Num, SortError, Statement, linear, ops, state

HERE = Path(__file__).parent
CASES = [*map(json.loads, (HERE / "labelled_steps.jsonl").read_text("utf-8").splitlines())]
TRUE, FALSE = ([case for case in CASES if case["label"] == label] for label in ("true", "false"))
NO_HURRY = 300


def verdict_on(claim, *given, repair=False):
    return judge(read(claim, given), timeout=NO_HURRY, repair=repair)


@pytest.mark.parametrize("case", sampled(TRUE, 25), ids=lambda case: case["claim"][:60])
def test_a_true_step_is_proved(case):
    assert verdict_on(case["claim"], *case["given"]).verdict == "proved"


@pytest.mark.parametrize("step", sampled(true_steps("norm"), 25))
def test_a_true_step_on_norms_and_inverses_is_proved(step):
    assert judged(step).verdict == "proved"


@pytest.mark.parametrize("case", sampled(FALSE, 15), ids=lambda case: case["claim"][:60])
def test_a_false_step_is_refuted(case):
    found = verdict_on(case["claim"], *case["given"]).counterexample
    assert Evaluation(found.values, found.sizes).breaks(found.statement)


SWAPS = [(ops.ADD, ops.SUB), (ops.MUL, ops.DIV), (ops.LE, ops.LT), (ops.LE, ops.GE),
         (ops.EQ, ops.LE),
         (ops.MAX, ops.MIN), (linear.NORM_INF, linear.NORM_1), (P, P_hat), (Q, Q_prime),
         (gamma, delta), (epsilon, gamma)]  # fmt: skip
OTHER = {a: b for pair in SWAPS for a, b in (pair, pair[::-1])}


def changes(term):
    if isinstance(term, Num):
        yield Num(term.value + 1)
    if isinstance(term, Var) and term in OTHER:
        yield OTHER[term]
    if term.op in OTHER:
        yield OTHER[term.op](*term.args)
    if term.op in (ops.MUL, ops.DIV, ops.ADD, ops.SUB, ops.ABS, ops.POW):
        yield from (arg for arg in term.args if arg.sort == term.sort)


def mutant(statement, chance):
    if statement.given and chance.random() < 0.2:
        dropped = chance.choice(statement.given)
        return replace(statement, given=tuple(g for g in statement.given if g != dropped))
    while True:
        old = chance.choice(list(statement.claim.subterms()))
        try:
            if options := list(changes(old)):
                claim = replaced(statement.claim, old, chance.choice(options))
                ranges = state(claim, statement.given).ranges
                return Statement(claim, statement.given, ranges)
        except SortError:
            continue


def is_proved(statement):
    with kernel.own_workspace():
        try:
            found = Prover(statement, library.LAST_TOPIC.lemmas, lambda _: True).attempt(
                QUICK, Budget(1500)
            )
            return bool(found) and establishes(found[0].theorem, statement.goal, statement)
        except (OutOfBudget, TooLarge, KernelError):
            return False


@pytest.mark.slow
def test_no_mutant_is_both_proved_and_refuted():
    chance, outcomes = random.Random(0), []
    for case in TRUE:
        statement = mutant(read(case["claim"], case["given"]), chance)
        outcome = is_proved(statement), refute(statement, effort="quick").counterexample is not None
        assert outcome != (True, True), statement
        outcomes.append(outcome)
    assert outcomes.count((True, False)) >= 5
    assert outcomes.count((False, True)) >= 30


def test_the_last_check_refuses_another_conclusion_or_hypothesis():
    statement = state(gamma < 2)
    proof = kernel.arithmetic(gamma < 2, [kernel.assume(gamma < 1)])
    assert establishes(proof, statement.goal, statement)
    assert not establishes(proof, gamma < 1.5, statement)
    assert not establishes(kernel.assume(gamma < 2), statement.goal, statement)


def test_a_proof_names_what_matters_and_no_more():
    proof = verdict_on(r"\|TQ - Q^*\| \le \gamma \|Q - Q^*\| + \epsilon").proof
    assert 1 < len(proof) <= 4
    assert not any("stochastic" in line.formula.text for line in proof)


@pytest.mark.parametrize(
    ("claim", "change"),
    [
        (r"\|Q - Q^*\| \le \|TQ - Q\|", "1/(1 − γ)"),
        (r"Q^\pi \le 1/(1-\gamma)", "R_max = 1"),
        (r"Q^* \le Q^\pi", "other way"),
        (r"\|P - \hat P\| \le 1", "factor of 2"),
        (r"TQ - TQ' = P (\max_a Q - \max_a Q')", "factor of γ"),
    ],
)
def test_a_small_repair_is_suggested(claim, change):
    assert change in verdict_on(claim, repair=True).repair.change


def test_contradictory_givens_are_vacuous():
    assert verdict_on("gamma < 0", "x > 1", "x^2 < x").verdict == "vacuous"


@pytest.mark.slow
def test_a_given_that_is_undefined_somewhere_proves_nothing():
    assert (
        verdict_on("epsilon > 1", r"\forall z \in \mathbb{R}: 1/(z-1)^2 \ge 0").verdict == "vacuous"
    )
    assert verdict_on("epsilon > 1", r"\forall k: x_k \le 1/(n-k)").verdict == "vacuous"


def test_a_polynomial_of_high_degree_is_decided():
    assert verdict_on(r"\sum_{t=0}^{100} \gamma^t \le 1/(1-\gamma)").verdict == "proved"
