"""A term and its normal form have the same value, wherever the term has one."""

from fractions import Fraction
from itertools import permutations

import pytest
from kernel.generated import VARIABLES, XY, Generator
from kernel.interpreter import Interpreter

from derivations.evidence import Evaluation, Unknown
from derivations.kernel import TooLarge, arithmetic, normal_form, normalise
from derivations.terms import BOOL, INTEGER, REAL, Num, Var, as_term, lam, ops
from derivations.terms.build import eq, forall, iff, max_over, size, sum_over, sum_range
from derivations.terms.linear import X
from derivations.terms.sorts import function, matrix, vector

SORTS = (REAL, REAL, REAL, BOOL, vector(X), vector(XY), matrix(X, X))
(a, b), (k, m), (i, j, h) = (VARIABLES[sort] for sort in (REAL, INTEGER, X))
(u, v), (M, N), (following,) = (VARIABLES[s] for s in (vector(X), matrix(X, X), function(X, X)))
(p,), (w,) = VARIABLES[XY], VARIABLES[vector(XY)]
delta = ops.DELTA


def agreements(term, generator, tries):
    """How many instances gave the term a value. At each, its form has that value."""
    count = 0
    for values, sizes in (generator.instance() for _ in range(tries)):
        expected = Evaluation(values, sizes, steps=5_000)(term)
        if not isinstance(expected, Unknown) and "+/-" not in str(expected):
            meaning = Interpreter(values, sizes)
            found = meaning.plain(meaning(normal_form(term), {}), term.sort)
            assert found == expected, f"{term} at {values}, {sizes}"
            count += 1
    return count


def check_random_terms(seeds):
    count = 0
    for seed in seeds:
        generator = Generator(seed)
        term = generator.term(SORTS[seed % len(SORTS)], 2 + seed % 2)
        count += agreements(term, generator, 2)
    assert count > len(seeds)


@pytest.mark.parametrize("batch", range(3))
def test_random_terms(batch):
    check_random_terms(range(200 * batch, 200 * (batch + 1)))


def test_a_wrong_normal_form_is_caught(monkeypatch):
    def forget():
        normal_form.cache_clear()
        normalise._evaluate_closed.cache_clear()

    monkeypatch.setitem(normalise._ENTRY, ops.MIN, normalise._ENTRY[ops.MAX])
    forget()
    try:
        with pytest.raises(AssertionError, match=" at "):
            check_random_terms(range(200))
    finally:
        forget()


TRICKY = {
    "shadowed": sum_over(i, u(i) * max_over(i, M(i, j) * sum_over(j, N(i, j)))),
    "same height": max_over(i, max_over(j, M(i, j)) - max_over(j, max_over(i, N(i, j)))),
    "renamed under a binder": sum_over(j, delta(i, j) * max_over(i, M(i, j) + u(i))),
    "renamed to a term": sum_over(j, delta(following(i), j) * max_over(h, M(h, j) * N(i, h))),
    "delta of itself": sum_over(i, delta(i, following(i)) * u(i)),
    "two deltas": sum_over(i, delta(i, j) * delta(i, h) ** 2 * u(i)),
    "closed loop": sum_over(i, sum_over(j, delta(i, j) * delta(j, i))),
    "delta of pairs": sum_over(p, delta(ops.FIRST(p), i) * w(p)) * size(XY),
    "square of a sum": sum_over(i, sum_over(j, M(i, j)) ** 2),
    "sum in a divisor": sum_over(i, u(i) / (1 + sum_over(j, M(i, j) ** 2))),
    "triangle": sum_range(k, 0, m, sum_range(m, 0, k, k * m + 1)),
    "own end": sum_range(k, k, 2 * k, sum_range(k, 1, k, k)),
    "constant summand": sum_range(k, 2, m, a) + sum_range(k, m, -200, 1),
    "reversed": sum_range(k, 5, 2, k) + sum_range(k, m + 3, m, k),
    "mixed ranges": sum_over(i, sum_range(k, 0, ops.FLOOR(u(i)), k * v(i))),
    "zero to the zero": (a - a) ** 0 + (a * 0) ** (k - k) + as_term(0) ** abs(k),
    "reciprocals": 1 / (1 / a) + 1 / (a * b) ** -2 + 1 / (a / (1 + b)),
    "floors": ops.FLOOR(as_term(Fraction(-1, 2))) * ops.CEIL(a) + ops.CEIL(-1.5),
    "strict order": iff(u < v, ~(u >= v)),
    "unused quantifier": forall(p, forall(i, w(p) >= a)),
    "entry of a product": (M @ (N @ u))(following(i)) * (M @ lam(j, (M @ u)(i)))(j),
}


@pytest.mark.parametrize("name", TRICKY)
def test_tricky_terms(name):
    assert agreements(TRICKY[name], Generator(0), 15) >= 5


def nested(step, start, depth):
    for _ in range(depth):
        start = step(start)
    return start


nine, (c, d) = Num(9), map(Var, "cd")
HUGE = {
    "a long power": lambda: (a + b + c + d) ** 100 >= 0,
    "nested sums": lambda: nested(lambda x: sum_range(k, m, m + 99, x.subs(m, k) + k), a, 6) > 0,
    "a high degree": lambda: nested(lambda x: x**100, a, 6) >= 0,
    "many digits": lambda: (Num(10) ** 128) ** 40 * a > 0,
    "a long numeral": lambda: Num(10**5000) > a,
    "nested iterates": lambda: eq(nested(lambda f: f**6, lam(u, u), 20)(v), u),
    "nested equivalences": lambda: nested(lambda s: iff(s, a > 0), b > 0, 60),
    "deep nesting": lambda: nested(abs, a, 5_000) >= 0,
}


@pytest.mark.parametrize("name", HUGE)
def test_a_huge_expansion_is_refused(name):
    with pytest.raises(TooLarge):
        arithmetic(HUGE[name]())


@pytest.mark.parametrize("term", [nine**nine**nine**nine, sum_range(k, 1, 10**12, k * a)])
def test_a_huge_number_stays_an_atom(term):
    assert arithmetic(eq(2 * term - term, term)).hypotheses == frozenset()


def test_a_difference_and_its_opposite_have_different_digests():
    """A tie would leave their order, and with it z3's answers, to the addresses of objects."""
    names = [Var(f"x{number}") for number in range(20)]
    terms = [t for x, y in permutations(names, 2) for t in (x - y, x * x * y)]
    assert len({normal_form(term).digest for term in terms}) == len(terms)
