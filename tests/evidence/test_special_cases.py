"""Simple functions in place of unknown ones show that a proof need not be sought."""

import pytest

from derivations.evidence import refute
from derivations.evidence.special_cases import special_case
from derivations.judge.decision import judge
from derivations.tactics.automatic import Prover
from derivations.terms import BOOL, INTEGER, REAL, Statement, Var
from derivations.terms.build import eq
from derivations.terms.linear import X
from derivations.terms.sorts import function, matrix, sequence, vector

SORTS = [REAL, X, vector(X), matrix(X, X), sequence(REAL), function(REAL, REAL)]


def applied(domain):
    """An unknown function of two arguments, at two values of the first."""
    f = Var("f", function(domain, function(REAL, vector(X))))
    return f(Var("x", domain))(1), f(Var("y", domain))(1)


@pytest.mark.parametrize("domain", SORTS, ids=str)
def test_the_simple_function_depends_on_its_argument(domain):
    statement = Statement(eq(*applied(domain)))
    assert not refute(statement, effort="quick").tried
    assert refute(special_case(statement), effort="quick").counterexample


@pytest.mark.parametrize("domain", SORTS, ids=str)
def test_a_true_statement_has_a_true_special_case(domain):
    left, right = applied(domain)
    search = refute(special_case(Statement(left <= abs(left) + abs(right))), effort="quick")
    assert search.tried and not search.counterexample


def test_what_the_givens_say_of_an_index_is_kept():
    f, index = Var("f", sequence(function(REAL, REAL))), Var("j", INTEGER)
    search = refute(special_case(Statement(index >= 0, (f(index)(1) > 0,))), effort="quick")
    assert search.tried and not search.counterexample


def test_a_statement_without_unknown_functions_has_none():
    assert special_case(Statement(Var("u", vector(X)) <= Var("v", vector(X)))) is None


def test_it_is_neither_shown_nor_searched(monkeypatch):
    monkeypatch.setattr(Prover, "attempt", lambda *_: pytest.fail("a proof was sought"))
    holds = Var("holds", function(REAL, function(REAL, BOOL)))
    verdict = judge(Statement(holds(1)(2), (holds(2)(1),)))
    assert (verdict.verdict, verdict.counterexample) == ("open", None)
