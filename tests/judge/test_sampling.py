"""The results that hold with high probability, and the inferences that must be refused."""

import itertools
from fractions import Fraction

import pytest

from derivations import kernel, library
from derivations.evidence import Law, Sequence, evaluate
from derivations.library import (
    LAST_TOPIC,
    bandits,
    concentration,
    generative_model,
    sampled_backups,
)
from derivations.library.concentration import likely, together, together_in_range
from derivations.library.generative_model import P_hat, pair, sampled_model
from derivations.library.support.randomness.bounded_variables import X
from derivations.library.support.randomness.events import monotone, random, surely
from derivations.symbols import (
    SA,
    N,
    P,
    Q,
    S,
    delta,
    for_every,
    forall,
    i,
    implies,
    k,
    larger,
    n,
    norm,
    omega,
    pi,
    s,
    sequence,
    size,
    sum_range,
    vector,
)
from derivations.syntax import Scope, latex, text
from derivations.tactics import ProofError, check_proof, have
from derivations.terms import BOOL, INTEGER, SAMPLE, Var, lam, open_with, ops, substitute, unfold
from derivations.terms.build import conjuncts
from derivations.terms.linear import X as INDICES
from derivations.terms.sorts import function

pytestmark = pytest.mark.slow

LEMMAS = [lemma for lemma in LAST_TOPIC.lemmas if lemma not in library.TAGGED_TOPIC.lemmas]
RESULTS = {result.name: result for result in LAST_TOPIC.results() if result in LEMMAS}
ROUTINE = [lemma for lemma in LAST_TOPIC.lemmas if lemma.routine]
EVENT = function(SAMPLE, BOOL)


def test_the_inequalities_are_proved_and_only_one_rests_on_mcdiarmids():
    assert not [name for name, result in RESULTS.items() if result.status == "axiom"]
    for name in ("hoeffding", "union-bound", "bernstein", "azuma-hoeffding", "weissman-l1"):
        assert "bounded-differences" not in RESULTS[name].axioms
    assert "bounded-differences" in RESULTS["l1-concentration"].axioms


def test_no_result_leaves_the_sample_free():
    assert all(omega not in result.statement.free for result in RESULTS.values())


def follows(claim, hypotheses, *reasons):
    try:
        check_proof(claim, [delta > 0, delta < 1, *hypotheses], [have(claim, reasons)], ROUTINE)
    except ProofError:
        return False
    return True


def kernel_gives(claim, *theorems):
    try:
        kernel.arithmetic(claim, theorems)
    except kernel.KernelError:
        return False
    return True


def test_the_union_over_pairs_cannot_keep_its_delta():
    event = Var("A", function(SA, EVENT))(pair)(omega)
    claim, union = likely(forall(pair, event)), together(A=lam(pair, random(event)))
    assert follows(claim, [forall(pair, likely(event, delta / size(SA)))], union)

    each = forall(pair, likely(event))
    assert not follows(claim, [each], union)
    ranges = [kernel.assume(delta > 0), kernel.assume(delta < 1)]
    assert not kernel_gives(claim, kernel.assume(each), union.theorem(), *ranges)


def test_the_model_is_not_shown_accurate_without_the_number_of_pairs():
    result = generative_model.model_concentration
    assert follows(result.conclusion, result.premises, result)
    loose = concentration.l1_radius(size(S), N, 1 / delta)
    assert not follows(likely(generative_model.model_distance <= loose), result.premises, result)


def test_a_bound_for_a_fixed_vector_does_not_cover_one_computed_from_the_data():
    result = sampled_backups.fixed_backup
    event = open_with(result.conclusion.args[0].args[0], omega)
    fixed, fitted = Var("U", Q.sort), Var("U", function(SAMPLE, Q.sort))(omega)
    assert follows(likely(event.subs(Q, fixed)), result.premises, result(Q=fixed))

    claim, instance = likely(event.subs(Q, fitted)), result(Q=fitted)
    assert omega in instance.parts[1].free - claim.free  # the sample in it is another one
    assert not follows(claim, result.premises, instance, result)
    assert not kernel_gives(claim, instance.theorem(), *map(kernel.assume, result.premises))


def test_a_bound_for_each_iteration_does_not_hold_for_all_at_once():
    event, last = Var("A", sequence(EVENT))[k](omega), Var("K", INTEGER)
    union = together_in_range(A=lam(k, random(event)), m=1, j=last, c=delta / last)
    claim = likely(forall(k, implies((k >= 1) & (k <= last), event)))
    assert follows(claim, [last >= 1, for_every(k, likely(event, delta / last))], union)

    each, for_ever = for_every(k, likely(event)), likely(for_every(k, event))
    assert not follows(claim, [last >= 1, each], union)
    assert not follows(for_ever, [last >= 1, each], union, monotone)
    assert not kernel_gives(for_ever, kernel.assume(each), union.theorem())


