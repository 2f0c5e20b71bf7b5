"""The meaning of every operation, as a normal form. Definitions are unfolded on the way.

A term evaluates to a polynomial (a scalar), a Python function (a vector, matrix, sequence or
operator), a tuple (a pair of indices) or a form (anything else). Arrays are thereby reduced to
their entries. Division is total here, with 1/0 = 0; `terms.definedness` keeps that out of verdicts.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from ..terms import BOOL, INTEGER, REAL, App, Bound, Definition, Lam, Num, Op, Sort, Term, Var, ops
from ..terms.definition import template
from ..terms.nodes import require_closed
from ..terms.sorts import function, sequence
from .forms import (
    Form,
    Polynomial,
    atom,
    close,
    constant,
    constant_of,
    form,
    freeze,
    local,
    minus,
    negated,
    negation,
    plus,
    rename,
    times,
)
from .limits import spend, within_limits
from .sums import WHOLE_SET, total

Value = Any
Pick = Callable[[Value], Value]  # takes one entry from an array
ONE = constant(1)
TRUE = form("and", frozenset())

# Powers, sums and products with a numeral this small are written out; longer ones stay atoms.
LONGEST_SCALAR_EXPANSION = 128
LONGEST_ARRAY_EXPANSION = 6


@lru_cache(maxsize=20_000)
def normal_form(term: Term) -> Form:
    return within_limits(lambda: _reify(_evaluate_closed(require_closed(term)), term.sort))


@lru_cache(maxsize=20_000)
def _evaluate_closed(term: Term) -> Value:
    value = _evaluate_node(term, ())
    if not (term.sort.is_vector and isinstance(term.op, Definition)):
        return value
    # Renaming one entry of a product is much quicker than working out another.
    variables, index = _generic(term.sort.domain)
    entry = freeze(value(index))
    return lambda at: dict(rename(entry, dict(zip(variables, _leaves(at), strict=True))).parts)


def _leaves(index: Value) -> list[Form]:
    return [leaf for part in index for leaf in _leaves(part)] if type(index) is tuple else [index]


def _evaluate(term: Term, bound: tuple[Value, ...]) -> Value:
    return _evaluate_node(term, bound) if term.loose else _evaluate_closed(term)


def _evaluate_node(term: Term, bound: tuple[Value, ...]) -> Value:
    spend(1)
    match term:
        case App(op=ops.DIV):
            above, below = _evaluate(term.args[0], bound), _reciprocal_of(term.args[1], bound)
            return _entrywise(term.sort, lambda pick: times(pick(above), below))
        case App():
            args = [_evaluate(arg, bound) for arg in term.args]
            if isinstance(term.op, Definition):
                body = _evaluate_closed(template(term, term.op.body))
                return reduce(lambda partial, argument: partial(argument), args, body)
            if term.op in _ENTRY:
                return _entrywise(term.sort, lambda pick: _ENTRY[term.op](term, pick, *args))
            return _WHOLE[term.op](term, *args)
        case Bound():
            return bound[term.index]
        case Var():
            return _reflect(form("variable", tag=term), term.sort)
        case Lam():
            return lambda argument: _evaluate(term.body, (argument, *bound))
    assert isinstance(term, Num)
    return constant(term.value)


def _reflect(node: Form, sort: Sort) -> Value:
    """The value of an object about which nothing is known."""
    if sort.is_scalar:
        return atom(node)
    if sort.is_function:
        return lambda x: _reflect(form("apply", (node, _reify(x, sort.domain))), sort.codomain)
    if sort.kind == "product":
        return tuple(_reflect(form("part", (node,), i), part) for i, part in enumerate(sort.parts))
    return form("index", (node,), (sort,)) if sort.is_index else node


def _reify(value: Value, sort: Sort) -> Form:
    if sort.is_scalar:
        return freeze(value)
    if sort.is_function:
        variables, argument = _generic(sort.domain)
        return close(variables, _reify(value(argument), sort.codomain))
    if sort.kind == "product":
        return form("pair", tuple(map(_reify, value, sort.parts)))
    return value


def _generic(sort: Sort) -> tuple[list[Form], Value]:
    """Fresh locals, and the arbitrary value of this sort that they stand for."""
    if sort.kind == "product":
        (left, first), (right, second) = map(_generic, sort.parts)
        return left + right, (first, second)
    variable = local(sort)
    return [variable], variable if sort.is_index else _reflect(variable, sort)


def _entrywise(sort: Sort, entry: Callable[[Pick], Polynomial]) -> Value:
    if sort.is_scalar:
        return entry(lambda value: value)
    return lambda i: _entrywise(sort.codomain, lambda pick: entry(lambda value: pick(value(i))))


def _and(*statements: Form) -> Form:
    parts = frozenset(p for s in statements for p in (s.parts if s.head == "and" else [s]))
    return next(iter(parts)) if len(parts) == 1 else form("and", parts)


def _implies(premise: Form, conclusion: Form) -> Form:
    return negation(_and(premise, negation(conclusion)))


def _forall(sort: Sort, predicate: Callable[[Value], Form]) -> Form:
    variables, argument = _generic(sort)
    body = predicate(argument)
    for variable in reversed(variables):
        if variable in body.open:  # no sort is empty, so an unused quantifier says nothing
            body = form("forall", (close([variable], body),))
    return body


def _everywhere(sort: Sort, holds: Callable[[Pick], Form]) -> Form:
    if not sort.is_function:
        return holds(lambda value: value)
    return _forall(
        sort.domain, lambda i: _everywhere(sort.codomain, lambda p: holds(lambda v: p(v(i))))
    )


def _equal(sort: Sort, left: Value, right: Value) -> Form:
    if sort.is_scalar:
        gap = minus(left, right)
        return form("zero", frozenset([freeze(gap), freeze(negated(gap))])) if gap else TRUE
    if sort.is_function:
        return _forall(sort.domain, lambda x: _equal(sort.codomain, left(x), right(x)))
    if sort.kind == "product":
        return _and(*map(_equal, sort.parts, left, right))
    if sort == BOOL:
        return _and(_implies(left, right), _implies(right, left))
    return form("same", frozenset([left, right]))


def _at_most(left: Polynomial, right: Polynomial) -> Form:
    return form("nonpositive", (freeze(minus(left, right)),))


def _order(compare: Callable[[Polynomial, Polynomial], Form]) -> Callable[..., Form]:
    return lambda term, a, b: _everywhere(term.args[0].sort, lambda p: compare(p(a), p(b)))


def _opaque(head: str, *arguments: Polynomial) -> Polynomial:
    return atom(form(head, tuple(map(freeze, arguments))))


def _larger(left: Polynomial, right: Polynomial) -> Polynomial:
    first, second = constant_of(left), constant_of(right)
    if first is not None and second is not None:
        return constant(max(first, second))
    return atom(form("larger", frozenset([freeze(left), freeze(right)])))


def _count(value: Polynomial, longest: int) -> int | None:
    """The value, if it is a small enough whole number."""
    number = constant_of(value)
    small = number is not None and number.denominator == 1 and -longest <= number <= longest
    return int(number) if number is not None and small else None


def _reciprocal(value: Polynomial) -> Polynomial:
    if len(value) != 1:
        return _opaque("reciprocal", value) if value else {}
    ((monomial, coefficient),) = value.items()
    result = constant(1 / Fraction(coefficient))
    for factor, power in monomial:
        undone = factor.head == "reciprocal"
        inverse = dict(factor.parts[0].parts) if undone else _opaque("reciprocal", atom(factor))
        result = reduce(times, [inverse] * power, result)
    return result


def _reciprocal_of(term: Term, bound: tuple[Value, ...]) -> Polynomial:
    """Factor by factor as written, so that 1/(1-γ)² is the square of 1/(1-γ)."""
    if term.op is ops.MUL:
        return times(*(_reciprocal_of(factor, bound) for factor in term.args))
    if term.op is ops.DIV:
        return times(_reciprocal_of(term.args[0], bound), _evaluate(term.args[1], bound))
    if term.op is ops.POW:
        count = _count(_evaluate(term.args[1], bound), LONGEST_SCALAR_EXPANSION)
        if count is not None:
            return _power(_reciprocal_of(term.args[0], bound), constant(count))
    return _reciprocal(_evaluate(term, bound))


def _power(base: Polynomial, exponent: Polynomial) -> Polynomial:
    count = _count(exponent, LONGEST_SCALAR_EXPANSION)
    if count is None:
        return _opaque("power", base, exponent)
    return reduce(times, [base if count >= 0 else _reciprocal(base)] * abs(count), ONE)


def _floor(value: Polynomial) -> Polynomial:
    number = constant_of(value)
    return _opaque("floor", value) if number is None else constant(number // 1)


def _delta(left: Value, right: Value) -> Polynomial:
    if isinstance(left, tuple):
        return times(*map(_delta, left, right))
    return ONE if left is right else atom(form("delta", frozenset([left, right])))


def _sum_over(sort: Sort, summand: Callable[[Value], Polynomial]) -> Polynomial:
    variables, index = _generic(sort)
    return total(dict.fromkeys(variables, WHOLE_SET), summand(index))


def _max_over(sort: Sort, entry: Callable[[Value], Polynomial]) -> Polynomial:
    variables, index = _generic(sort)
    result = entry(index)
    for variable in reversed(variables):
        result = atom(form("greatest", (close([variable], freeze(result)),)))
    return result


def _sum_range(first: Polynomial, stop: Polynomial, summand: Pick) -> Polynomial:
    """From `first` up to `stop`, which is left out. Counting from 0 makes shifted sums equal."""
    count = _count(minus(stop, first), LONGEST_SCALAR_EXPANSION)
    if count is not None:
        return plus(*(summand(plus(first, constant(step))) for step in range(count)))
    (variable,), step = _generic(INTEGER)
    return total({variable: freeze(minus(stop, first))}, summand(plus(first, step)))


def _product_range(_: App, first: Polynomial, last: Polynomial, factor: Pick) -> Polynomial:
    length = plus(minus(last, first), ONE)
    count = _count(length, LONGEST_SCALAR_EXPANSION)
    if count is not None:
        return reduce(times, (factor(plus(first, constant(step))) for step in range(count)), ONE)
    factors = _reify(lambda step: factor(plus(first, step)), sequence(REAL))
    return atom(form("product", (factors, freeze(length))))


def _repeated(term: App, base: Value, count: Polynomial, start: Value, step: Pick) -> Value:
    small = _count(count, LONGEST_ARRAY_EXPANSION)
    if small is None or small < 0:
        return _reflect(form(term.op.name, (_reify(base, term.sort), freeze(count))), term.sort)
    return reduce(lambda so_far, _: step(so_far), range(small), start)


def _matrix_power(term: App, matrix: Value, count: Polynomial) -> Value:
    def step(rest: Value) -> Value:
        index = term.sort.domain
        return lambda i: lambda k: _sum_over(index, lambda j: times(matrix(i)(j), rest(j)(k)))

    return _repeated(term, matrix, count, lambda i: lambda j: _delta(i, j), step)


def _iterate(term: App, operator: Value, count: Polynomial) -> Value:
    return _repeated(term, operator, count, lambda v: v, lambda rest: lambda v: operator(rest(v)))


def _limit(values: Pick) -> Polynomial:
    return atom(form("limit", (_reify(values, sequence(REAL)),)))


def _supremum(domain: Sort, where: Pick, values: Pick) -> Polynomial:
    parts = _reify(where, function(domain, BOOL)), _reify(values, function(domain, REAL))
    return atom(form("supremum", parts))


def _highest(term: App, pick: Pick, where: Pick, f: Pick) -> Polynomial:
    return _supremum(_binds(term), where, lambda x: pick(f(x)))


def _lowest(term: App, pick: Pick, where: Pick, f: Pick) -> Polynomial:
    return negated(_supremum(_binds(term), where, lambda x: negated(pick(f(x)))))


def _tends(term: App, f: Pick, limit: Value) -> Form:
    def holds(pick: Pick) -> Form:
        return form("tends", (_reify(lambda n: pick(f(n)), sequence(REAL)), freeze(pick(limit))))

    return _everywhere(term.args[1].sort, holds)


def _uninterpreted(term: App, *args: Value) -> Value:
    parts = tuple(_reify(value, arg.sort) for value, arg in zip(args, term.args, strict=True))
    return _reflect(form(term.op.name, parts, term.sort), term.sort)


def _binds(term: App) -> Sort:
    return term.args[-1].sort.domain


def _product(term: App, pick: Pick, left: Value, right: Value) -> Polynomial:
    return times(left, pick(right)) if term.args[0].sort.is_scalar else times(pick(left), right)


# Operations given by one entry of their result.
_ENTRY: dict[Op, Callable[..., Polynomial]] = {
    ops.FILL: lambda _, pick, value: value,
    ops.ADD: lambda _, pick, a, b: plus(pick(a), pick(b)),
    ops.SUB: lambda _, pick, a, b: minus(pick(a), pick(b)),
    ops.NEG: lambda _, pick, a: negated(pick(a)),
    ops.MUL: _product,
    ops.ABS: lambda _, pick, a: _larger(entry := pick(a), negated(entry)),
    ops.MAX: lambda _, pick, a, b: _larger(pick(a), pick(b)),
    ops.MIN: lambda _, pick, a, b: negated(_larger(negated(pick(a)), negated(pick(b)))),
    ops.SQRT: lambda _, pick, a: _opaque("sqrt", pick(a)),
    ops.SUM_OVER: lambda term, pick, f: _sum_over(_binds(term), lambda i: pick(f(i))),
    ops.SUM_RANGE: lambda _, pick, a, b, f: _sum_range(a, plus(b, ONE), lambda t: pick(f(t))),
    ops.SERIES: lambda _, pick, a, f: _limit(lambda n: _sum_range(a, n, lambda t: pick(f(t)))),
    ops.LIMIT: lambda _, pick, f: _limit(lambda n: pick(f(n))),
    ops.LIMSUP: lambda _, pick, f: _limit(
        lambda start: _supremum(INTEGER, lambda n: _at_most(start, n), lambda n: pick(f(n)))
    ),
    ops.SUPREMUM: _highest,
    ops.MAXIMUM: _highest,
    ops.INFIMUM: _lowest,
    ops.MINIMUM: _lowest,
}

_WHOLE: dict[Op, Callable[..., Value]] = {
    ops.TRUE: lambda _: TRUE,
    ops.FALSE: lambda _: negation(TRUE),
    ops.NOT: lambda _, p: negation(p),
    ops.AND: lambda _, *parts: _and(*parts),
    ops.OR: lambda _, *parts: negation(_and(*map(negation, parts))),
    ops.IMPLIES: lambda _, p, q: _implies(p, q),
    ops.IFF: lambda _, p, q: _equal(BOOL, p, q),
    ops.FORALL: lambda term, p: _forall(_binds(term), p),
    ops.EXISTS: lambda term, p: negation(_forall(_binds(term), lambda x: negation(p(x)))),
    ops.EQ: lambda term, a, b: _equal(term.args[0].sort, a, b),
    ops.NE: lambda term, a, b: negation(_equal(term.args[0].sort, a, b)),
    ops.LE: _order(_at_most),
    ops.GE: _order(lambda a, b: _at_most(b, a)),
    ops.LT: _order(lambda a, b: negation(_at_most(b, a))),
    ops.GT: _order(lambda a, b: negation(_at_most(a, b))),
    ops.APPLY: lambda _, f, x: f(x),
    ops.PAIR: lambda _, i, j: (i, j),
    ops.FIRST: lambda _, pair: pair[0],
    ops.SECOND: lambda _, pair: pair[1],
    ops.DELTA: lambda _, i, j: _delta(i, j),
    ops.SIZE: lambda term: _sum_over(term.over[0], lambda _: ONE),
    ops.POW: lambda _, x, y: _power(x, y),
    ops.FLOOR: lambda _, x: _floor(x),
    ops.CEIL: lambda _, x: negated(_floor(negated(x))),
    ops.MATRIX_POWER: _matrix_power,
    ops.ITERATE: _iterate,
    ops.MAX_OVER: lambda term, f: _max_over(_binds(term), f),
    ops.PRODUCT_RANGE: _product_range,
    ops.TENDS: _tends,
    **dict.fromkeys(
        (ops.CHOOSE, ops.EXP, ops.LOG, ops.PROBABILITY, ops.EXPECTATION, ops.IID), _uninterpreted
    ),
    **dict.fromkeys((ops.EMPIRICAL, ops.EMPIRICAL_WITH, ops.INTEGRABLE), _uninterpreted),
    **dict.fromkeys((ops.INDEPENDENT, ops.MARTINGALE, ops.DETERMINED), _uninterpreted),
}
