import sys

import numpy as np
import pytest
import sympy

from derivations import library, theories
from derivations.evidence import refute
from derivations.kernel import AXIOMS
from derivations.library import Topic, UnknownResult, contents
from derivations.library.optimality import contraction
from derivations.library.support.scalars import elementary
from derivations.library.support.variables import u, v
from derivations.symbols import Q, Q_prime, T, Var, epsilon, eq, exp, gamma, log, norm
from derivations.tactics import ProofError, calc, have, let, suppose, when
from derivations.terms import as_term

TOPICS = [topic for topic in library.LAST_TOPIC.topics if topic.own]
CORE = """reverse-triangle geometric-series.finite geometric-series.infinite contraction-unrolling
    hoeffding-sample-size.inversion stochastic-nonexpansive holder-rows sup-difference
    bellman-invertible policy-evaluation evaluation-operator value-bound bellman-contraction
    bellman-optimality simulation-lemma model-error.a model-error.b optimal-q-error
    optimal-q-error.uniform greedy-suboptimality.a greedy-suboptimality.b greedy-suboptimality.c
    greedy-suboptimality.a-uniform error-recursion""".split()  # noqa: SIM905


@pytest.mark.slow
@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.title)
def test_no_standard_fact_fails_on_numbers(topic):
    """`derive verify` tries the headline results; these are the rest, wherever they are defined."""
    for fact in topic.own:
        if not (fact.headline or fact.cited):
            found = refute(fact.statement, effort="quick").counterexample
            assert found is None or found.undefined, f"{fact.name}: {found}"


@pytest.mark.parametrize("name", CORE)
def test_a_core_result_is_proved_from_its_own_hypotheses(name):
    result = library.result(name)
    assert result.proof.conclusion == result.statement.goal
    weaker = {gamma >= 0, epsilon >= 0}  # what the prover uses is proved at these ends too
    assert result.proof.hypotheses <= set(result.statement.assumptions) | weaker


@pytest.mark.slow
def test_every_axiom_is_needed():
    used = set().union(*(lemma.theorem.axioms for lemma in library.LAST_TOPIC.lemmas))
    assert used == set(AXIOMS)


def test_banach_is_needed_only_for_optimal_values():
    assert "banach" in library.result("bellman-optimality").proof.axioms
    assert "banach" not in library.result("model-error.b").proof.axioms


def test_a_bound_is_plain_sympy():
    bound = library.result("model-error.a").bound
    g, rows, top = sympy.symbols("gamma epsilon_P R_max")
    assert bound.subs({g: sympy.Rational(9, 10), rows: 1, top: 1}) == 90
    assert sympy.simplify(bound.diff(rows) - g * top / (1 - g) ** 2) == 0
    assert np.allclose(sympy.lambdify([g, rows, top], bound)(np.array([0.5, 0.9]), 1, 1), [2, 90])


def test_a_bound_keeps_the_index_of_a_sequence():
    bound = library.result("contraction-unrolling").bound
    g, steps = sympy.symbols("gamma k")
    errors, start = sympy.IndexedBase("epsilon"), sympy.IndexedBase("e")[0]
    assert bound.subs(steps, 2).doit() == errors[1] + g * errors[0] + g**2 * start


def test_an_unknown_id_gets_a_suggestion():
    with pytest.raises(UnknownResult, match="did you mean model-error"):
        library.find("model-eror")


def proof_of(claim, *steps, given=()):
    topic = Topic("Test", after=library.LAST_TOPIC)
    return topic.result("attempt", "Attempt", claim, given)(lambda: steps).proof


def test_a_line_needs_its_reason():
    claim = norm(T(Q) - T(Q_prime)) <= gamma * norm(Q - Q_prime)
    assert proof_of(claim, have(claim, by=contraction)).conclusion == claim
    with pytest.raises(ProofError, match="does not follow"):
        proof_of(claim, have(claim))


def test_a_line_is_checked_against_its_own_relation():
    x = Var("x")
    with pytest.raises(ProofError) as failure:
        proof_of(x <= x + 2, calc(x).le(x + 1).eq(x + 2))
    assert failure.value.claim == eq(x + 1, x + 2)


def test_a_result_must_be_defined():
    x = Var("x")
    with pytest.raises(ProofError) as failure:
        proof_of(eq(log(x), log(x)))
    assert failure.value.claim == (x > 0)