def test_a_bound_for_each_policy_is_not_a_bound_for_all():
    event = Var("A", function(pi.sort, EVENT))(pi)(omega)
    each, uniform = for_every(pi, likely(event)), likely(for_every(pi, event))
    assert follows(each, [uniform], monotone)

    assert not follows(uniform, [each], monotone)
    assert not kernel_gives(uniform, kernel.assume(each))
    with pytest.raises(
        TypeError
    ):  # there is no union bound over the policies, which are not finite
        together(A=lam(pi, random(event)))


def test_what_is_assumed_of_one_sample_does_not_hold_surely():
    with pytest.raises(kernel.KernelError):
        kernel.generalise(omega, kernel.assume(norm(P - P_hat) <= delta))


# Draws of a point of X, as random numbers that code it, and their empirical law.
POINT, CODES = Var("x", INDICES), Var("z", vector(INDICES))
WEIGHTS = [(Fraction(1, 2), Fraction(1, 2)), (Fraction(1, 6), Fraction(1, 2), Fraction(1, 3)), (1,)]


def is_drawn(position):
    return lam(POINT, larger(0, 1 - abs(X[position](omega) - CODES(POINT))))


EMPIRICAL_LAW = random(lam(POINT, sum_range(i, 1, n, is_drawn(i)(POINT)) / n))


def conclusion_of(name, **terms):
    statement = LAST_TOPIC.lemma(name).formula
    conclusion = statement.args[1] if statement.op is ops.IMPLIES else statement
    return substitute(conclusion, {v: terms[v.name] for v in conclusion.free if v.name in terms})


def holds_on_small_laws(statement, **more):
    for weights, count in itertools.product(WEIGHTS, (1, 3)):
        points = list(range(len(weights)))
        values = {"X": Law(tuple(points), weights), "z": points, "q": list(weights), "n": count}
        values |= {
            "v": [2 - 3 * point for point in points],
            "mu": sum(map(Fraction.__mul__, map(Fraction, weights), points)),
        }
        if evaluate(statement, values | more, {"X": len(points)}) is not True:
            return False
    return True


def test_the_union_bound_holds_on_small_laws():
    for event in (X[1](omega) >= CODES(POINT), X[1](omega) + X[2](omega) < CODES(POINT)):
        assert holds_on_small_laws(conclusion_of("union-bound", A=lam(POINT, random(event))))


def test_an_empirical_law_is_a_distribution():
    assert holds_on_small_laws(surely(conclusion_of("empirical-law", q_hat=EMPIRICAL_LAW)))


@pytest.mark.parametrize("margin", [Fraction(1, 100), Fraction(1, 3), 1])
def test_an_empirical_law_concentrates(margin):
    bound = conclusion_of("l1-concentration", q_hat=EMPIRICAL_LAW)
    assert holds_on_small_laws(bound, epsilon=margin)


@pytest.mark.parametrize(("name", "paid"), [("empirical-mean", 0), ("empirical-pairs", 1)])
def test_a_mean_under_an_empirical_law_is_an_average_of_draws(name, paid):
    """Each draw pays its own code, so the two parts of a pair are as dependent as can be."""
    average = random(sum_range(i, 1, n, X[i](omega)) / n)
    claim = unfold(conclusion_of(name, q_hat=EMPIRICAL_LAW, Y=average))
    draws = lam(i, random(paid * X[i](omega) + is_drawn(i) @ Var("v", CODES.sort)))
    independent, *equations = conjuncts(open_with(claim.args[0], draws))
    low, high = independent.args[1:]
    within = surely((low <= open_with(draws, k)(omega)) & (open_with(draws, k)(omega) <= high))
    for statement in (within, *equations):
        assert holds_on_small_laws(statement, a=0, b=2, c=-4, d=2, k=1)


def test_a_run_of_ucb_meets_the_hypotheses_and_a_run_that_ignores_the_rule_does_not():
    def meets(arms):
        means = [Fraction(1, 4), Fraction(3, 4)]
        values = {"a": Sequence(arms, (0,)), "mu_hat": Sequence((), (means,)), "mu": means}
        values |= {"T": len(arms), "L": 2}
        given = bandits.regret_from_widths.statement.given
        return [evaluate(part, values, {"A": 2}) for part in given]

    assert all(outcome is True for outcome in meets((0, 1, 1)))
    assert any(outcome is False for outcome in meets((0, 1, 0)))


def test_the_generative_model_is_printed_in_words():
    assert text(sampled_model) == (
        "∀s,a: P̂(· | s,a) is the empirical law of N iid draws from P(· | s,a)"
    )
    assert r"\text{ is the empirical law of }N" in latex(sampled_model)


@pytest.mark.parametrize("printer", [latex, text])
def test_exact_printing_of_a_count_reads_back(printer):
    term = bandits.PULLS(Var("y", sequence(S)), n, s) >= 1
    scope = Scope()
    scope.declare(*term.free)
    assert scope.read(printer(term, exact=True)) == term
