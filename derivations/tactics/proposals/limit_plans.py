"""Proposing the limit of a sequence, and the law of limits that gives it."""

from collections.abc import Mapping
from functools import lru_cache
from math import prod
from typing import NamedTuple

import sympy

from ...terms import Term, Var, lam, ops, substitute, unbind
from ...terms.build import smaller, sqrt
from ..views import value_of
from .algebra import ONE, ZERO, Algebra, added, apart, monomials, product, same, tidy
from .antidifference import closed_form
from .envelopes import LOWER, UPPER, Envelope, is_explicit

LATE = 1000  # where a rational function with everyday coefficients has settled down
Given = tuple[Term, ...]


class LimitPlan(NamedTuple):
    kind: str
    limit: Term
    values: Mapping[str, object]  # for the variables of the lemma of this kind


def limit_of(sequence: Term, given: Given) -> Term | None:
    plan = plan_for(sequence, given)
    return plan and plan.limit


@lru_cache(maxsize=512)
def plan_for(sequence: Term, given: Given) -> LimitPlan | None:
    index, body = unbind(sequence, given)
    if index not in body.free:
        return LimitPlan("constant", body, {"c": body})
    for fact in given:
        if fact.op is ops.TENDS and same(fact.args[0], lam(index, body)):
            return LimitPlan("given", fact.args[1], {})
    first, *others = monomials(body, index)
    constant, varying = apart(first, index)
    if others or constant != ONE:
        parts = lam(index, product(varying)), lam(index, added([product(each) for each in others]))
        y, z = (limit_of(part, given) for part in parts)
        if y is not None and z is not None:
            values = {"c": constant, "g": parts[0], "h": parts[1], "y": y, "z": z}
            return LimitPlan("linear", tidy(constant * y + z), values)
    elif plan := _geometric(varying, index) or _product(varying, index, given):
        return plan
    if is_explicit(body, index):
        return _rational(body, index) or _reciprocal(body, index, given) or _by_root(body, index)
    return _summed(body, index, given) or _sandwiched(body, index, given)


def _geometric(parts: list[Term], index: Var) -> LimitPlan | None:
    """A power of the index times terms whose ratio is constant."""
    degree, others = 0, []
    for part in parts:
        count = value_of(part.args[1]) if part.op is ops.POW and part.args[0] == index else None
        if part == index or count in range(LATE):
            degree += 1 if count is None else int(count)
        else:
            others.append(part)
    algebra, rest = Algebra(index), product(others)
    powers = algebra.plain(rest).as_powers_dict()
    if not others or not all(
        base in algebra.ratios or base.free_symbols.isdisjoint(algebra.varying(base))
        for base in powers
    ):
        return None
    ratio = algebra.term(
        sympy.S(prod(algebra.ratios.get(base, 1) ** count for base, count in powers.items()))
    )
    if not -1 < (value_of(ratio) or 0) < 1:
        return None
    if same(rest, ratio**index):
        return LimitPlan("power", ZERO, {"l": degree, "c": ratio})
    return LimitPlan("ratio", ZERO, {"l": degree, "c": ratio, "g": lam(index, rest)})


def _product(parts: list[Term], index: Var, given: Given) -> LimitPlan | None:
    if len(parts) < 2:
        return None
    first, rest = lam(index, parts[0]), lam(index, product(parts[1:]))
    y, z = limit_of(first, given), limit_of(rest, given)
    if y is None or z is None:
        return None
    return LimitPlan("product", tidy(y * z), {"g": first, "h": rest, "y": y, "z": z})


def _rational(body: Term, index: Var) -> LimitPlan | None:
    algebra = Algebra(index)
    expression, t = algebra.plain(body), algebra.index
    if algebra.varying(expression) != [t]:
        return None
    above, below = (sympy.Poly(part, t) for part in sympy.fraction(sympy.cancel(expression)))
    value, remainder = above.to_field().div(below.to_field())
    if value.degree() > 0:
        return None
    if below.degree() == 1:
        offset = algebra.term(below.monic().TC())
        if same(body, ONE / (index + offset)):
            return LimitPlan("harmonic", ZERO, {"c": offset})
    scale = 2 * abs(algebra.term(sympy.factor(remainder.LC() / below.LC())))
    values = {"g": lam(index, scale / index), "m": LATE}
    return LimitPlan("squeeze", algebra.term(sympy.factor(value.as_expr())), values)


def _reciprocal(body: Term, index: Var, given: Given) -> LimitPlan | None:
    if body.op is not ops.DIV or body.args[0] != ONE:
        return None
    divisor = body.args[1]
    value = limit_of(lam(index, divisor), given)
    if value is None or value_of(value) == 0:
        return None
    gap = lam(index, tidy(Envelope(index, given).size(tidy(divisor - value))))
    least = smaller(value, substitute(divisor, {index: ONE}))
    values = {"h": lam(index, divisor), "g": gap, "y": value, "b": least, "m": 1}
    return LimitPlan("reciprocal", tidy(1 / value), values)


def _by_root(body: Term, index: Var) -> LimitPlan | None:
    """What has a root or a logarithm of the index in a quotient mostly falls like 1/√n."""
    if same(body, ONE / sqrt(index)):
        return LimitPlan("root", ZERO, {})
    inside = [part for part in body.subterms() if index in part.free]
    slow = any(part.op in (ops.SQRT, ops.LOG) for part in inside)
    if not slow or not any(p.op is ops.DIV and index in p.args[1].free for p in inside):
        return None
    scale = 2 + abs(substitute(body, {index: ONE}))
    return LimitPlan("squeeze", ZERO, {"g": lam(index, scale / sqrt(index)), "m": 1})


def _summed(body: Term, index: Var, given: Given) -> LimitPlan | None:
    """With its sums in closed form."""

    def closed(term: Term) -> Term:
        if term.op is ops.SUM_RANGE and term.sort.is_scalar:
            return closed_form(term.args[2], *term.args[:2]) or term
        return term.with_args(tuple(map(closed, term.args))) if term.sort.is_scalar else term

    plain = lam(index, tidy(closed(body)))
    if closed(body) == body or (value := limit_of(plain, given)) is None:
        return None
    return LimitPlan("same", value, {"g": plain, "m": 1})


def _sandwiched(body: Term, index: Var, given: Given) -> LimitPlan | None:
    envelope = Envelope(index, given)
    below, above = (tidy(envelope.bound(body, side)) for side in (LOWER, UPPER))
    if not (is_explicit(below, index) and is_explicit(above, index)):
        return None
    low, high = lam(index, below), lam(index, above)
    y, z = limit_of(low, given), limit_of(high, given)
    if y is None or z is None or not same(y, z):
        return None
    return LimitPlan("sandwich", y, {"g": low, "h": high, "m": 1})
