"""Seeded random terms, and values for their variables.

A binder takes its variable from the few free ones, so names are shadowed all the time.
"""

import random
from fractions import Fraction

from derivations.evidence import Evaluation, Sequence
from derivations.terms import BOOL, INTEGER, REAL, Var, as_term, lam, linear, ops
from derivations.terms import build as b
from derivations.terms.linear import X, Y
from derivations.terms.sorts import function, matrix, product, sequence, vector

XY = product(X, Y)
INDICES = (X, X, Y, XY)
NAMES = {
    REAL: "a b",
    INTEGER: "k m",
    BOOL: "B",
    X: "i i2 i3",
    Y: "j j2",
    XY: "p",
    vector(X): "u u2",
    vector(Y): "v",
    vector(XY): "w",
    matrix(X, X): "M M2",
    matrix(X, Y): "N",
    matrix(XY, X): "L",
    function(X, X): "next",
    sequence(REAL): "f",
}
VARIABLES = {sort: [Var(name, sort) for name in names.split()] for sort, names in NAMES.items()}
NUMBERS = [Fraction(twice, 2) for twice in (-4, -2, -1, 0, 0, 1, 2, 2, 3, 6)]


def size_of(index, sizes):
    return sizes[index] if not index.parts else sizes[index.parts[0]] * sizes[index.parts[1]]


def value_of(sort, sizes, rng):
    if sort == BOOL:
        return rng.random() < 0.5
    if sort.is_scalar:
        return rng.randint(-1, 3) if sort == INTEGER else rng.choice(NUMBERS)
    if sort.is_index:
        return rng.randrange(size_of(sort, sizes))
    if sort.is_sequence:
        return Sequence((), tuple(value_of(sort.codomain, sizes, rng) for _ in range(4)))
    return [value_of(sort.codomain, sizes, rng) for _ in range(size_of(sort.domain, sizes))]