def test_a_name_cannot_change_the_meaning_of_the_claim():
    x = Var("x")
    with pytest.raises(ProofError, match="taken"):
        proof_of(x > 0, let(x, as_term(1)), have(x > 0))


def test_what_is_assumed_of_a_variable_is_lost_when_it_is_made_arbitrary():
    x = Var("x")
    with pytest.raises(ProofError):
        proof_of(gamma > 0, suppose([], have(x > 0), fixing=[x]), given=[x > 0])


def test_a_proof_cannot_cite_a_later_result():
    topic = Topic("Test", after=library.LAST_TOPIC)
    first = topic.result("first", "First", gamma < 2)(lambda: [have(gamma < 2, by=second)])
    second = topic.fact("second", "second", gamma < 2)
    with pytest.raises(ProofError, match="comes later"):
        _ = first.proof


def test_a_statement_about_numbers_loads_every_lemma_that_it_could_call_for():
    others = set(library.LAST_TOPIC.lemmas) - set(library.NUMBERS_TOPIC.lemmas)
    on_numbers = {
        lemma.name
        for lemma in others
        if (lemma.backward and library.is_about_numbers(lemma.conclusion))
        or any(library.is_about_numbers(*trigger.patterns) for trigger in lemma.triggers)
    }
    # These match any sum, and then go on only if its terms hold a power of a matrix.
    assert on_numbers == {"discounted-scalar-sum", "discounted-scalar-series"}


def test_ids_are_distinct_and_no_support_lemma_is_a_headline():
    names = library.LAST_TOPIC.names
    assert len(set(names)) == len(names)
    assert not [each for each in library.results() if ".support." in each.script.__module__]


def test_a_topic_stands_after_those_that_it_uses():
    """If a new file is out of place, name it in the order of `library/contents.py`."""
    for place, topic in enumerate(TOPICS):
        used = {each for other in topic.uses for each in other.topics if each.own}
        assert used <= set(TOPICS[:place]), topic.title


def test_a_topic_builds_only_on_what_it_cites_or_names():
    x = Var("x")
    alone, named, citing = Topic("A"), Topic("B", after=elementary.topic), Topic("C")
    citing.fact("tangent", "tangent", exp(x) >= x, by=elementary.exp_tangent)
    assert named.topics[:-1] == citing.topics[:-1] == [elementary.topic]
    for topic in (named, citing):
        assert topic.fact("sign", "sign", exp(x) > 0).proof.conclusion == (exp(x) > 0)
    with pytest.raises(ProofError):
        _ = alone.fact("sign", "sign", exp(x) > 0).proof


def test_a_theory_adds_a_lemma_in_its_own_file(tmp_path, monkeypatch):
    (tmp_path / "doubling.py").write_text(
        "from derivations.symbols import Q, norm\n"
        "def lemmas(topic):\n"
        "    claim, triangle = norm(Q + Q) <= 2 * norm(Q), topic.lemma('triangle')\n"
        "    topic.fact('doubled', 'doubling', claim, by=triangle)\n"
    )
    monkeypatch.setattr(theories, "__path__", [str(tmp_path)])
    monkeypatch.setattr(contents, "_of_theories", contents._of_theories.__wrapped__)
    lemma = contents.whole.__wrapped__().lemma("doubled")
    del sys.modules["derivations.theories.doubling"], theories.doubling
    assert lemma.theorem.conclusion == lemma.formula


@pytest.mark.parametrize(
    ("claim", "patterns"),
    [
        (norm(u) - norm(v) <= norm(u - v), (norm(u - v),)),
        (norm(u) + norm(v) >= 0, (norm(u), norm(v))),
    ],
)
def test_a_trigger_is_inferred_from_the_conclusion(claim, patterns):
    (tagged,) = Topic("Test").fact("a", "a", claim, use=when(cost=2)).triggers
    (routine,) = Topic("Test").fact("a", "a", claim, routine=True).triggers
    assert (tagged.patterns, tagged.cost) == (patterns, 2)
    assert (routine.patterns, routine.cost) == (patterns, 0)


def test_no_trigger_is_inferred_that_would_leave_a_variable_open():
    with pytest.raises(ValueError, match="no trigger can be inferred"):
        _ = Topic("Test").fact("a", "a", norm(u) >= 0 * Var("x"), use=when()).triggers
