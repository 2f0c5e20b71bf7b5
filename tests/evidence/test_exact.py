from fractions import Fraction
from math import log as float_log
from math import pi as float_pi

import pytest

from derivations.evidence import Evaluation, Law, Recurrence, Sequence, Unknown, evaluate
from derivations.symbols import *  # noqa: F403
from derivations.terms import BOOL, Definition, Num, Var, analysis, lam, ops, state
from derivations.terms.build import choose, product_range, tends
from derivations.terms.linear import X
from derivations.terms.sorts import function

# ruff: noqa: F405

half, one, zero = Fraction(1, 2), Num(1), Num(0)
c, x, y = Var("c"), Var("x", sequence(REAL)), Var("y", sequence(REAL))
j, p, draws = Var("j", INTEGER), Var("p", X), Var("X", sequence(ops.RANDOM_VARIABLE))
M, v, D = Var("M", matrix(X, X)), Var("v", vector(X)), Var("D", function(X, BOOL))
VALUES = {
    c: 0,
    gamma: half,
    x: Sequence((5,), (1, 2), modes=((3, 1, half),)),
    M: [[0, 1], [1, 0]],
    v: [1, -2],
    D: [False, True],
    draws: Law((0, 1), (half, half)),
}
mean = sum_range(i, 1, 15, draws(i)(omega)) / 15


def value(term):
    return evaluate(term, VALUES, {X: 2})


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (c**0, 1),
        (c ** (one / 2), 0),
        (sqrt(Num(9) / 4), Fraction(3, 2)),
        (Num(8) ** (-one / 3), half),
        ((-one) ** (Num(10) ** 30 + 1), -1),
        (exp(c) + log(one), 1),
        (analysis.LOG_BASE(2, one / 8), -3),
        (norm(v, 2) ** 2, 5),
        (ceil(exp(one)) + floor(-exp(one)), 0),
        (sum_range(i, 3, 2, 1 / c), 0),
        (sum_range(i, 5, 2, i * v), [0, 0]),
        (product_range(i, 1, 0, 1 / c), 1),
        (product_range(i, 1, 5, i), 120),
        (sum_range(i, 1, 3, sum_range(i, 1, i, i)), 10),
        (sum_range(i, 1, 10**12, i), 10**12 * (10**12 + 1) // 2),
        (sum_range(i, 1, 1001, (-one) ** i * i), -501),
        (series(t, 0, t**2 * gamma**t), 6),
        (series(t, 2, gamma ** (2 * t - 1)), Fraction(1, 6)),
        (series(t, 0, c**t), 1),
        (series(t, 0, (gamma * M) ** t @ v), [0, -2]),
        (series(t, 0, gamma**t * x(t)), Fraction(23, 3)),
        (limit(k, sum_range(i, 0, k, gamma**i)), 2),
        (limit(k, (2 * k + 1) / (k - 7)), 2),
        (limit(k, norm((gamma * M) ** k @ v)), 0),
        (ops.LIMSUP(lam(k, x(k))), 2),
        (supremum(k, k >= 0, 1 - gamma**k), 1),
        (maximum(k, k >= 0, k**3 * gamma**k), 4),
        (maximum(p, D(p), v(p)), -2),
        (choose(p, D(p)), 1),
        (M**1001 @ v, [-2, 1]),
        (probability(omega, abs(mean - 0.5) >= 0.1), Fraction(9949, 16384)),
        (expectation(omega, larger(draws(1)(omega), draws(2)(omega))), Fraction(3, 4)),
        (analysis.VARIANCE(lam(omega, mean)), Fraction(1, 60)),
    ],
)
def test_exact_values(term, expected):
    assert value(term) == expected


@pytest.mark.parametrize(
    ("term", "expected", "width"),
    [
        (series(t, 1, one / t**2), float_pi**2 / 6, 1e-4),
        (series(t, 1, gamma**t / t), float_log(2), 1e-12),
        (series(t, 1, gamma**t * sqrt(t)), sum(0.5**t * t**0.5 for t in range(99)), 1e-12),
        (series(t, 1, gamma**t * log(t)), sum(0.5**t * float_log(t) for t in range(1, 99)), 1e-12),
        (series(t, 0, gamma**t * norm(M**t @ v)), 4, 1e-12),
    ],
)
def test_enclosures(term, expected, width):
    ball = value(term)
    assert float(ball.rad()) < width
    assert abs(float(ball.mid()) - expected) <= float(ball.rad()) + 1e-14


@pytest.mark.parametrize(
    ("term", "truth"),
    [
        (eq(c, 0) | (1 / c > 0), True),
        (implies(c > 0, log(c) > 0), True),
        ((c > 0) & (1 / c > 0), False),
        (v < abs(v), False),
        (ne(v, abs(v)), True),
        (for_every(k, x(k) >= 1), True),
        (for_every(k, x(k) > 1 + one / 10**30), False),
        (for_every(k, k**9 <= Num(2) ** k + 10**16), True),
        (for_every(k, k * 0.999**k <= 367), False),
        (for_every(k, one / sqrt(k + 1) > 0), True),
        (forall(j, j**2 >= j), True),
        (forall(j, j >= -1000), False),
        (exists(j, eq(j**2, 49) & (j < 0)), True),
        (tends(k, x(k), 2), False),
        (1 + exp(-Num(1000)) > 1, True),
        (ops.IID(draws, 0, half), False),
    ],
)
def test_truths(term, truth):
    assert value(term) is truth