class Generator:
    def __init__(self, seed):
        self.rng = random.Random(seed)

    def instance(self):
        """Values by name, and sizes."""
        sizes = {X: self.rng.choice((1, 2, 2, 3)), Y: self.rng.choice((1, 2))}
        everything = [variable for group in VARIABLES.values() for variable in group]
        return {v.name: value_of(v.sort, sizes, self.rng) for v in everything}, sizes

    def evaluation(self):
        return Evaluation(*self.instance(), steps=20_000)

    def variable(self, sort):
        return self.rng.choice(VARIABLES[sort])

    def term(self, sort, depth):
        if depth <= 0 and sort in VARIABLES and sort not in (REAL, BOOL):
            return self.variable(sort)

        def t(wanted=sort):
            return self.term(wanted, depth - 1)

        if sort.is_index:
            options = self._indices(sort, t)
        elif sort.is_array:
            options = self._arrays(sort, t, depth)
        elif sort == INTEGER:
            options = self._integers(t)
        elif sort == REAL:
            options = self._entries(t) if depth <= 0 else self._reals(t)
        else:
            options = self._relations(t) + (self._connectives(t) if depth > 0 else [])
        return self.rng.choice(options)()

    def _index(self):
        return self.rng.choice(INDICES)

    def _end(self):
        """An end of a range, which may come out empty or reversed."""
        k, small = self.variable(INTEGER), self.rng.randint(-1, 2)
        return self.rng.choice([k, k + small, as_term(small)])

    def _indices(self, sort, t):
        if sort == XY:
            return [lambda: ops.PAIR(t(X), t(Y)), lambda: self.variable(sort)]
        moved = [lambda: self.variable(function(X, X))(t())] if sort == X else []
        part = ops.FIRST if sort == X else ops.SECOND
        return [*[lambda: self.variable(sort)] * 3, lambda: part(t(XY)), *moved]

    def _integers(self, t):
        return [
            self._end,
            lambda: b.size(self._index()),
            lambda: self.rng.choice((ops.ADD, ops.SUB, ops.MUL, ops.MAX, ops.MIN))(t(), t()),
            lambda: self.rng.choice((ops.FLOOR, ops.CEIL))(t(REAL)),
        ]

    def _entries(self, t):
        index, rows = self._index(), self.rng.choice([s for s in NAMES if s.is_matrix])
        return [
            lambda: self.variable(self.rng.choice((REAL, INTEGER))),
            lambda: as_term(self.rng.choice(NUMBERS)),
            lambda: t(vector(index))(t(index)),
            lambda: t(rows)(t(rows.domain))(t(rows.codomain.domain)),
            lambda: ops.DELTA(t(index), t(index)),
            lambda: self.variable(sequence(REAL))[abs(self._end())],
        ]

    def _reals(self, t):
        index = self._index()
        i, k = self.variable(index), self.variable(INTEGER)
        extremum = self.rng.choice((ops.SUPREMUM, ops.INFIMUM, ops.MAXIMUM, ops.MINIMUM))
        norm = self.rng.choice((linear.NORM_1, linear.NORM_INF, linear.SPAN))
        return [
            *self._entries(t)[2:5],
            *self._entrywise(t),
            *[lambda: t() * t()] * 2,
            *[lambda: b.sum_over(i, t() * t())] * 2,
            lambda: b.sum_over(i, ops.DELTA(i, t(index)) * t()),
            lambda: b.sum_range(k, self._end(), self._end(), t() * (k + t())),
            lambda: b.product_range(k, self._end(), self._end(), k + t()),
            lambda: self.rng.choice((b.max_over, linear.min_over))(i, t()),
            lambda: extremum(lam(i, t(BOOL) | b.eq(i, t(index))), lam(i, t())),
            lambda: t() ** self._end(),
            lambda: t() / self.rng.choice((ops.MUL, ops.DIV))(t(), t() ** self._end()),
            lambda: t(vector(index)) @ t(vector(index)),
            lambda: norm(t(vector(index))),
            lambda: t(INTEGER),
        ]

    def _entrywise(self, t):
        k = self.variable(INTEGER)
        return [
            lambda: self.rng.choice((ops.ADD, ops.SUB))(t(), t()),
            lambda: self.rng.choice((ops.MAX, ops.MIN))(t(), t()),
            lambda: self.rng.choice((ops.NEG, ops.ABS))(t()),
            lambda: t() / t(REAL),
            lambda: b.sum_over(self.variable(self._index()), t(REAL) * t()),
            lambda: b.sum_range(k, self._end(), self._end(), t() * k),
        ]

    def _arrays(self, sort, t, depth):
        rows = sort.domain
        options = [lambda: lam(self.variable(rows), t(sort.codomain))]
        if depth <= 0:
            return options
        options += [*self._entrywise(t), lambda: b.fill(t(REAL), sort)]
        options += [lambda: self.variable(sort)] * 3 * (sort in VARIABLES)
        if sort.is_vector:
            u = self.variable(sort)
            return [
                *options,
                lambda: t(matrix(rows, X)) @ t(vector(X)),
                lambda: t(vector(X)) @ t(matrix(X, rows)),
                lambda: (lam(u, t() - u) ** abs(self._end()))(t()),
            ]
        columns = sort.codomain.domain
        options += [
            lambda: t(matrix(rows, X)) @ t(matrix(X, columns)),
            lambda: linear.TRANSPOSE(t(matrix(columns, rows))),
        ]
        square = [lambda: linear.identity(rows), lambda: t() ** abs(self._end())]
        return options + square * (rows == columns)

    def _relations(self, t):
        sort, index = self.rng.choice((REAL, REAL, INTEGER, vector(X))), self._index()
        return [
            *[lambda: self.rng.choice(ops.RELATIONS)(t(sort), t(sort))] * 4,
            lambda: self.rng.choice((ops.EQ, ops.NE))(t(index), t(index)),
            lambda: self.variable(BOOL),
        ]

    def _connectives(self, t):
        quantifier = self.rng.choice((b.forall, b.exists))
        return [
            *[lambda: self.rng.choice((ops.AND, ops.OR, ops.IMPLIES, ops.IFF))(t(), t())] * 3,
            *[lambda: quantifier(self.variable(self._index()), t())] * 3,
            lambda: ~t(),
        ]
