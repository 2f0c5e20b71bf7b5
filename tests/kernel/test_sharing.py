"""Neither shared terms nor the hashes of forms can make a false statement a theorem."""

import subprocess
import sys
from contextlib import suppress

import pytest

from derivations.evidence import refute
from derivations.kernel import KernelError, arithmetic
from derivations.terms import INTEGER, Num, Sort, Statement, Var, nodes, ops
from derivations.terms.build import eq, max_over, size, sum_over, sum_range
from derivations.terms.linear import X
from derivations.terms.sorts import index_set, matrix, vector

Y = index_set("Y")
x, y, k, n = Var("x"), Var("y"), Var("k", INTEGER), Var("n", INTEGER)
i, j, u, M = Var("i", X), Var("j", X), Var("u", vector(X)), Var("M", matrix(X, X))
FALSE = {
    "opposite differences": lambda: eq(x - y, y - x),
    "exchanged powers": lambda: eq(x * x * y, x * y * y),
    "two sizes": lambda: eq(size(X), size(Y)),
    "a size of 1": lambda: size(X) > 1,
    "one name, two sorts": lambda: eq(Var("k"), k),
    "inverse numerals": lambda: eq(Num(2), Num(Num(1).value / 2)),
    "the other bound variable": lambda: eq(
        sum_over(i, max_over(j, M(i, j))), sum_over(i, max_over(j, M(j, i)))
    ),
    "weights on the other index": lambda: eq(
        sum_over(i, sum_over(j, u(i) * M(i, j))), sum_over(i, sum_over(j, u(j) * M(i, j)))
    ),
    "a free variable for a bound one": lambda: eq(sum_over(i, u(i)), sum_over(j, u(i))),
    "an empty sum": lambda: eq(sum_range(k, 1, n, 1), n),
    "a zero divisor": lambda: eq(x / x, 1),
}


def true():
    return eq(sum_over(i, x * u(i)) - y, -(y - x * sum_over(j, u(j))))


def theorems():
    found = []
    for name, claim in {**FALSE, "true": true}.items():
        with suppress(KernelError):
            arithmetic(claim(), [])
            found.append(name)
    return found


@pytest.mark.parametrize("shared", [2, nodes._MOST_RECENT])
def test_only_the_true_statement_is_a_theorem(shared, monkeypatch):
    monkeypatch.setattr(nodes, "_MOST_RECENT", shared)
    assert theorems() == ["true"]
    search = refute(Statement(true()), effort="quick")
    assert search.tried and search.counterexample is None


def test_colliding_hashes_prove_nothing_false():
    """In a process of its own, since a form keeps its hashes."""
    script = (
        "import runpy, sys; from derivations.kernel import forms; forms._summand = lambda *_: 0;"
        "print(*runpy.run_path(sys.argv[1])['theorems']())"
    )
    assert subprocess.check_output([sys.executable, "-c", script, __file__]).split() == [b"true"]


def test_a_term_is_made_of_its_own_parts_after_others_are_freed(monkeypatch):
    monkeypatch.setattr(nodes, "_MOST_RECENT", 3)
    for number in range(2000):
        assert [part.value for part in ops.ADD(number, number % 7).args] == [number, number % 7]


def test_sorts_of_one_name_and_two_kinds_stay_apart():
    assert Sort("index", "X") is X
    assert Sort("any", "X") != X
