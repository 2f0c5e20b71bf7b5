"""From the rules for one variable to a term for it."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from numeric_check import Kind

from ...terms import (
    BOOL,
    INTEGER,
    REAL,
    Num,
    Sort,
    Term,
    Var,
    fresh,
    lam,
    linear,
    mdp,
    ops,
    substitute,
)
from ...terms.build import ceil, fill, floor, larger, size, smaller, sum_over
from ...terms.sorts import matrix, vector
from ..floats import Unsupported
from .requirements import POSITION, Requirement, Way

Gene = Callable[[Kind, Sort], Term]  # a fresh input of this kind and sort
_TIED = Num(Fraction(1, 10**11))


@dataclass(frozen=True)
class Recipe:
    """An irrational value is rounded towards `inward`; without one, it stays a term."""

    term: Term
    inward: Term | None = None


def recipe(sort: Sort, rules: list[Requirement], gene: Gene) -> Recipe:
    by_way = {way: [rule for rule in rules if rule.way is way] for way in Way}
    if by_way[Way.EQUAL]:
        (value,) = by_way[Way.EQUAL][0].terms
        return Recipe(value if sort.accepts(value.sort) else floor(value))
    if sort.shape is None:
        return Recipe(_function(sort, gene))
    if by_way[Way.SOLVED]:
        rule = by_way[Way.SOLVED][0]
        slack = gene(Kind.POSITIVE if rule.strict else Kind.SLACK, sort)
        value = substitute(rule.terms[0], {Var("(gap)", sort): slack})
        return Recipe(value, value)
    if by_way[Way.GRAM]:
        rule, factor = by_way[Way.GRAM][0], gene(Kind.REAL, sort)
        gram = factor @ linear.TRANSPOSE(factor)
        if rule.strict:
            gram += gene(Kind.POSITIVE, REAL) * linear.identity(sort.domain)
        return Recipe(substitute(rule.terms[0], {Var("(gap)", sort): gram}))
    if by_way[Way.CENTRED]:
        return Recipe(_centred(gene(Kind.REAL, sort), by_way[Way.CENTRED][0].terms[0]))
    if by_way[Way.GREEDY]:
        return Recipe(greedy_among(by_way[Way.GREEDY][0].terms[0], _rows(sort, gene)))
    lower, upper, balls = by_way[Way.LOWER], by_way[Way.UPPER], by_way[Way.BALL]
    if by_way[Way.ROWS]:
        value = _rows(sort, gene)
        for least in [r.terms[0].args[0] for r in lower if r.terms[0].op is ops.FILL][:1]:
            value = fill(least, sort) + (1 - least * size(sort.shape[-1])) * value
        return Recipe(reduce(_into_ball, balls, value))
    for ball in [b for b in balls if b.terms[2].op in (ops.ABS, linear.NORM_INF)]:
        centre, radius, _ = ball.terms
        radius = fill(radius, sort) if radius.sort.is_scalar else radius
        lower = [*lower, Requirement(ball.variable, Way.LOWER, (centre - radius,), ball.strict)]
        upper = [*upper, Requirement(ball.variable, Way.UPPER, (centre + radius,), ball.strict)]
        balls = [other for other in balls if other is not ball]
    if sort == INTEGER:
        return Recipe(_whole(lower, upper, gene))
    if lower or upper:
        found = _bounded(sort, lower, upper, gene)
    else:
        anchors = [rule.terms[0] for rule in by_way[Way.NEAR] + balls]
        free = anchors[0] + gene(Kind.REAL, sort) if anchors else gene(Kind.REAL, sort)
        found = Recipe(free, anchors[0] if anchors else free)
    return Recipe(reduce(_into_ball, balls, found.term), found.inward)


def entry_recipe(sort: Sort, rules: list[Requirement], gene: Gene) -> Recipe:
    """For an entry of a sequence, where some rules hold at one variable position only."""
    general = [rule for rule in rules if rule.only_at is None]
    found = recipe(sort, general, gene)
    for place in dict.fromkeys(rule.only_at for rule in rules if rule.only_at is not None):
        special = recipe(sort, general + [rule for rule in rules if rule.only_at == place], gene)
        here = larger(0, 1 - abs(POSITION - place))
        term = here * special.term + (1 - here) * found.term
        inward = here * (special.inward or special.term) + (1 - here) * (found.inward or found.term)
        found = Recipe(term, inward)
    return found


def _tightest(rules: list[Requirement], combine: Callable[[Term, Term], Term]) -> Term:
    return reduce(combine, dict.fromkeys(rule.terms[0] for rule in rules))


def _whole(lower: list[Requirement], upper: list[Requirement], gene: Gene) -> Term:
    lows = [floor(r.terms[0]) + 1 if r.strict else ceil(r.terms[0]) for r in lower]
    highs = [ceil(r.terms[0]) - 1 if r.strict else floor(r.terms[0]) for r in upper]
    if not lows and not highs:
        return gene(Kind.INTEGER, INTEGER)
    if not highs:
        return reduce(larger, lows) + gene(Kind.COUNT, INTEGER)
    value = reduce(smaller, highs) - gene(Kind.COUNT, INTEGER)
    return reduce(larger, lows, value)


def _bounded(sort: Sort, lower: list[Requirement], upper: list[Requirement], gene: Gene) -> Recipe:
    strict = all(rule.strict for rule in lower + upper)
    if not lower or not upper:
        slack, one = gene(Kind.POSITIVE if strict else Kind.SLACK, sort), fill(1, sort)
        if lower:
            low = _tightest(lower, larger)
            value = slack if low == fill(0, sort) else low + slack
            return Recipe(value, value + one)
        value = _tightest(upper, smaller) - slack
        return Recipe(value, value - one)
    low, high = _tightest(lower, larger), _tightest(upper, smaller)
    share = gene(Kind.INTERIOR if strict else Kind.FRACTION, sort)
    if low == fill(0, sort):
        return Recipe(share if high == fill(1, sort) else _times(high, share), high / 2)
    return Recipe(low + _times(high - low, share), (low + high) / 2)


def _times(left: Term, right: Term) -> Term:
    """Entry by entry."""
    if left.sort.is_scalar or left.op is ops.FILL:
        return (left.args[0] if left.op is ops.FILL else left) * right
    index = fresh("x", left.sort.domain, [left, right])
    return lam(index, _times(left(index), right(index)))


def _into_ball(value: Term, ball: Requirement) -> Term:
    centre, radius, norm = ball.terms
    distance = substitute(norm, {Var("(gap)", value.sort): value - centre})
    if distance.op is linear.NORM_2:  # a rational bound on it
        distance = ceil(1000 * distance) / 1000
    if not distance.sort.is_scalar:
        return value
    return centre + radius / larger(larger(radius, distance), _TIED) * (value - centre)


def _rows(sort: Sort, gene: Gene) -> Term:
    if not (sort.shape or ())[-1].parts:
        return gene(Kind.ROWS, sort)
    return _normalised(gene(Kind.FRACTION, sort))


def _normalised(weights: Term) -> Term:
    index = fresh("x", weights.sort.domain, [weights])
    if weights.sort.is_matrix:
        return lam(index, _normalised(weights(index)))
    return weights / sum_over(index, weights(index))


def _centred(values: Term, weights: Term) -> Term:
    index = fresh("x", values.sort.domain, [values, weights])
    if values.sort.is_matrix:
        return lam(index, _centred(values(index), weights(index)))
    return values - weights @ values


def greedy_among(Q: Term, weights: Term) -> Term:
    """The weights, kept on the best actions; these share equally where none has any weight."""
    s, a = fresh("s", weights.sort.domain, [Q]), fresh("a", weights.sort.codomain.domain, [Q])
    best = lam(s, lam(a, larger(0, ceil(_TIED + Q(s, a) - mdp.STATE_MAX(Q)(s)))))
    unweighted = 1 - ceil(best(s) @ weights(s) / 2)
    return _normalised(lam(s, _times(best(s), weights(s) + unweighted)))


def _function(sort: Sort, gene: Gene) -> Term:
    """A statement, a predicate or an affine map."""
    if sort == BOOL:
        return gene(Kind.FRACTION, REAL) > 0.4
    if sort.is_index:
        return gene(Kind.FRACTION if sort.parts else Kind.ROWS, sort)
    x = Var("x", sort.domain) if sort.is_function else None
    if x is not None and sort.codomain == BOOL:
        if sort.domain.is_index:
            return lam(x, gene(Kind.FRACTION, vector(sort.domain))(x) > 0.4)
        return lam(x, _function_value(x, REAL, gene) >= 0)
    if x is not None and sort.codomain.shape is not None:
        return lam(x, _function_value(x, sort.codomain, gene))
    raise Unsupported(f"a {sort} cannot be sampled")


def _function_value(x: Var, sort: Sort, gene: Gene) -> Term:
    constant = gene(Kind.REAL, sort)
    if x.sort.is_scalar:
        return constant + x * gene(Kind.REAL, sort)
    if x.sort.is_vector and sort.is_vector:
        mixing = _rows(matrix(sort.domain, x.sort.domain), gene)
        return constant + gene(Kind.INTERIOR, REAL) * (mixing @ x)
    if x.sort.is_array and sort.is_scalar:
        row = fresh("y", x.sort.domain, [x])
        weights = gene(Kind.REAL, x.sort)
        return constant + (
            weights @ x if x.sort.is_vector else sum_over(row, weights(row) @ x(row))
        )
    raise Unsupported(f"a function of a {x.sort} cannot be sampled")
