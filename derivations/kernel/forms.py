"""Normal forms: polynomials and formulas over atoms, with canonical names for bound variables.

Forms are interned, so two terms are equal by algebra when their forms are the same object.
Products and sums are sets, which makes renaming a variable independent of any order.
"""

from __future__ import annotations

import itertools
import zlib
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from types import MappingProxyType
from typing import Any
from weakref import WeakValueDictionary

from ..terms import Sort
from ..terms.frozen import Frozen
from .limits import MAX_BITS, MAX_DEGREE, MAX_PRODUCTS, TooLarge, spend

Number = int | Fraction
Monomial = frozenset[tuple["Form", int]]
Polynomial = dict[Monomial, Number]  # never changed once built
UNIT: Monomial = frozenset()


class Form(Frozen):
    """A node: `parts` is a tuple or set of forms or, for a polynomial, of (monomial, number).

    A "local" stands for the variable of a binder that is still being built. `close` renames it to
    a "bound" whose height exceeds that of every binder above an occurrence, so none captures it.
    """

    __slots__ = ("__weakref__", "_digest", "head", "open", "outline", "parts", "tag")
    head: str
    tag: Any
    parts: Any
    open: Mapping[Form, int]  # locals and bounds not bound here, with the highest binder above each
    outline: int  # a hash that ignores which indices and locals occur
    _digest: int

    def children(self) -> Iterator[Form]:
        if self.head == "polynomial":
            return (atom for monomial, _ in self.parts for atom, _ in monomial)
        return iter(self.parts)

    @property
    def digest(self) -> int:
        """A hash that is the same in every process, to put closed forms in a fixed order."""
        if not self._digest:
            self._set(_digest=hash((self.tag, summarise(self, lambda part: part.digest))))
        return self._digest


_interned: WeakValueDictionary[tuple[Any, ...], Form] = WeakValueDictionary()
_CLOSED: Mapping[Form, int] = MappingProxyType({})
_serial_numbers = itertools.count()


@cache
def _code(head: str) -> int:
    return zlib.crc32(head.encode())


def _summand(*parts: object) -> int:
    """The hash of a tuple is nearly linear in its items, so sums of plain ones would often be the
    same for x − y and y − x."""
    return hash(parts) ** 2


def summarise(node: Form, of_part: Any) -> int:
    """A hash of a form from hashes of its parts."""
    parts: Any
    if node.head == "polynomial":
        # Python hashes -1 and -2 alike, hence the factor.
        parts = sum(
            _summand(3 * c, sum(_summand(of_part(a), p) for a, p in m)) for m, c in node.parts
        )
    elif isinstance(node.parts, frozenset):
        parts = sum(hash((of_part(part),)) for part in node.parts)
    else:
        parts = tuple(map(of_part, node.parts))
    return hash((_code(node.head), parts))


def _outline(node: Form) -> int:
    return node.outline


def form(head: str, parts: Any = (), tag: Any = ()) -> Form:
    spend(1 + len(parts))
    key = head, tag, parts
    node = _interned.get(key)
    if node is not None:
        return node
    node = Form()
    node._set(head=head, tag=tag, parts=parts, _digest=0)
    above = {node: 0} if head in ("local", "bound") else {}
    for child in node.children():
        for variable, height in child.open.items():
            above[variable] = max(height, above.get(variable, 0))
    if head == "binder":
        height, sorts = tag
        own = bound_names(height, sorts)
        above = {v: max(h, height) for v, h in above.items() if v not in own}
    is_name = head in ("local", "bound", "index")
    outline = hash(tag[0]) if is_name else hash((tag, summarise(node, _outline)))
    node._set(open=MappingProxyType(above) if above else _CLOSED, outline=outline)
    return _interned.setdefault(key, node)


def local(sort: Sort) -> Form:
    return form("local", tag=(sort, next(_serial_numbers)))


@cache
def bound_names(height: int, sorts: tuple[Sort, ...]) -> tuple[Form, ...]:
    return tuple(form("bound", tag=(sort, height, place)) for place, sort in enumerate(sorts))


def close(variables: list[Form], body: Form) -> Form:
    """The binder of these locals, in this order."""
    height = 1 + max(body.open.get(variable, 0) for variable in variables)
    sorts = tuple(variable.tag[0] for variable in variables)
    names = dict(zip(variables, bound_names(height, sorts), strict=True))
    return form("binder", (rename(body, names),), (height, sorts))


def reopen(binder: Form) -> tuple[list[Form], Form]:
    """Fresh locals for a binder's variables, and its body in terms of them."""
    names = {name: local(name.tag[0]) for name in bound_names(*binder.tag)}
    return list(names.values()), rename(binder.parts[0], names)


def rename(node: Form, names: Mapping[Form, Form]) -> Form:
    """Replace variables, all at once."""
    return _renamed(node, frozenset(names), dict(names))


# Not a closure: one that calls itself keeps every form in `done` alive until a collection.
def _renamed(node: Form, variables: frozenset[Form], done: dict[Form, Form]) -> Form:
    if variables.isdisjoint(node.open):
        return node
    if node not in done:
        if node.head == "polynomial":
            terms = [
                (monomial_of([(_renamed(a, variables, done), p) for a, p in m]), c)
                for m, c in node.parts
            ]
            done[node] = freeze(collect(terms))
        else:
            parts = [_renamed(part, variables, done) for part in node.parts]
            done[node] = form(node.head, type(node.parts)(parts), node.tag)
    return done[node]


def monomial_of(factors: Iterable[tuple[Form, int]]) -> Monomial:
    powers: dict[Form, int] = {}
    for factor, power in factors:
        powers[factor] = powers.get(factor, 0) + power
        if powers[factor] > MAX_DEGREE:
            raise TooLarge("a power is too high to expand")
    return frozenset(powers.items())


def collect(terms: Iterable[tuple[Monomial, Number]]) -> Polynomial:
    total: Polynomial = {}
    for monomial, coefficient in terms:
        total[monomial] = total.get(monomial, 0) + coefficient
    spend(1 + len(total))
    return {monomial: c for monomial, c in total.items() if c}


def freeze(polynomial: Polynomial) -> Form:
    return form("polynomial", frozenset(polynomial.items()))


def constant(value: Number) -> Polynomial:
    return {UNIT: value.numerator if value.denominator == 1 else value} if value else {}


def constant_of(polynomial: Polynomial) -> Number | None:
    return polynomial.get(UNIT, 0) if polynomial.keys() <= {UNIT} else None


def atom(node: Form) -> Polynomial:
    return {frozenset([(node, 1)]): 1}


def plus(*polynomials: Polynomial) -> Polynomial:
    return collect(term for polynomial in polynomials for term in polynomial.items())


def negated(polynomial: Polynomial) -> Polynomial:
    return {monomial: -coefficient for monomial, coefficient in polynomial.items()}


def minus(left: Polynomial, right: Polynomial) -> Polynomial:
    return plus(left, negated(right))


def times(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > MAX_PRODUCTS:
        raise TooLarge("a product has too many terms to expand")
    spend(len(left) * len(right))
    result = collect(
        (monomial_of(itertools.chain(m, n)) if m and n else m or n, c * d)
        for m, c in left.items()
        for n, d in right.items()
    )
    for coefficient in result.values():
        require_short(coefficient)
    return result


def require_short(number: Number) -> None:
    if max(number.numerator.bit_length(), number.denominator.bit_length()) > MAX_BITS:
        raise TooLarge("a number has too many digits")


def negation(statement: Form) -> Form:
    return statement.parts[0] if statement.head == "not" else form("not", (statement,))
