"""Reading a summand as (yt + z) c^{t+l} · L B^{t+l} R: t + l discounted steps of a chain B."""

from functools import lru_cache, reduce
from math import prod
from operator import matmul
from typing import NamedTuple

import sympy

from ...terms import Term, Var, lam, linear, ops, substitute, unbind
from .algebra import ONE, ZERO, Algebra, at, product, tidy
from .envelopes import is_explicit

_PRODUCTS = (linear.MAT_VEC, linear.MAT_MAT, linear.VEC_MAT, linear.DOT)
Scaled = tuple[list[Term], list[Term]]  # scalar factors, and a word of arrays


class DiscountedChain(NamedTuple):
    slope: Term
    level: Term
    discount: Term
    lead: Term
    left: list[Term]
    matrix: Term
    right: list[Term]

    def applied(self, middle: list[Term]) -> Term:
        return reduce(matmul, [*self.left, *middle, *self.right])

    def remainder(self, start: Term) -> Term:
        """The sum of the terms from `start` on."""
        count, matrix = tidy(start + self.lead), self.matrix
        inverse = (linear.identity(matrix.sort.domain) - self.discount * matrix) ** -1
        moved = [] if count == ZERO else [matrix if count == ONE else matrix**count]
        parts = []
        for weight, middle in (
            (self.slope * (start - 1) + self.level, [inverse]),
            (self.slope, [inverse] * 2),
        ):
            scale, word = tidy(weight * self.discount**count), self.applied(moved + middle)
            if scale != ZERO:
                parts.append(word if scale == ONE else scale * word)
        return parts[0] if len(parts) == 1 else parts[0] + parts[1]


def _expanded(term: Term, index: Var) -> list[Scaled]:
    """Multiplied out, as far as the index has a part in it."""
    if term.sort.is_scalar and is_explicit(term, index):
        return [([term], [])]
    if index in term.free:
        first, last = term.args[0], term.args[-1]
        if term.op in (ops.ADD, ops.SUB):
            return _expanded(first, index) + _expanded(last if term.op is ops.ADD else -last, index)
        if term.op is ops.NEG:
            return [([-ONE, *scale], word) for scale, word in _expanded(first, index)]
        if term.op is ops.DIV:
            return [([*scale, ONE / last], word) for scale, word in _expanded(first, index)]
        if (
            term.op is ops.MUL
            and term.sort.is_scalar
            and not any(is_explicit(arg, index) for arg in term.args)
        ):
            return [([term], [])]
        if term.op is ops.MUL and not first.sort.is_scalar:
            first, last = last, first
        if term.op is ops.MUL and term.sort.is_array:
            return [([first, *scale], word) for scale, word in _expanded(last, index)]
        if term.op is ops.MUL or term.op in _PRODUCTS:
            pairs = ((x, y) for x in _expanded(first, index) for y in _expanded(last, index))
            return [(x[0] + y[0], x[1] + y[1]) for x, y in pairs]
        if term.op is ops.APPLY and first.sort.is_vector and index not in last.free:
            row = linear.identity(last.sort)(last)
            return [
                (scale, [*word, row] if word[0].sort.is_vector and word[1:] else [row, *word])
                for scale, word in _expanded(first, index)
            ]
    return [([term], [])] if term.sort.is_scalar else [([], [term])]


def array_monomials(term: Term, index: Var) -> list[Term]:
    parts = _expanded(term, index)
    return [product([*scale, reduce(matmul, word)]) for scale, word in parts]


@lru_cache(maxsize=256)
def chain_of(summand: Term) -> DiscountedChain | None:
    index, body = unbind(summand)
    if not any(part.op is ops.MATRIX_POWER for part in body.subterms()):
        return None
    (scale, word), *others = _expanded(body, index)
    places = [place for place, letter in enumerate(word) if index in letter.free]
    if others or len(places) != 1 or word[places[0]].op is not ops.MATRIX_POWER:
        return None
    (place,) = places
    matrix, count = word[place].args
    if matrix.op is ops.MUL and matrix.args[0].sort.is_scalar:
        scale, matrix = [*scale, matrix.args[0] ** count], matrix.args[1]
    lead = tidy(count - index)
    if index in lead.free or index in matrix.free:
        return None
    algebra = Algebra(index)
    weight = algebra.plain(product(scale))
    powers = [symbol for symbol in algebra.varying(weight) if symbol != algebra.index]
    polynomial, geometric = weight.as_independent(*powers, as_Add=False) if powers else (weight, 1)
    counts = sympy.S(geometric).as_powers_dict()
    if not powers or not all(base in algebra.ratios for base in counts):
        return None
    if (
        not polynomial.is_polynomial(algebra.index)
        or not 0 <= sympy.degree(polynomial, algebra.index) <= 1
    ):
        return None
    discount = algebra.term(prod(algebra.ratios[base] ** times for base, times in counts.items()))
    start = algebra.plain(substitute(algebra.term(geometric), {index: -lead}))
    slope, level = (
        algebra.term(start * part)
        for part in (polynomial.diff(algebra.index), polynomial.subs(algebra.index, 0))
    )
    return DiscountedChain(slope, level, discount, lead, word[:place], matrix, word[place + 1 :])


def forwards(summand: Term) -> tuple[Term, Term] | None:
    """Where the powers of a matrix fall as the index rises: l, and the summand at l - t."""
    index, body = unbind(summand)
    for part in body.subterms():
        falls = part.op is ops.MATRIX_POWER and index in part.args[1].free and not part.loose
        if falls and index not in (top := tidy(part.args[1] + index)).free:
            return top, lam(index, at(summand, top - index))
    return None


@lru_cache(maxsize=256)
def is_discounted(summand: Term) -> bool:
    """Whether it is made of chains, read in either direction, and so has a closed form."""
    if turned := forwards(summand):
        return chain_of(turned[1]) is not None
    index, body = unbind(summand)
    if body.sort.is_scalar:
        return chain_of(summand) is not None
    return all(chain_of(lam(index, part)) for part in array_monomials(body, index))
