"""Values of an unknown that may be enough for a bound with no closed form. The kernel decides."""

from collections.abc import Iterator
from functools import reduce

import sympy

from ..terms import Term, Var, as_term, ops
from ..terms.build import larger, log, sides_in_order
from .roots import Abbreviations, roots


def _summands(term: Term) -> list[Term]:
    return [x for part in term.args for x in _summands(part)] if term.op is ops.ADD else [term]


def _past_its_logarithm(left: Term, right: Term, unknown: Var) -> Iterator[Term]:
    """n ≥ c log(κn) + b holds from 2c log(κc) + 2b on, as c log(n/c) ≤ n/2."""
    logs = {x for x in (left - right).subterms() if x.op is ops.LOG and unknown in x.free}
    if len(logs) != 1:
        return
    (logarithm,), name = logs, Var("(logarithm)")
    left, right = (side.xreplace({logarithm: name}) for side in (left, right))
    for root in roots(left, right, unknown)[:1]:
        names = Abbreviations(name)
        line = sympy.expand(names.plain(root))
        offset, slope = line.as_independent(names.plain(name), as_Add=True)
        slope = sympy.factor(slope / names.plain(name))
        if slope != 0 and not slope.has(names.plain(name)):
            scale = names.term(slope)
            enough = names.term(2 * slope) * log(logarithm.args[0].subs(unknown, scale))
            enough = enough + names.term(sympy.factor(2 * offset)) if offset != 0 else enough
            yield from (enough, larger(enough, as_term(2)))


def _term_by_term(small: Term, large: Term, unknown: Var) -> Iterator[Term]:
    """Each of k terms is at most a k-th of the bound."""
    terms = _summands(small)
    if len(terms) > 1 and unknown not in large.free and all(unknown in x.free for x in terms):
        each = [roots(term, large / len(terms), unknown) for term in terms]
        if all(each):
            yield reduce(larger, (found[0] for found in each))


def sufficient(claim: Term, unknown: Var) -> list[Term]:
    """Lower bounds on the unknown, each of which may give the inequality."""
    if claim.op not in ops.ORDERS:
        return []
    sides = sides_in_order(claim)
    found = [*_past_its_logarithm(*sides, unknown), *_term_by_term(*sides, unknown)]
    return [unknown > x if claim.op in (ops.LT, ops.GT) else unknown >= x for x in found]
