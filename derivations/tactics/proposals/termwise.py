"""Proposing how an inequality between sums over one index set might hold term by term."""

from collections.abc import Iterator
from functools import reduce
from operator import add

from ...terms import (
    Num,
    Term,
    Var,
    as_term,
    fresh,
    lam,
    linear,
    mdp,
    open_with,
    ops,
    substitute,
    unbind,
    unfold,
)
from ...terms.build import size, sum_over
from ...terms.sorts import product
from ..views import unfolded_application, value_of
from ..words import split_first

_LINEAR = (ops.ADD, ops.SUB, ops.NEG, ops.MUL, ops.DIV, ops.ABS)
Scaled = list[tuple[Term, Term]]  # coefficients, each with the function that is summed


def summand(term: Term) -> tuple[Term, Term | None] | None:
    """The function of which the term is the sum, and its weights if it is an average."""
    match term.op, term.args:
        case ops.SUM_OVER, (function,):
            return function, None
        case linear.DOT, (weights, _):
            return unfold(term).args[0], None if weights.op is ops.FILL else weights
        case linear.NORM_1, _:
            return unfold(term).args[0], None
        case ops.POW, (base, Num(value=2)) if base.op is linear.NORM_2:
            return unfold(base).args[0].args[0], None
        case ops.APPLY, (vector, index) if vector.sort.is_vector and (parts := split_first(vector)):
            rows, values = parts
            if rows.op is mdp.POLICY_MATRIX:
                action = fresh("a", rows.args[0].sort.codomain.domain, [term])
                rows, values = rows.args[0], lam(action, values(index, action))
            return unfold(linear.DOT(rows(index), values)).args[0], rows(index)
    return None


def _collect(term: Term, scale: Term, sums: Scaled, weights: list[Term]) -> bool:
    """Add the sums in which the term is linear to `sums`, and say whether there were any."""
    if (found := summand(term)) is not None:
        sums.append((scale, found[0]))
        weights += filter(None, [found[1]])
        return True
    match term.op, term.args:
        case ((ops.ADD | ops.SUB), (x, y)):
            other = scale if term.op is ops.ADD else -scale
            return _collect(x, scale, sums, weights) | _collect(y, other, sums, weights)
        case ops.NEG, (x,):
            return _collect(x, -scale, sums, weights)
        case ops.MUL, (x, y):
            return _collect(y, scale * x, sums, weights) or _collect(x, scale * y, sums, weights)
        case ops.DIV, (x, y):
            return _collect(x, scale / y, sums, weights)
    return False


def through_operators(term: Term) -> Term:
    """The same number, with entries such as (TQ)(s,a) written out down to their averages."""
    if term.op in _LINEAR:
        return term.func(*map(through_operators, term.args))
    if term.op is not ops.APPLY or not term.sort.is_scalar:
        return term
    vector, index = term.args
    if vector.op in _LINEAR:
        entries = (arg(index) if arg.sort.is_array else arg for arg in vector.args)
        return through_operators(vector.func(*entries))
    body = (
        unfolded_application(vector)
        if vector.op is ops.APPLY and vector.args[1].sort.is_vector
        else None
    )
    return term if body is None else through_operators(body(index))


def differences(smaller: Term, larger: Term) -> Iterator[dict[str, Term]]:
    """Vectors u such that "the sum of u is not negative" may be the inequality itself."""
    if smaller.op is ops.ABS:
        yield from differences(smaller.args[0], larger)
        yield from differences(-smaller.args[0], larger)
        return
    sums: Scaled = []
    weights: list[Term] = []
    _collect(larger - smaller, as_term(1), sums, weights)
    for index_set in dict.fromkeys(function.sort.domain for _, function in sums):
        index = fresh("x", index_set, [smaller, larger])
        parts = [c * open_with(f, index) for c, f in sums if f.sort.domain == index_set]
        gap = reduce(add, parts)
        rest = larger - smaller - sum_over(index, gap)
        if value_of(rest) == 0:
            yield {"u": lam(index, gap)}
            continue
        # What is outside the sums goes in through weights that add up to 1.
        spread = [w(index) for w in dict.fromkeys(weights) if w.sort.domain == index_set][:2]
        for share in (as_term(0), *spread, as_term(1) / size(index_set)):
            yield {"u": lam(index, gap + rest * share)}


def over_pairs(first: Var, inner: Term) -> tuple[Var, Term]:
    """A function of a second index, within a binder of the first, as a term in one pair."""
    second, body = unbind(inner, [first])
    pair = fresh("x", product(first.sort, second.sort), [inner])
    return pair, substitute(body, {first: ops.FIRST(pair), second: ops.SECOND(pair)})
