"""Sums and maxima over entries, restated with matrices and norms, which the lemmas speak of.

Σ_{s'} P(s'|s,a) V(s') becomes (PV)(s,a). A restatement is kept only if the normal form agrees.
"""

from functools import lru_cache, reduce
from operator import mul

from ..kernel import normal_form
from ..terms import Lam, Term, Var, fresh, lam, linear, mdp, open_with, ops, unbind, unfold
from ..terms.build import fill, max_over, ones, sum_over
from ..terms.declaration import Trait, has
from ..terms.sorts import product, vector
from .path_form import without_paths
from .views import contracted, is_scalar_relation

_PRODUCTS = (linear.MAT_VEC, linear.MAT_MAT, linear.VEC_MAT)
_BINDERS = (ops.SUM_OVER, ops.MAX_OVER, ops.FORALL)


@lru_cache(maxsize=4096)
def in_matrix_form(term: Term) -> Term:
    if term.op is ops.CHOOSE or not term.args:
        return term
    if has(term, Trait.SHORTHAND):
        return in_matrix_form(unfold(term))
    if isinstance(term, Lam):
        variable, body = unbind(term)
        inner = in_matrix_form(body)
        return term if inner == body else lam(variable, inner)
    plain = without_paths(term, lambda index, entry: as_vector(index, in_matrix_form(entry)))
    if plain is not None and normal_form(plain) is normal_form(term):
        return in_matrix_form(plain)
    args = tuple(map(in_matrix_form, term.args))
    term = term if args == term.args else term.with_args(args)
    if has(term, Trait.OPAQUE) and term.op and not (term.op.binds or has(term, Trait.NORM)):
        whole = (
            as_vector(*unbind(x)) if isinstance(x, Lam) and x.sort.is_vector else x for x in args
        )
        term = term.with_args(tuple(whole))
    if term.op in (*_PRODUCTS, ops.MUL):
        return _scalars_first(term)
    if term.op is linear.MIN_OVER:
        index, body = unbind(term.args[0])
        return -in_matrix_form(max_over(index, body.args[0] if body.op is ops.NEG else -body))
    if term.op in _BINDERS and term.args[0].sort.domain.is_index:
        restated = _restated(term)
        if restated is not None and normal_form(restated) is normal_form(term):
            return restated
    return term


def _scalars_first(term: Term) -> Term:
    """(γM)v as γ(Mv), and vγ as γv."""
    left, right = term.args
    if term.op is ops.MUL:
        if left.sort.is_array:
            left, right = right, left
        if right.sort.is_array and right.op is ops.MUL:
            return (left * right.args[0]) * right.args[1]
        return left * right
    if left.op is ops.MUL:
        return _scalars_first(left.args[0] * _scalars_first(term.func(left.args[1], right)))
    if right.op is ops.MUL and right.args[1].op is not ops.FILL:
        return _scalars_first(right.args[0] * _scalars_first(term.func(left, right.args[1])))
    return term


def _restated(term: Term) -> Term | None:
    index, body = unbind(term.args[0])
    if term.op is ops.FORALL:
        index, body = _merged(index, body, ops.FORALL)
        if not is_scalar_relation(body) or body.op is ops.NE:
            return None
        sides = [as_vector(index, side) for side in body.args]
        return body.func(*sides) if all(map(_is_whole, sides)) else None
    if not body.sort.is_scalar:
        return None
    return _maximum(index, body) if term.op is ops.MAX_OVER else _sum(index, body)


def _is_whole(vector: Term) -> bool:
    """Whether it is built from named vectors, with none given entry by entry."""
    return not isinstance(vector, Lam) and all(_is_whole(a) for a in vector.args if a.sort.is_array)


def _merged(first: Var, body: Term, binder: object) -> tuple[Var, Term]:
    """Two nested binders as one over pairs."""
    inner = _as_binder(body, binder)
    if inner is None or first.sort.kind != "index" or inner.sort.domain.kind != "index":
        return first, body
    pair = fresh("x", product(first.sort, inner.sort.domain), [body, first])
    nested = lam(first, inner)
    return pair, _paired(open_with(open_with(nested, ops.FIRST(pair)), ops.SECOND(pair)), pair)


def _as_binder(body: Term, binder: object) -> Term | None:
    """The function under an inner binder, even where that binder has been restated."""
    if body.op is binder:
        return body.args[0]
    if binder is ops.FORALL and body.op in ops.RELATIONS and body.args[0].sort.is_vector:
        index = fresh("y", body.args[0].sort.domain, [body])
        return lam(index, body.op(*(_entry(side, index) for side in body.args)))
    if binder is ops.MAX_OVER and body.op is linear.NORM_INF:
        index = fresh("y", body.args[0].sort.domain, [body])
        return lam(index, abs(_entry(body.args[0], index)))
    return None


