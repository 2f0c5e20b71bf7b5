"""Steps about probability, and the axioms that they rest on."""

import itertools
from fractions import Fraction

import pytest
from quick import sampled
from step_files import judged, true_steps

from derivations import kernel
from derivations.evidence import Law, Unknown, evaluate
from derivations.library.support.randomness.bounded_variables import X
from derivations.library.support.randomness.events import random
from derivations.library.support.randomness.tail_bounds import hoeffding
from derivations.symbols import omega, t
from derivations.terms import Var, lam, ops, substitute
from derivations.terms.binding import sort_variables
from derivations.terms.build import false, true

SHORTHAND = {
    "DEV": "|MEAN - MU|",
    "MEAN": r"\frac1n\sum_{i=1}^n X_i",
    "MU": r"\mathbb{E}[X_1]",
    "SUM": r"\sum_{i=1}^n X_i",
    "@01": r"X_i \in [0,1] \text{ iid}",
    "@ind": r"X_i \in [0,1] \text{ independent}",
    "@sub": r"X_i \text{ are independent and } \sigma\text{-subgaussian}",
    "@one": r"X \text{ is } \sigma\text{-subgaussian}",
    "@mart": r"X_i \in [-c,c] \text{ martingale differences} ;; c > 0",
    "@gen": r"\text{generative model with } N \text{ samples}",
    "@rate": r"\lambda \in \mathbb{R}",
}
FALSE_STEPS = [
    r"\Pr(DEV \ge \epsilon) \le 2\exp(-3n\epsilon^2) ;; @01",
    r"\Pr(DEV \ge \epsilon) \le \exp(-2n\epsilon^2) ;; @01",
    r"\Pr(DEV \ge \epsilon) \le 2\exp(-2n\epsilon^2) ;; X_i \in [-1,1] \text{ iid}",
    r"\Pr(DEV \ge \epsilon) \le \frac{1}{5n\epsilon^2} ;; @01",
    r"\Pr(MEAN - MU \ge c) \le \exp(-2nc^2) ;; @01 ;; c \in \mathbb{R}",
    r"\Pr(X_1 \ge \epsilon) \le MU/\epsilon ;; X_i \in [-1,1] \text{ iid}",
    r"\mathbb{E}[X_1 X_1] = MU^2 ;; @01",
    r"\operatorname{Var}(X_1) \le 1/5 ;; @01",
]


def verdict_on(step):
    for short, long in SHORTHAND.items():
        step = step.replace(short, long)
    return judged(step).verdict


@pytest.mark.parametrize("step", sampled(true_steps("probability"), 25))
def test_a_true_step_is_proved(step):
    assert verdict_on(step) == "proved"


@pytest.mark.slow
@pytest.mark.parametrize("step", FALSE_STEPS)
def test_a_false_step_is_refuted(step):
    assert verdict_on(step) == "refuted"


@pytest.mark.parametrize("step", sampled(true_steps("concentration"), 25))
def test_a_true_step_on_other_laws_is_proved(step):
    assert verdict_on(step) == "proved"


@pytest.mark.slow
@pytest.mark.parametrize("step", true_steps("concentration_false"))
def test_a_false_step_on_other_laws_is_refuted(step):
    assert verdict_on(step) == "refuted"


HALF = Fraction(1, 2)
ONE, TWO = X[1](omega), X[2](omega)
EVENTS = [random(event) for event in (true, false, ONE >= HALF, ONE + TWO > 1, TWO < ONE)]
VARIABLES = [random(variable) for variable in (0, ONE, abs(ONE - TWO), ONE * TWO - 1)]
LAWS = [
    Law((0, 1), (HALF, HALF)),
    Law((-1, 0, 2), (Fraction(1, 6), HALF, Fraction(1, 3))),
    Law((1,), (1,)),
    Law((-1, 2), (Fraction(2, 3), Fraction(1, 3))),
]
TERMS = {"A": EVENTS, "B": EVENTS, "Y": VARIABLES, "Z": VARIABLES}
TERMS["D"] = [lam(t, t <= 1), lam(t, false)]
NUMBERS = {"c": [-1, 0, 1, 3], "x": [-1, 0, HALF, 1], "m": [0, 2], "n": [0, 1, 3], "k": [0, 1, 3]}
NUMBERS["l"] = NUMBERS["n"]
# Those about an index set are tested with the results on sampling.
RANDOM_AXIOMS = [
    name
    for name, axiom in kernel.AXIOMS.items()
    if not sort_variables(axiom.statement)
    and any(
        term.op in (ops.PROBABILITY, ops.EXPECTATION, ops.IID)
        for term in axiom.statement.subterms()
    )
]


def outcomes_of(statement):
    """The premise and the whole statement, at every choice from the tables above."""
    free = sorted(statement.free, key=lambda variable: variable.name)
    replaced = [variable for variable in free if variable.name in TERMS]
    numbers = [variable.name for variable in free if variable.name in NUMBERS]
    for terms in itertools.product(*(TERMS[variable.name] for variable in replaced)):
        instance = substitute(statement, dict(zip(replaced, terms, strict=True)))
        premise, conclusion = instance.args if instance.op is ops.IMPLIES else (true, instance)
        if omega in conclusion.free:
            conclusion = ops.FORALL(random(conclusion))
        for law, *chosen in itertools.product(LAWS, *(NUMBERS[name] for name in numbers)):
            values = dict(zip(numbers, chosen, strict=True))
            values |= {"X": law, "a": min(law.values), "b": max(law.values)}
            if evaluate(premise, values) is True:
                outcome = evaluate(conclusion, values)
                if isinstance(outcome, Unknown) and conclusion.op is ops.EQ:  # of enclosures
                    outcome = evaluate(abs(ops.SUB(*conclusion.args)) < HALF**200, values)
                yield outcome


@pytest.mark.parametrize("name", RANDOM_AXIOMS)
def test_an_axiom_holds_on_small_laws(name):
    outcomes = list(outcomes_of(kernel.AXIOMS[name].statement))
    assert len(outcomes) >= len(LAWS)
    assert all(outcome is True for outcome in outcomes)


@pytest.mark.parametrize(("narrowed", "holds"), [(1, True), (2, False)])
def test_small_laws_would_catch_a_wrong_constant(narrowed, holds):
    premise, conclusion = hoeffding.formula.args
    width = Var("c")
    statement = ops.IMPLIES(premise, substitute(conclusion, {width: width / narrowed}))
    assert all(outcome is True for outcome in outcomes_of(statement)) == holds
