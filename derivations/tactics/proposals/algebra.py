"""Scalar terms as plain SymPy and back, so that SymPy's algebra can propose a term."""

from functools import lru_cache, reduce
from operator import add, mul
from typing import Any

import sympy

from ...kernel import normal_form
from ...terms import INTEGER, Lam, Term, Var, as_term, lam, open_with, ops, unbind
from ...terms.plain import ARITHMETIC
from ..bridge import Bridge
from ..views import value_of

HIGHEST_DEGREE = 6
ZERO, ONE = as_term(0), as_term(1)


class Algebra(Bridge):
    """Whatever is not arithmetic becomes a symbol.

    A power such as γ^{2t+1}, in the chosen index t, is γ times a symbol whose ratio is γ².
    """

    def __init__(self, index: Var | None = None) -> None:
        super().__init__()
        self._variable = index
        self.ratios: dict[Any, Any] = {}
        self.index = None if index is None else self.symbol(index)

    def varying(self, expression: Any) -> list[Any]:
        """The symbols in it that depend on the index."""
        found = (s for s in expression.free_symbols if self._variable in self.terms[s].free)
        return sorted(found, key=str)

    def plain(self, term: Term) -> Any:
        if not term.free and (number := value_of(term)) is not None:
            return sympy.Rational(number.numerator, number.denominator)
        if self.opens(term):
            args = [*map(self.plain, term.args)]
            by_zero = term.op is ops.DIV and args[1] == 0
            return sympy.S.Zero if by_zero else ARITHMETIC[term.op](*args)
        if term.op is ops.POW:
            base, count = self.plain(term.args[0]), value_of(term.args[1])
            if count in range(-HIGHEST_DEGREE if base != 0 else 0, HIGHEST_DEGREE + 1):
                return base ** int(count or 0)
            if base == 1:
                return base
        grows = term.op in (ops.POW, ops.EXP) and self._variable in term.args[-1].free
        if grows and (geometric := self._geometric(term)) is not None:
            return geometric
        return self.symbol(_tidy_inside(term))

    def _geometric(self, power: Term) -> Any:
        *base, exponent = power.args
        expanded = sympy.expand(self.plain(exponent))
        slope = sympy.diff(expanded, self.index)
        if self.varying(slope) or self.varying(expanded) != [self.index]:
            return None
        if any(self._variable in each.free for each in base):
            return None

        def raised(count: Any) -> Term:
            return power.with_args((*base, self.term(count)))

        whole = expanded.as_coeff_Add()[0]
        whole = whole if base and whole.is_Integer and abs(whole) <= HIGHEST_DEGREE else 0
        symbol = self.symbol(raised(expanded - whole))
        self.ratios[symbol] = self.plain(raised(slope))
        return symbol * self.plain(raised(sympy.Integer(whole))) if whole else symbol

    def term(self, expression: Any) -> Term:
        """Written as a person would: 1/(1 - γ), and not -(γ - 1)^-1."""
        if expression.is_Symbol:
            return self.terms[expression]
        if expression.is_Add:
            parts = sorted(
                expression.as_ordered_terms(),
                key=lambda p: (
                    p.could_extract_minus_sign(),
                    p.is_number == self._counts(expression),
                ),
            )
            total = self.term(parts[0])
            for part in parts[1:]:
                negative = part.could_extract_minus_sign()
                total = total - self.term(-part) if negative else total + self.term(part)
            return total
        number, factors = expression.as_coeff_mul()
        above: list[Term] = []
        below: list[Term] = []
        for factor in factors:
            base, count = factor.as_base_exp()
            if base.is_Add and base.as_coeff_Add()[0] < 0 and not self._counts(base):
                base, number = -base, number * (-1) ** count
            written = self.term(base) if abs(count) == 1 else self.term(base) ** int(abs(count))
            (above if count > 0 else below).append(written)
        top = product([as_term(abs(number.p)), *above])
        bottom = product([as_term(number.q), *below])
        quotient = top if bottom == ONE else top / bottom
        return -quotient if number < 0 else quotient

    def _counts(self, expression: Any) -> bool:
        return any(self.terms[symbol].sort == INTEGER for symbol in expression.free_symbols)


def product(factors: list[Term]) -> Term:
    return reduce(mul, [factor for factor in factors if factor != ONE] or [ONE])


def added(parts: list[Term]) -> Term:
    return reduce(add, parts or [ZERO])


def same(left: Term, right: Term) -> bool:
    return normal_form(left) is normal_form(right)


def occurs(term: Term, within: Term) -> bool:
    alike = (part for part in within.subterms() if (part.op, part.sort) == (term.op, term.sort))
    return any(not part.loose and same(part, term) for part in alike)


@lru_cache(maxsize=4096)
def tidy(term: Term) -> Term:
    """With n - 1 + 1 as n, γ^0 as 1, and so on."""
    if term.sort.is_scalar and term.args:
        algebra = Algebra()
        return algebra.term(algebra.plain(term))
    return _tidy_inside(term)


def _tidy_inside(term: Term) -> Term:
    if isinstance(term, Lam):
        variable, body = unbind(term)
        return lam(variable, tidy(body))
    if term.op is ops.CHOOSE or not term.args:
        return term
    return term.with_args(tuple(map(tidy, term.args)))


def at(sequence: Term, index: Term) -> Term:
    return tidy(open_with(sequence, index))


def factors(term: Term) -> list[Term]:
    """Terms whose product has the normal form of this one."""
    if term.op is ops.MUL:
        return [factor for arg in term.args for factor in factors(arg)]
    if term.op is ops.NEG:
        return [-ONE, *factors(term.args[0])]
    if term.op is ops.DIV:
        return [*factors(term.args[0]), *(ONE / factor for factor in factors(term.args[1]))]
    return [] if term == ONE else [term]


def monomials(term: Term, index: Var) -> list[list[Term]]:
    """The factors of each product that multiplying out gives, where the index has a part in it."""
    if index not in term.free:
        return [factors(term)]
    if term.op is ops.ADD:
        return [each for arg in term.args for each in monomials(arg, index)]
    if term.op is ops.SUB:
        return monomials(term.args[0] + -term.args[1], index)
    parts = factors(term)
    if term.op is ops.POW and term.args[0].op is not None:
        count = value_of(term.args[1])
        parts = [term.args[0]] * int(count or 0) if count in (2, 3) else parts
    if (term.op is ops.DIV and term.args[0] == ONE) or parts == [term]:
        return [parts]
    found: list[list[Term]] = [[]]
    for part in parts:
        found = [first + rest for first in found for rest in monomials(part, index)]
    return found


def apart(parts: list[Term], index: Var) -> tuple[Term, list[Term]]:
    """The product of the factors that are constant, and the others."""
    constant = product([part for part in parts if index not in part.free])
    return constant, [part for part in parts if index in part.free]
