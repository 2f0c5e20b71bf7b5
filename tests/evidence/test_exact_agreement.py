"""The exact evaluator against the definitions, the definedness pass, and brute force."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest

from derivations.evidence import Sequence, Unknown, evaluate
from derivations.evidence.exact.valuation import MEANINGS
from derivations.symbols import *  # noqa: F403
from derivations.terms import (
    Definition,
    Num,
    Var,
    analysis,
    conditions,
    lam,
    linear,
    mdp,
    ops,
    unfold,
)
from derivations.terms.build import product_range
from derivations.terms.sampling import SAMPLE_MEAN
from derivations.theories import horizon, laws
from derivations.theories.features import DEFINITE, OUTER, SEMIDEFINITE

# ruff: noqa: F405

c, x = Var("c"), Var("x", sequence(REAL))
system = I - gamma * P_pi()


def fraction(random):
    return Fraction(random.randint(-4, 4), random.randint(1, 3))


def rows(random, count, columns):
    weights = [[random.choice((0, 0, 1, 3)) for _ in range(columns)] for _ in range(count)]
    weights = [row if any(row) else [1] * columns for row in weights]
    return [[Fraction(weight, sum(row)) for weight in row] for row in weights]


def model(seed):
    random = Random(seed)
    states, actions = random.randint(1, 3), random.randint(1, 2)
    values = {
        **{moves: rows(random, states * actions, states) for moves in (P, P_hat)},
        **{vector: [fraction(random) for _ in range(states * actions)] for vector in (r, Q)},
        pi: rows(random, states, actions),
        gamma: Fraction(random.randint(1, 9), 10),
    }
    return values, {S: states, A: actions}


UNFOLDED = [P_pi() @ Q, Q @ P, P @ Pi(), Q @ r, norm(Q), norm(P - P_hat), Pi(), Q_pi(), I]
above_one = lam(s, V_star(s) > 1), lam(s, V_star(s))
rising = lam(k, k >= 0), lam(k, 1 - gamma**k)
gram = linear.TRANSPOSE(system) @ system
moves, policy = lam(k, P), lam(k, pi)
drifting = lam(k, lam(Q, k * r + gamma * P_pi() @ Q))
CHARACTERISED = {
    horizon.RECURSION: eq(horizon.RECURSION(drifting, 1, 1, Q), Q)
    & eq(horizon.RECURSION(drifting, 1, 3, Q), r + gamma * P_pi() @ (2 * r + gamma * P_pi() @ Q)),
    horizon.CHAIN: eq(
        horizon.CHAIN(moves, policy, 1, 3), unfold(horizon.CHAIN(moves, policy, 1, 3))
    ),
    DEFINITE: DEFINITE(gram) & ~DEFINITE(0 * gram) & ~DEFINITE(gram - (norm(gram) + 1) * I),
    SEMIDEFINITE: SEMIDEFINITE(OUTER(Q, Q)) & ~SEMIDEFINITE(-gram),
    analysis.HAS_MAXIMUM: ~analysis.HAS_MAXIMUM(*rising)
    & iff(analysis.HAS_MAXIMUM(*above_one), unfold(analysis.HAS_MAXIMUM(*above_one))),
    analysis.HAS_SUPREMUM: analysis.HAS_SUPREMUM(*rising)
    & ~analysis.HAS_SUPREMUM(rising[0], lam(k, k)),
    linear.INVERSE: eq(system @ system**-1, I) & eq(system**-1 @ system, I),
    linear.INVERTIBLE: invertible(system) & ~invertible(I - P_pi()),
    mdp.Q_STAR: eq(T(Q_star), Q_star),
    analysis.LOG_BASE: abs(analysis.LOG_BASE(3, gamma) - unfold(analysis.LOG_BASE(3, gamma)))
    < 1e-30,
}


def test_every_definition_with_a_meaning_of_its_own_is_covered():
    covered = {term.op for term in UNFOLDED} | set(CHARACTERISED)
    # These are tested with the laws that they speak of.
    covered |= {analysis.BOUNDED_VARIABLE, SAMPLE_MEAN, laws.BETWEEN, laws.ONE_LAW}
    covered |= {laws.EACH_SUBGAUSSIAN, laws.VARIANCE_PROXY, laws.INDEPENDENT_ROWS}
    assert {op for op in MEANINGS if isinstance(op, Definition)} == covered


@pytest.mark.parametrize("seed", range(25))
def test_meanings_agree_with_definitions(seed):
    values, sizes = model(seed)
    for claim in [eq(term, unfold(term)) for term in UNFOLDED] + list(CHARACTERISED.values()):
        assert evaluate(claim, values, sizes) is True


@pytest.mark.parametrize("seed", range(12))
def test_a_maximum_over_policies_is_above_every_sampled_policy(seed):
    (values, sizes), random = model(seed), Random(seed)
    assert evaluate(eq(maximum(pi, stochastic(pi), Q_pi()), Q_star), values, sizes) is True
    error = norm(Q_pi() - Q_hat_pi())
    top = evaluate(maximum(pi, stochastic(pi), error), values, sizes)
    for _ in range(20):
        sampled = evaluate(error, values | {pi: rows(random, sizes[S], sizes[A])}, sizes)
        assert float(sampled) <= float(top if isinstance(top, Fraction) else top.upper()) + 1e-12


def scalar(random, depth, leaves):
    if depth == 0:
        return random.choice([*leaves, *leaves, Num(0), Num(1), Num(2), Num(1) / 2, -Num(1)])

    def part(*more):
        return scalar(random, random.randrange(depth), [*leaves, *more])

    def whole():
        return random.choice([k, k - 2, 2 * k, Num(3), floor(k / 2)])

    return random.choice(
        [
            *(lambda op=op: op(part(), part()) for op in (ops.ADD, ops.SUB, ops.MUL, ops.DIV)),
            *(lambda op=op: op(part(), part()) for op in (ops.ADD, ops.MUL, ops.MAX, ops.MIN)),
            *(lambda op=op: op(part()) for op in (ops.ABS, sqrt, log, exp, floor)),
            lambda: part() ** part(),
            lambda: scalar(random, 0, [c]) ** whole(),
            lambda: x(whole()),
            lambda: random.choice([sum_range, sum_range, product_range])(i, 1, whole(), part(i)),
        ]
    )()


def assignment(random):
    prefix, cycle = (tuple(fraction(random) for _ in range(random.randint(1, 3))) for _ in "ab")
    modes = ((fraction(random), random.randint(0, 2), fraction(random) / 2),)
    return {c: fraction(random), x: Sequence(prefix, cycle, modes), k: random.randint(0, 4)}


def undefined(outcome):
    return isinstance(outcome, Unknown) and outcome.undefined


def decided(outcome):
    return not isinstance(outcome, Unknown)


def test_undefined_means_that_a_condition_of_definedness_fails():
    random, seen = Random(0), {True: 0, False: 0}
    for _ in range(600):
        first, second = (scalar(random, 3, [c, k]) <= scalar(random, 2, [c]) for _ in "ab")
        term = random.choice([ops.AND, ops.OR, implies, iff])(first, second)
        values = assignment(random)
        outcome, defined = (
            evaluate(t, values, steps=5000) for t in (term, all_of(*conditions(term)))
        )
        if decided(defined) and (decided(outcome) or outcome.undefined):
            assert decided(outcome) is defined, term
            seen[defined] += 1
    assert min(seen.values()) > 100


@pytest.mark.slow
def test_verdicts_about_all_integers_agree_with_the_integers():
    random, seen = Random(1), 0
    for _ in range(500):
        term, values = scalar(random, 3, [c, k]), assignment(random)
        claim = term <= scalar(random, 2, [c, k])
        if k not in term.free:
            continue
        always, top, end = (
            evaluate(whole, values, steps=5000)
            for whole in (for_every(k, claim), supremum(k, k >= 0, term), limit(k, term))
        )
        for position in [*range(12), 41, 150]:
            here = values | {k: position}
            if always is True:
                outcome = evaluate(claim, here, steps=5000)
                assert outcome is not False and not undefined(outcome), (claim, here)
            if decided(top) and decided(value := evaluate(term, here, steps=5000)):
                assert float(value) <= float(top) + 1e-9 * abs(float(top)), (term, here)
        if decided(end) and decided(far := evaluate(term, values | {k: 10**12}, steps=5000)):
            assert float(far) == pytest.approx(float(end), abs=1e-4), (term, values)
        seen += always is True or decided(top) or decided(end)
    assert seen > 80


@pytest.mark.slow
def test_series_agree_with_their_partial_sums():
    random, seen = Random(2), 0
    for _ in range(150):
        summand, values = scalar(random, 2, [c, k]) / Num(5) ** k, assignment(random)
        whole = evaluate(series(k, 2, summand), values, steps=20_000)
        if decided(whole) and decided(partial := evaluate(sum_range(k, 2, 150, summand), values)):
            assert float(whole) == pytest.approx(float(partial), rel=1e-6, abs=1e-9), summand
            seen += 1
    assert seen > 60


@pytest.mark.parametrize("seed", range(5))
def test_a_series_of_matrices_agrees_with_its_partial_sums(seed):
    values, sizes = model(seed)
    summand = (t + 1) ** 2 * (P_hat_pi() @ (gamma / 2 * P_pi()) ** (2 * t - 1) @ r) - Q / 3**t
    whole, partial = (
        np.array(evaluate(term, values, sizes), float)
        for term in (series(t, 1, summand), sum_range(t, 1, 40, summand))
    )
    assert whole == pytest.approx(partial, abs=1e-12)


@pytest.mark.parametrize("seed", range(40))
def test_definiteness_agrees_with_eigenvalues(seed):
    half = np.random.default_rng(seed).integers(-1, 2, (3, 3))
    entries = half @ half.T - (seed % 3 == 0) * np.diag([0, 0, 1])
    M, least = Var("M", matrix(S, S)), np.linalg.eigvalsh(entries)[0]
    found = [evaluate(op(M), {M: entries.tolist()}, {S: 3}) for op in (SEMIDEFINITE, DEFINITE)]
    assert found == [least > -1e-9, least > 1e-9]
