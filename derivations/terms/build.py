"""Constructors for the terms that have no Python operator."""

from . import ops
from .binding import lam
from .nodes import Term, Var, as_term, level
from .sorts import Sort, vector

true, false = ops.TRUE(), ops.FALSE()
exp, log, sqrt, floor, ceil = ops.EXP, ops.LOG, ops.SQRT, ops.FLOOR, ops.CEIL
implies, iff = ops.IMPLIES, ops.IFF


def eq(left: object, right: object) -> Term:
    return ops.EQ(*level(left, right))


def ne(left: object, right: object) -> Term:
    return ops.NE(*level(left, right))


def all_of(*statements: Term) -> Term:
    return ops.AND(*statements) if len(statements) > 1 else statements[0] if statements else true


def conjuncts(statement: Term) -> list[Term]:
    if statement.op is ops.AND:
        return [part for arg in statement.args for part in conjuncts(arg)]
    return [] if statement.op is ops.TRUE else [statement]


def sides_in_order(relation: Term) -> tuple[Term, Term]:
    """The side that is claimed to be smaller, and the other."""
    left, right = relation.args
    return (right, left) if relation.op in (ops.GE, ops.GT) else (left, right)


def larger(left: object, right: object) -> Term:
    return ops.MAX(*level(left, right))


def smaller(left: object, right: object) -> Term:
    return ops.MIN(*level(left, right))


def size(index: Sort) -> Term:
    return ops.SIZE(over=(index,))


def fill(value: object, sort: Sort) -> Term:
    """The scalar or array of this sort whose entries all equal `value`."""
    return as_term(value) if sort.is_scalar else ops.FILL(value, over=(sort,))


def ones(index: Sort) -> Term:
    return fill(1, vector(index))


def forall(variable: Var, body: Term) -> Term:
    """Over the variable's whole sort; `for_every` keeps a standard symbol within its range."""
    return ops.FORALL(lam(variable, body))


def exists(variable: Var, body: Term) -> Term:
    return ops.EXISTS(lam(variable, body))


def choose(variable: Var, body: Term) -> Term:
    return ops.CHOOSE(lam(variable, body))


def sum_over(index: Var, body: object) -> Term:
    return ops.SUM_OVER(lam(index, body))


def max_over(index: Var, body: object) -> Term:
    return ops.MAX_OVER(lam(index, body))


def sum_range(index: Var, first: object, last: object, body: object) -> Term:
    return ops.SUM_RANGE(first, last, lam(index, body))


def product_range(index: Var, first: object, last: object, body: object) -> Term:
    return ops.PRODUCT_RANGE(first, last, lam(index, body))


def series(index: Var, first: object, body: object) -> Term:
    return ops.SERIES(first, lam(index, body))


def limit(index: Var, body: object) -> Term:
    return ops.LIMIT(lam(index, body))


def tends(index: Var, body: object, value: object) -> Term:
    term = as_term(body)
    return ops.TENDS(lam(index, term), level(term, value)[1])


def supremum(variable: Var, where: Term, body: object) -> Term:
    return ops.SUPREMUM(lam(variable, where), lam(variable, body))


def maximum(variable: Var, where: Term, body: object) -> Term:
    return ops.MAXIMUM(lam(variable, where), lam(variable, body))


def probability(sample: Var, event: Term) -> Term:
    return ops.PROBABILITY(lam(sample, event))


def expectation(sample: Var, body: object) -> Term:
    return ops.EXPECTATION(lam(sample, body))
