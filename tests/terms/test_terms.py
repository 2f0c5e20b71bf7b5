"""Terms stay as written, and plain SymPy scalars go in and come out."""

import copy
import os
import pickle
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from kernel.generated import Generator

from derivations import library
from derivations.evidence import evaluate
from derivations.kernel import arithmetic
from derivations.symbols import A, I, P, P_pi, Q, R_max, S, V, gamma, k, n, pi_star, r, size
from derivations.terms import (
    BOOL,
    INTEGER,
    REAL,
    SortError,
    Var,
    as_term,
    nodes,
    ops,
    state,
    to_sympy,
)
from derivations.terms.build import eq, log, sqrt, sum_range
from derivations.terms.standard import RANGES

x, y, m = Var("x"), Var("y"), Var("m", INTEGER)
WRITTEN = [
    lambda x: x / x,
    lambda x: 0 * log(x),
    lambda x: sqrt(x) ** 2,
    lambda x: 1 / x - 1 / x,
    lambda x: (x * P_pi()) @ (x * P_pi()) ** -1 - I,
    lambda x: sum_range(k, 5, 2, x * k),
]


@pytest.mark.parametrize("written", WRITTEN)
def test_kept_as_written(written):
    term = written(x)
    assert term.subs(x, y) == written(y) != term
    assert term.subs(x, 0) == written(as_term(0))
    assert term.subs({sympy.Symbol("x"): sympy.Rational(1, 3)}) == written(as_term(1) / 3)
    assert term.xreplace({x: y}) == written(y)
    assert term.doit() == term == copy.deepcopy(term) == pickle.loads(pickle.dumps(term))


def test_random_terms_survive_pickling():
    for term in (Generator(seed).term(BOOL, 3) for seed in range(30)):
        again = pickle.loads(pickle.dumps(term))
        assert (again, hash(again), again.sort) == (term, hash(term), term.sort)


def test_subs():
    assert (x - y).subs([(x, y), (y, 1)]) == as_term(1) - 1
    assert (x - y).subs([(x, y), (y, x)], simultaneous=True) == y - x == (x - y).subs({x: y, y: x})
    assert (m + 1).subs(sympy.Symbol("m"), 2) == as_term(2) + 1
    assert sum_range(k, 0, n, x * k).subs(x, k) == sum_range(m, 0, n, k * m)
    with pytest.raises(SortError):
        sum_range(k, 0, n, k).subs(n, 0.5)


def test_no_assumption_comes_from_an_earlier_call():
    assert state(sympy.exp(y * sympy.Symbol("x", positive=True)) > 0).given == (x > 0,)
    assert state(sympy.exp(y * sympy.Symbol("x")) > 0).given == ()
    positive = y + sympy.Symbol("x", positive=True)
    assert state(positive.subs(y, 0) > 0).given == (x > 0,)
    assert state((y + x).subs(y, 0) > 0).given == ()


@pytest.mark.parametrize(
    "misfit",
    [
        lambda: P @ Q,
        lambda: Q + V,
        lambda: Q * Q,
        lambda: 1 - gamma * P_pi(),
        lambda: P**2,
        lambda: x + "y",
        lambda: x + float("nan"),
        lambda: sum_range(k, 0, x, k),
    ],
)
def test_parts_must_fit(misfit):
    with pytest.raises(SortError):
        misfit()


def test_a_chain_is_not_cut_short():
    with pytest.raises(TypeError, match="no truth value"):
        state(0 < x < 1)


a, b = sympy.symbols("x y")
j = sympy.Symbol("j", integer=True)


@pytest.mark.parametrize(
    "plain",
    [
        a / (1 - b) ** 2,
        -a * (b - 2) / 3,
        a**-2 - 1 / sympy.sqrt(b),
        2 * sympy.exp(-2 * a * b**2),
        sympy.log(2 / a) * sympy.E - a**b,
        sympy.Max(a, b, 1) - sympy.Min(a, -b) * abs(a - 3),
        sympy.ceiling(a) - sympy.floor(-b),
        sympy.Sum(a**j * j, (j, 1, 4)),
    ],
    ids=str,
)
def test_plain_scalars_go_in_and_come_out(plain):
    term, values = as_term(plain), {"x": Fraction(3, 2), "y": Fraction(1, 4)}
    expected = pytest.approx(float(plain.subs(values).doit()))
    assert float(evaluate(term, values)) == expected
    assert float(to_sympy(term).subs(values).doit()) == expected


def test_what_sympy_left_unevaluated_is_kept():
    assert as_term(sympy.Add(1 / a, -1 / a, evaluate=False)) == 1 / x - 1 / x
    assert as_term(sympy.Mul(a, 1 / a, evaluate=False)) == x / x


