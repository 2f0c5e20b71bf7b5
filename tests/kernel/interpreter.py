"""What a normal form means, written out without any algebra.

A pair of indices is a tuple, and an array is a Python function.
"""

from fractions import Fraction
from functools import cache, reduce
from itertools import product
from math import floor, prod

from derivations.evidence import Sequence


def leaves(value):
    return [leaf for part in value for leaf in leaves(part)] if type(value) is tuple else [value]


class Interpreter:
    def __init__(self, values, sizes):
        self.values, self.sizes = values, sizes

    def points(self, index):
        if index.parts:
            return list(product(*map(self.points, index.parts)))
        return list(range(self.sizes[index]))

    def loaded(self, plain, sort):
        if sort.is_index:
            return self.points(sort)[plain]
        if isinstance(plain, Sequence):
            return lambda k: plain.cycle[int(k) % len(plain.cycle)]
        if sort.is_function:
            rows = [self.loaded(row, sort.codomain) for row in plain]
            return dict(zip(self.points(sort.domain), rows, strict=True)).__getitem__
        return plain

    def plain(self, value, sort):
        if sort.is_function:
            return [self.plain(value(point), sort.codomain) for point in self.points(sort.domain)]
        return self.points(sort).index(value) if sort.is_index else value

    def __call__(self, form, bound):
        match form.head:
            case "variable":
                return self.loaded(self.values[form.tag.name], form.tag.sort)
            case "bound":
                return bound[form.tag]
            case "binder":
                height, sorts = form.tag
                names = [(sort, height, place) for place, sort in enumerate(sorts)]
                return cache(
                    lambda x: self(form.parts[0], bound | dict(zip(names, leaves(x), strict=True)))
                )
            case "polynomial":
                return sum(c * prod(self(a, bound) ** p for a, p in m) for m, c in form.parts)
            case "whole set":
                return None
        return self._applied(form, *(self(part, bound) for part in form.parts))

    def _range(self, binder):
        return product(*map(self.points, binder.tag[1]))

    def _applied(self, form, *args):
        match form.head, args:
            case "sum", (summand, *counts):
                ranges = [
                    self.points(sort) if count is None else range(int(count))
                    for sort, count in zip(form.parts[0].tag[1], counts, strict=True)
                ]
                return sum(map(summand, product(*ranges)))
            case "greatest", (entry,):
                return max(map(entry, self._range(form.parts[0])))
            case "forall", (holds,):
                return all(map(holds, self._range(form.parts[0])))
            case "supremum", (where, entry):
                return max(entry(x) for x in self._range(form.parts[0]) if where(x))
            case "part", (pair,):
                return pair[form.tag]
            case "matrix_power", (matrix, count):
                points = [p if len(p) > 1 else p[0] for p in self._range(form.parts[0])]
                return _matrix_power(matrix, int(count), points)
        return _PLAIN[form.head](*args)


def _matrix_power(matrix, count, points):
    if not count:
        return lambda i: lambda k: int(i == k)
    rest = _matrix_power(matrix, count - 1, points)
    return lambda i: lambda k: sum(matrix(i)(j) * rest(j)(k) for j in points)


_PLAIN = {
    "apply": lambda f, x: f(x),
    "index": lambda i: i,
    "pair": lambda i, j: (i, j),
    "delta": lambda *indices: int(len(set(indices)) == 1),
    "same": lambda *indices: len(set(indices)) == 1,
    "larger": lambda *numbers: max(numbers),
    "reciprocal": lambda x: 1 / Fraction(x) if x else 0,
    "power": lambda x, k: Fraction(x) ** int(k) if x or k >= 0 else 0,
    "floor": floor,
    "product": lambda factor, count: prod(map(factor, range(int(count)))),
    "iterate": lambda f, count: lambda v: reduce(lambda x, _: f(x), range(int(count)), v),
    "and": lambda *truths: all(truths),
    "not": lambda truth: not truth,
    "zero": lambda *gaps: not any(gaps),
    "nonpositive": lambda x: x <= 0,
}
