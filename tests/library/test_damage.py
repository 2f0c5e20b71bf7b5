"""A damaged result is caught twice: by the proof, at the damaged line, and by the cross-check."""

from dataclasses import fields, is_dataclass, replace

import pytest

from derivations import library
from derivations.evidence import Evaluation, cross_check
from derivations.symbols import INTEGER, R_max, V_hat_pi, V_pi, Var, epsilon, gamma, k
from derivations.tactics import Lemma, ProofError
from derivations.tactics.rewriting import replaced
from derivations.tactics.script import lines_of
from derivations.terms import Bound, Term

pytestmark = pytest.mark.slow

ROW_ERROR, INDEX = Var("epsilon_P"), Bound(0, INTEGER)
# Each with the position, among the lines of the proof, of the first that the damage makes false.
DAMAGES = {
    "model-error.a": (
        gamma * ROW_ERROR * R_max / (1 - gamma) ** 2,
        gamma * ROW_ERROR * R_max / (1 - gamma),
        3,
    ),
    "greedy-suboptimality.a": (2 * epsilon, epsilon, 3),
    "simulation-lemma": (V_pi(), V_hat_pi(), 2),
    "contraction-unrolling": (k - 1 - INDEX, k - INDEX, 4),
}


def damaged(result, old, new):
    copies = {}

    def copy(part):
        if isinstance(part, Term):
            return replaced(part, old, new)
        if isinstance(part, tuple):
            return tuple(map(copy, part))
        if isinstance(part, dict):
            return {key: copy(value) for key, value in part.items()}
        if not is_dataclass(part) or isinstance(part, Lemma) or type(part).__name__ == "Sort":
            return part
        if id(part) not in copies:  # a step that is cited must stay the same object
            changes = {field.name: copy(getattr(part, field.name)) for field in fields(part)}
            copies[id(part)] = replace(part, **changes)
        return copies[id(part)]

    claim, given = copy(result.claim), copy(result.given)
    return replace(
        result, claim=claim, given=given, script=lambda: copy(result.steps), _by_sorts={}
    )


@pytest.mark.parametrize("name", DAMAGES)
def test_an_undamaged_copy_is_proved(name):
    result = library.result(name)
    old, _, _ = DAMAGES[name]
    assert damaged(result, old, old).proof.conclusion == result.statement.goal


@pytest.mark.parametrize("name", DAMAGES)
def test_the_proof_fails_at_the_damaged_line(name):
    old, new, position = DAMAGES[name]
    result = damaged(library.result(name), old, new)
    with pytest.raises(ProofError) as failure:
        _ = result.proof
    lines = [line.claim for line, _ in lines_of(result.steps)]
    assert failure.value.claim == lines[position]
    assert str(lines[position]) in str(failure.value)


@pytest.mark.parametrize("name", DAMAGES)
def test_the_cross_check_breaks_the_result_and_that_line(name):
    old, new, position = DAMAGES[name]
    result = damaged(library.result(name), old, new)
    check = cross_check(result.statement, result.lines)
    found = check.result.counterexample
    assert Evaluation(found.values, found.sizes).breaks(result.statement)
    assert check.line == position