@pytest.mark.parametrize(
    "term",
    [
        1 / c - 1 / c,
        0 * log(c),
        sqrt(c - 1),
        c**-1,
        (c - 8) ** (one / 3),
        x(-1),
        M ** (zero - 2),
        (identity(X) - M) ** -1,
        (1 / c > 0) | eq(c, 0),
        for_every(k, 1 / (k - 1000) > 5),
        series(t, 1, one / t),
        series(t, 0, (-one) ** t),
        series(t, 0, gamma**t / (t - 30)),
        limit(k, x(k)),
        limit(k, k * x(k)),
        maximum(k, k >= 0, 1 - gamma**k),
        supremum(k, k >= 0, k),
        supremum(p, v(p) > 5, v(p)),
        choose(p, v(p) > 5),
        expectation(omega, 1 / draws(1)(omega)),
    ],
)
def test_undefined(term):
    assert value(term).undefined


@pytest.mark.parametrize(
    "term",
    [
        Num(9) ** Num(9) ** Num(9) ** 9,
        sum_range(i, 1, 10**12, sqrt(i)),
        product_range(i, 1, 10**12, i),
        eq(sqrt(2) * sqrt(2), 2),
        sqrt(2) * sqrt(2) < 2,
        1 / (sqrt(2) * sqrt(2) - 2),
        floor(log(8) / log(2)),
        (sqrt(2) * sqrt(2) < 2) & (1 / c > 0),
        forall(c, c**2 >= 0),
        series(t, 1, (-one) ** t / t),
        choose(p, v(p) < 5),
    ],
)
def test_undecided_is_neither_false_nor_undefined(term):
    outcome = value(term)
    assert isinstance(outcome, Unknown) and not outcome.undefined
    with pytest.raises(TypeError):
        bool(outcome)


def test_a_huge_index_set_has_a_size_and_no_arrays():
    assert evaluate(size(SA), {}, {S: 10**9, A: 10**9}) == 10**18
    assert isinstance(evaluate(norm(I), {}, {S: 10**9, A: 10**9}), Unknown)


def test_a_new_definition_needs_no_meaning():
    twice = Definition("test_exact_twice", (v,), lam(p, 2 * v(p)))
    assert value(twice(v)) == [2, -4]


def test_values_may_be_python_functions_or_named_by_text():
    F = Var("F", function(v.sort, v.sort))
    values = {"F": lambda u: [u[1] / 2, u[0]], "v": [1, 2], "x": lambda k: k * k, "k": 3}
    assert evaluate((F**k)(v), values, {"X": 2}) == [half, half]
    assert evaluate(sum_range(i, 0, k, x(i)), values) == 14
    assert isinstance(evaluate(for_every(k, x(k) >= 0), values), Unknown)


@pytest.mark.parametrize("bad", [{}, {v: [1]}, {v: [1, 0.5]}, {v: 3}])
def test_a_missing_or_ill_sorted_value_is_an_error(bad):
    with pytest.raises(ValueError, match=r"no value|needs a list|not an exact value"):
        evaluate(norm(v), bad, {X: 2})


def test_a_stochastic_policy_can_break_a_bound_that_all_deterministic_ones_meet():
    spread = pi(s) @ (1 - pi(s))
    values, sizes = {s: 0}, {S: 1, A: 2}
    assert evaluate(for_every(pi, spread <= 0.4), values, sizes) is not True
    assert evaluate(for_every(pi, spread <= 1), values, sizes) is True
    assert evaluate(maximum(pi, stochastic(pi), spread), values, sizes).contains(0.5)


def rule(equation):
    return lam(k, equation)


@pytest.mark.parametrize(
    ("values", "hypothesis", "met"),
    [
        ({x: Recurrence((1,), rule(eq(x(k + 1), x(k) ** 2 + 1)))}, x(k + 1) >= x(k) ** 2, True),
        ({x: Recurrence((1,), rule(eq(x(k + 1), x(k) + 1)))}, x(k + 1) <= x(k), False),
        ({x: Recurrence((1,), rule(eq(x(k + 1), x(k) + 1)))}, x(k) <= 10**6, False),
        ({x: Recurrence((1, 5), rule(eq(x(k + 1), x(k))))}, eq(x(k + 1), x(k)), False),
        (
            {x: Recurrence((1,), rule(eq(x(k + 1), x(k + 1) + 1)))},
            eq(x(k + 1), x(k + 1) + 1),
            False,
        ),
        ({x: Recurrence((9,), rule(eq(x(k + 1), log(x(k)))))}, eq(x(k + 1), log(x(k))), False),
        (
            {x: Recurrence((), rule(eq(x(k), y(k) + 1))), y: Recurrence((), rule(eq(y(k), x(k))))},
            eq(x(k), y(k) + 1) & eq(y(k), x(k)),
            False,
        ),
        ({x: Sequence((1,) * 200, (-1,))}, x(k) > 0, False),
        ({x: Sequence((), (1000,), ((-1, 0, Fraction(1001, 1000)),))}, x(k) > 0, False),
    ],
)
def test_a_hypothesis_on_a_sequence_is_met_only_if_it_holds_for_ever(values, hypothesis, met):
    assert Evaluation(values, {}).meets(state(one > 2, [for_every(k, hypothesis)])) is met