def _entry(array: Term, index: Term) -> Term:
    if array.op is ops.FILL:
        return array.args[0]
    if array.op in (ops.ADD, ops.SUB, ops.NEG, ops.MUL, ops.DIV, ops.ABS):
        return array.op(*(_entry(arg, index) if arg.sort.is_array else arg for arg in array.args))
    return open_with(array, index)


def _paired(term: Term, pair: Var) -> Term:
    if pair not in term.free:
        return term
    if term == ops.PAIR(ops.FIRST(pair), ops.SECOND(pair)):
        return pair
    return term.with_args(tuple(_paired(arg, pair) for arg in term.args))


def _maximum(index: Var, body: Term) -> Term | None:
    if (state := _state_of(body, index)) is not None and body.op is not ops.ABS:
        return mdp.STATE_MAX(_over_pairs(state, index, body))(state)
    if body.op is ops.APPLY and body.args[0].op is mdp.STATE_MAX and body.args[1] == index:
        values = body.args[0].args[0]
        pair = fresh("x", values.sort.domain, [values])
        return ops.MAX_OVER(lam(pair, values(pair)))
    pair, entry = _merged(index, body, ops.MAX_OVER)
    if entry.op is linear.NORM_1 or _is_whole(as_vector(pair, entry)):
        index, body = pair, entry
    if body.op is ops.ABS:
        return linear.NORM_INF(as_vector(index, body.args[0]))
    if body.op is linear.NORM_1 and (rows := _rows_at(index, body.args[0])) is not None:
        return linear.MATRIX_NORM(rows)
    return ops.MAX_OVER(lam(index, body))


def _state_of(body: Term, action: Var) -> Var | None:
    """The s of a body that reads a vector over pairs at (s, a)."""
    for term in body.subterms():
        if term.op is ops.PAIR and term.args[1] == action and isinstance(term.args[0], Var):
            return term.args[0]
    return None


def _over_pairs(state: Var, action: Var, body: Term) -> Term:
    pair = fresh("x", product(state.sort, action.sort), [body, state, action])
    nested = lam(state, lam(action, body))
    return as_vector(
        pair, _paired(open_with(open_with(nested, ops.FIRST(pair)), ops.SECOND(pair)), pair)
    )


def _factors(term: Term) -> list[Term]:
    return [f for arg in term.args for f in _factors(arg)] if term.op is ops.MUL else [term]


def _sum(index: Var, body: Term) -> Term | None:
    if body.op is ops.ABS:
        return linear.NORM_1(as_vector(index, body.args[0]))
    factors = _factors(body)
    outside = [factor for factor in factors if index not in factor.free]
    if outside and len(outside) < len(factors):
        inside = reduce(mul, [factor for factor in factors if index in factor.free])
        return reduce(mul, outside) * in_matrix_form(sum_over(index, inside))
    for place, weight in enumerate(factors):
        weights = as_vector(index, weight)
        if index not in weight.free or any(isinstance(t, Lam) for t in (weights, *weights.args)):
            continue
        rest = reduce(mul, factors[:place] + factors[place + 1 :] or [fill(1, body.sort)])
        if weights.op is ops.APPLY and weights.args[0].sort.is_matrix:
            rows, at = weights.args
            if isinstance(at, Var) and _state_of(rest, index) == at:
                return (mdp.POLICY_MATRIX(rows) @ _over_pairs(at, index, rest))(at)
            return (rows @ as_vector(index, rest))(at)
        if len(factors) == 1:
            return linear.DOT(ones(index.sort), weights)
        if weights.op in (ops.ADD, ops.SUB):
            at = next((t.args[1] for t in weights.args if t.op is ops.APPLY), index)
            if (gaps := _rows_at(at, weights)) is not None:
                return (gaps @ as_vector(index, rest))(at)
        return linear.DOT(weights, as_vector(index, rest))
    return None


def _rows_at(at: Term, row: Term) -> Term | None:
    if row.op is ops.APPLY and row.args[1] == at and row.args[0].sort.is_matrix:
        return row.args[0]
    if row.op in (ops.ADD, ops.SUB):
        left, right = (_rows_at(at, arg) for arg in row.args)
        return None if left is None or right is None else row.op(left, right)
    return None


def as_vector(index: Var, entry: Term) -> Term:
    """The vector with this entry at the index, built from whole vectors as far as possible."""
    if index not in entry.free:
        return fill(entry, vector(index.sort))
    if entry.op in (ops.ADD, ops.SUB, ops.NEG, ops.ABS, ops.MAX, ops.MIN):
        return entry.op(*(as_vector(index, arg) for arg in entry.args))
    if entry.op in (ops.MUL, ops.DIV):
        left, right = entry.args
        if index not in right.free:
            return entry.op(as_vector(index, left), right)
        if index not in left.free and entry.op is ops.MUL:
            return left * as_vector(index, right)
    return contracted(lam(index, entry))
