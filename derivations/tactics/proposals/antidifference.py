"""Proposing a G such that f_t = G_t - G_{t+1}, which makes the sum of f telescope."""

from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

import sympy

from ...terms import Term, Var, lam, open_with, substitute, unbind
from .algebra import HIGHEST_DEGREE, ZERO, Algebra

FARTHEST_PARTNER = 3


class Antidifference(NamedTuple):
    sequence: Term
    kind: str  # "geometric", "polynomial" or "telescoping": how a reader would name the sum


@lru_cache(maxsize=512)
def antidifference(summand: Term) -> Antidifference | None:
    index, body = unbind(summand)
    algebra = Algebra(index)
    t, total, unpaired, kinds = algebra.index, sympy.S.Zero, [], set()
    for shape, coefficient in _by_shape(algebra, algebra.plain(body)).items():
        powers = shape.as_powers_dict() if shape != 1 else {}
        known = all(symbol in algebra.ratios for symbol in powers)
        if not (known and coefficient.is_polynomial(t)):
            unpaired.append(shape * coefficient)
            continue
        if sympy.degree(coefficient, t) > HIGHEST_DEGREE:
            return None
        ratio = sympy.S(prod(algebra.ratios[symbol] ** count for symbol, count in powers.items()))
        if ratio == 1:  # the powers cancel, so their product is what it is at 0
            shape = algebra.plain(substitute(algebra.term(shape), {index: ZERO}))
        total += shape * sympy.factor(_for_polynomial(coefficient, ratio, t))
        kinds.add("polynomial" if ratio == 1 else "geometric")
    if unpaired:
        paired = _by_pairing(algebra, index, sympy.Add(*unpaired))
        if paired is None:
            return None
        total += paired
    kind = "telescoping" if unpaired else min(kinds, default="polynomial")
    return Antidifference(lam(index, algebra.term(total)), kind)


def _by_shape(algebra: Algebra, expression: Any) -> dict[Any, Any]:
    """The coefficient, a rational function of the index, of each product of other sequences."""
    sequences = [symbol for symbol in algebra.varying(expression) if symbol != algebra.index]
    found: dict[Any, Any] = {}
    for part in sympy.Add.make_args(_multiplied_out(expression, sequences)):
        coefficient, shape = (
            part.as_independent(*sequences, as_Add=False) if sequences else (part, 1)
        )
        found[sympy.S(shape)] = found.get(sympy.S(shape), 0) + coefficient
    return {shape: coefficient for shape, coefficient in found.items() if coefficient != 0}


def _multiplied_out(expression: Any, symbols: list[Any]) -> Any:
    """Unlike `expand`, this leaves denominators and coefficients as they are."""
    if expression.free_symbols.isdisjoint(symbols):
        return expression
    if expression.is_Add:
        return sympy.Add(*(_multiplied_out(arg, symbols) for arg in expression.args))
    if expression.is_Mul:
        parts = expression.args
    elif expression.is_Pow and expression.exp > 0:
        parts = [expression.base] * int(expression.exp)
    else:
        return expression
    found = [sympy.S.One]
    for part in parts:
        out = _multiplied_out(part, symbols)
        terms = (out,) if out.free_symbols.isdisjoint(symbols) else sympy.Add.make_args(out)
        found = [first * second for first in found for second in terms]
    return sympy.Add(*found)


def _for_polynomial(polynomial: Any, ratio: Any, t: Any) -> Any:
    """The q with q(t) - ratio·q(t + 1) = polynomial(t), from its repeated differences."""
    total, order, falling = sympy.S.Zero, 0, t
    difference = sympy.Poly(polynomial, t)
    while not difference.is_zero:
        if ratio == 1:
            total -= difference.eval(0) * falling
            falling *= (t - order - 1) / (order + 2)
        else:
            total += ratio**order * difference.as_expr() / (1 - ratio) ** (order + 1)
        difference, order = difference.shift(1) - difference, order + 1
    return total


def _by_pairing(algebra: Algebra, index: Var, expression: Any) -> Any:
    """Move each term back until it meets one that it cancels."""
    t = algebra.index
    if algebra.varying(expression) == [t]:
        constant, fraction = sympy.factor(expression).as_independent(t, as_Add=False)
        if sympy.degree(sympy.denom(fraction), t) > HIGHEST_DEGREE:
            return None
        parts = [constant * part for part in sympy.Add.make_args(sympy.apart(fraction, t))]
    else:
        parts = list(sympy.Add.make_args(_multiplied_out(expression, algebra.varying(expression))))
    if len(parts) < 2:
        return None

    def moved(part: Any, by: int) -> Any:
        return algebra.plain(substitute(algebra.term(part), {index: index + by})) if by else part

    total = sympy.S.Zero
    left: dict[Any, Any] = {}  # of each family of shifted terms: one member, and what remains of it
    for part in parts:
        for member, by in ((m, by) for m in left for by in _SHIFTS):
            multiple = part / moved(member, by)
            if set(algebra.varying(multiple)) - {t}:
                continue
            if not algebra.varying(multiple := sympy.cancel(multiple)):
                left[member] += multiple
                between = sum(moved(member, step) for step in range(min(by, 0), max(by, 0)))
                total += multiple * between * (1 if by < 0 else -1)
                break
        else:
            left[part] = sympy.S.One
    return total if all(sympy.cancel(rest) == 0 for rest in left.values()) else None


_SHIFTS = sorted(range(-FARTHEST_PARTNER, FARTHEST_PARTNER + 1), key=abs)


def closed_form(summand: Term, first: Term, last: Term) -> Term | None:
    found = antidifference(summand)
    if found is None:
        return None
    algebra = Algebra()
    value = algebra.plain(open_with(found.sequence, first) - open_with(found.sequence, last + 1))
    return algebra.term(sympy.factor(value) if found.kind == "polynomial" else value)