@pytest.mark.parametrize("function", [sympy.exp, sympy.log, sympy.sqrt, sympy.floor, sympy.Abs])
def test_sympy_functions_take_terms(function):
    """SymPy asks its questions about an argument in a random order, hence the repeats."""
    for shift in range(1, 15):
        side, _ = as_term(function(1 / x + shift) > 0).args
        assert float(evaluate(side, {x: 2})) == pytest.approx(float(function(shift + 0.5)))
        assert evaluate(side, {x: 0}).undefined


def test_floats_are_exact_decimals():
    assert evaluate(as_term(0.1)) == evaluate(as_term(sympy.Float("0.1"))) == Fraction(1, 10)


def test_symbols_match_by_name_and_bring_their_assumptions():
    assert as_term(sympy.Symbol(r"\gamma")) == gamma
    assert as_term(sympy.Symbol("S") * sympy.Symbol("A")) == size(A) * size(S)
    assert state(x >= sympy.Symbol("y", negative=True)).given == (y < 0,)


def test_a_dummy_index_captures_no_namesake():
    dummy = sympy.Dummy("j", integer=True)
    assert evaluate(as_term(sympy.Sum(dummy * j, (dummy, 1, 3))), {"j": 10}) == 60


def test_a_reversed_sum_comes_out_empty():
    assert to_sympy(sum_range(k, 5, 2, k)).doit() == 0


@pytest.mark.parametrize(
    "plain",
    [
        sympy.Symbol("z", complex=True),
        sympy.Symbol("z", imaginary=True),
        sympy.Symbol("z", prime=True),
        sympy.IndexedBase("z", positive=True)[j],
        sympy.Sum(j, (j, 5, 2)),
        sympy.Float(10) ** 10**9,
        x / sympy.pi,
        sympy.I * x,
        sympy.I,
        sympy.oo,
        sympy.nan,
        sympy.sin(a),
    ],
)
def test_what_would_change_its_meaning_is_refused(plain):
    with pytest.raises(SortError):
        as_term(plain)


def test_a_statement_takes_the_ranges_that_its_symbols_rest_on():
    ranges = set(state(pi_star >= 0).ranges)
    assert ranges == {part for v in (pi_star, P, r, R_max, gamma) for part in RANGES[v]}
    assert state(gamma > 0, replaced=[gamma]).hypotheses == ()
    assert state(Var("n", REAL) > 0).hypotheses == ()


def test_a_bound_is_plain_sympy():
    bound = library.result("value-bound").bound
    discount, reward = sympy.symbols("gamma R_max")
    assert bound.subs({discount: sympy.Rational(9, 10), reward: 2}) == 20
    assert sympy.simplify(bound.diff(discount) - reward / (1 - discount) ** 2) == 0
    assert sympy.lambdify((discount, reward), bound, "math")(0.5, 3) == 6


def test_display_in_jupyter():
    fraction = r"\frac{\gamma}{(1-\gamma)^2}"
    term = gamma / (1 - gamma) ** 2
    for shown in (term, arithmetic(eq(term, term))):
        assert fraction in shown._repr_latex_().replace(" ", "")
    assert fraction == sympy.latex(term).replace(" ", "")
    assert ops.LE(term, 1)._repr_latex_().startswith("$")


HASHES = """
from kernel.generated import REAL, Generator
from derivations.kernel import normal_form
terms = [Generator(seed).term(REAL, 3) for seed in range(60)]
print([(hash(term), hash(term.sort), normal_form(term).digest) for term in terms])
"""


def test_hashes_are_the_same_in_every_process(capsys):
    exec(HASHES, {})
    other = {"PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"}
    there = subprocess.check_output(
        [sys.executable, "-c", HASHES], cwd=Path(__file__).parents[1], env=os.environ | other
    )
    assert there.decode().strip() == capsys.readouterr().out.strip()


def test_shared_terms_keep_what_equality_ignores():
    plain, positive = Var("z"), Var("z", REAL, ("positive",))
    assert plain + 1 is plain + 1
    assert plain + 1 == positive + 1
    assert (positive + 1).args[0].traits == ("positive",) and not (plain + 1).args[0].traits
    by_k, by_m = sum_range(k, 0, n, k), sum_range(m, 0, n, m)
    assert by_k == by_m and (by_k.args[-1].name, by_m.args[-1].name) == ("k", "m")


def test_terms_that_are_no_longer_shared_are_still_equal(monkeypatch):
    before = Var("z") * 2 + Var("w")
    monkeypatch.setattr(nodes, "_recent", {})
    after = Var("z") * 2 + Var("w")
    assert after is not before and after == before and hash(after) == hash(before)
