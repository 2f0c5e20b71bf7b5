"""Definitions for what is computed from independent draws."""

from . import ops
from .build import eq, exists, expectation, floor, forall, sum_range
from .definition import define
from .linear import X
from .nodes import Term, Var
from .sorts import INTEGER, SAMPLE, Sort, sequence
from .statement import Statement

_omega, _Y = Var("omega", SAMPLE), Var("Y", ops.RANDOM_VARIABLE)
_draws = Var("X", sequence(ops.RANDOM_VARIABLE))
_mean, _a, _b = Var("mu"), Var("a"), Var("b")
_i, _n = Var("i", INTEGER), Var("n", INTEGER)

# Y is the average of n independent draws from one law on [a, b], whose mean is μ.
SAMPLE_MEAN = define(
    "sample_mean",
    (_Y, _mean, _n, _a, _b),
    exists(
        _draws,
        ops.IID(_draws, _a, _b)
        & eq(expectation(_omega, _draws[1](_omega)), _mean)
        & forall(_omega, eq(_Y(_omega), sum_range(_i, 1, _n, _draws[_i](_omega)) / _n)),
    ),
    domain=_n >= 1,
    spellings="samplemean",
)

# How often x is among the first n choices, which are numbered from 0. The floor changes
# nothing, but lets the count stand where an integer must.
_choices, _x = Var("y", sequence(X)), Var("x", X)
PULLS = define(
    "pulls",
    (_choices, _n, _x),
    floor(sum_range(_i, 0, _n - 1, ops.DELTA(_choices[_i], _x))),
    spellings="pulls",
)

# The hypotheses that say from which draws an estimate is made.
ESTIMATES = (ops.EMPIRICAL, ops.EMPIRICAL_WITH, SAMPLE_MEAN)


def is_random(term: Term | Statement) -> bool:
    return any(_takes_sample(variable.sort) for variable in term.free)


def _takes_sample(sort: Sort) -> bool:
    return sort == SAMPLE or any(map(_takes_sample, sort.parts))
