"""Every axiom holds at instances that meet its premises, and the same check catches a slip."""

import random
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from kernel.axiom_cases import CASES
from kernel.generated import value_of

from derivations.evidence import Evaluation, Unknown
from derivations.kernel import AXIOMS, axiom
from derivations.terms import SAMPLE, Definition, Term, mdp, ops
from derivations.terms.binding import sort_variables
from derivations.terms.build import all_of, forall
from derivations.terms.linear import X

INSTANCES = 30


def clauses(statement, premises=()):
    """Each conclusion, with the premises that it stands under."""
    if statement.op is ops.AND:
        return [clause for part in statement.args for clause in clauses(part, premises)]
    if statement.op is ops.IMPLIES:
        return clauses(statement.args[1], (*premises, statement.args[0]))
    for sample in [variable for variable in statement.free if variable.sort == SAMPLE]:
        statement = forall(sample, statement)
    return [(all_of(*premises), statement)]


def instance(statement, case, rng):
    values = case.values(rng)
    sizes = {X: rng.randint(1, 3)} | {k: v for k, v in values.items() if not isinstance(k, str)}
    terms = [statement, *(value for value in values.values() if isinstance(value, Term))]
    for variable in sorted((v for term in terms for v in term.free), key=lambda v: v.name):
        if variable.name not in values and variable.sort != SAMPLE:
            values[variable.name] = value_of(variable.sort, sizes, rng)
    return Evaluation({k: v for k, v in values.items() if isinstance(k, str)}, sizes)


def truth(conclusion, value):
    found = value(conclusion)
    if isinstance(found, Unknown) and conclusion.op is ops.EQ:  # enclosures never show equality
        left, right = conclusion.args
        return value(abs(left - right) < Fraction(1, 10**60))
    return found


def outcomes(statement, case):
    """For each conclusion, how often it was true and false where its premises were met."""
    statement, rng = case.prepare(statement), random.Random(0)
    tallies = {clause: Counter() for clause in clauses(statement)}
    for _ in range(INSTANCES):
        value = instance(statement, case, rng)
        for (premise, conclusion), tally in tallies.items():
            if value(premise) is True:
                tally[truth(conclusion, value)] += 1
        if any(tally[False] for tally in tallies.values()):
            break
    return tallies


def test_every_axiom_has_a_case():
    assert set(CASES) == set(AXIOMS)


@pytest.mark.parametrize("name", AXIOMS)
def test_it_holds(name):
    for clause, tally in outcomes(axiom(name).conclusion, CASES[name]).items():
        assert not tally[False], clause
        assert tally[True] >= 3, (clause, tally)


@pytest.mark.parametrize("name", AXIOMS)
def test_a_damaged_copy_fails(name):
    damaged = axiom(name).conclusion.subs(*CASES[name].slip)
    assert any(tally[False] for tally in outcomes(damaged, CASES[name]).values())


def test_no_axiom_mentions_an_mdp():
    for each in AXIOMS.values():
        assert not sort_variables(each.statement) & {mdp.S, mdp.A}
        used = {part.op for part in each.statement.subterms() if isinstance(part.op, Definition)}
        assert not any(sort_variables(op.body) & {mdp.S, mdp.A} for op in used)


def test_the_manual_lists_the_axioms():
    page = (Path(__file__).parents[2] / "docs" / "trust.md").read_text("utf-8")
    rows = re.findall(r"^\| `(.+?)` \| (.+) \|$", page.partition("## The axioms")[2], re.MULTILINE)
    assert rows == [(name, each.meaning) for name, each in AXIOMS.items()]
