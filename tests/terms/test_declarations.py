"""An operator is one declaration, and a kind of MDP one object."""

import math
from fractions import Fraction

import pytest

from derivations.evidence import evaluate, refute
from derivations.judge import judge
from derivations.syntax import ReadError, Scope, latex, read, text
from derivations.terms import Definition, Var, linear, mdp, state
from derivations.terms.declaration import Trait, operations
from derivations.terms.definition import define
from derivations.terms.model import Model, Quantity
from derivations.terms.sorts import matrix
from derivations.terms.standard import SHARED_RANGES
from derivations.theories.information import ENTROPY

MU = r"\mu \in \Delta(S)"
HALF = Fraction(1, 2)


@pytest.mark.parametrize(
    "op", [op for op in operations(Trait.NON_NEGATIVE) if isinstance(op, Definition)], ids=str
)
def test_what_is_declared_non_negative_is_so_on_random_instances(op):
    search = refute(
        state(op(*op.parameters) >= 0, [] if op.domain is None else [op.domain]), 0, "quick"
    )
    assert search.tried
    assert search.counterexample is None


def test_a_spelling_has_one_meaning():
    with pytest.raises(ValueError, match="span is the spelling of span already"):
        define("another_span", (mdp.V,), mdp.V, spellings="span")


@pytest.mark.parametrize(
    ("weights", "value"),
    [([1, 0], 0), ([HALF, 0, HALF], math.log(2)), ([HALF / 2] * 4, math.log(4))],
)
def test_entropy_has_its_textbook_values(weights, value):
    found = evaluate(ENTROPY(mdp.V), {"V": weights}, {"S": len(weights)})
    assert float(found) == pytest.approx(value)


def test_entropy_is_read_and_printed_by_its_declaration():
    term = Scope([MU]).read(r"\operatorname{Ent}(\mu)")
    assert (text(term), latex(term)) == ("entropy(μ)", r"\mathcal{H}(\mu)")
    with pytest.raises(ReadError, match="cannot take the entropy of a real number"):
        read("entropy(gamma) > 0")


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"entropy(\mu) \le \log 2", "refuted"),
        (r"entropy(\mu) > 0", "refuted"),
        ("entropy(V) = entropy(V)", "refuted"),  # V need not be a distribution
        (r"2 entropy(\mu) - entropy(\mu) = entropy(\mu)", "proved"),
    ],
)
def test_claims_on_entropy_are_decided(claim, verdict):
    assert judge(read(claim, [MU]), timeout=60, repair=False).verdict == verdict


def test_a_second_model_brings_its_own_letters_ranges_and_quantities():
    moves, pay, gamma = Var("P", matrix(mdp.S, mdp.S)), Var("r", mdp.V.sort), mdp.gamma
    usual = (moves, pay, gamma)
    backup = define("chain_backup", usual, pay + gamma * (moves @ pay))
    chain = Model(
        sets=(mdp.S,),
        ranges={
            **SHARED_RANGES,
            gamma: (gamma > 0, gamma < 1),
            moves: (linear.STOCHASTIC(moves),),
            pay: (pay >= 0, pay <= 1),
        },
        quantities=(Quantity("U", backup, "star", usual, ()),),
    )
    scope = Scope(model=chain)
    assert text(scope.read("U^*")) == "U*"
    assert judge(scope.state(r"U^* = r + \gamma P r"), timeout=60).verdict == "proved"
    assert judge(scope.state(r"\|P r\| \le \|r\|"), timeout=60).verdict == "proved"
    assert judge(scope.state(r"U^* \le 1"), timeout=60, repair=False).verdict == "refuted"
    assert Scope().read("P").sort == mdp.P.sort
