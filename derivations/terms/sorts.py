"""Sorts: what kind of object a term denotes.

A vector is a function from an index set to the reals, a matrix a function from an index set to
vectors, a sequence a function of an integer. Every index set is finite and non-empty, and its name
is a variable: a theorem about one holds for all.
"""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NoReturn, final

from .frozen import Frozen


class SortError(TypeError):
    """A term was put together from parts that do not fit."""

    operation: object = None  # the one that was applied to them, if any


_sorts: dict[tuple[str, str, tuple[Sort, ...]], Sort] = {}


@final
class Sort(Frozen):
    """Equal sorts are one object, so to compare them costs nothing."""

    __slots__ = ("_hash", "is_scalar", "kind", "name", "parts", "shape")
    kind: str
    name: str
    parts: tuple[Sort, ...]
    is_scalar: bool
    shape: tuple[Sort, ...] | None  # the index sets of an array, () for a scalar, or else None
    _hash: int

    def __new__(cls, kind: str, name: str = "", parts: tuple[Sort, ...] = ()) -> Sort:
        self = object.__new__(Sort)
        self._set(kind=kind, name=name, parts=parts)
        if not _well_formed(self):
            raise SortError(f"there is no {kind} sort made of {parts}")
        # Python salts the hashes of strings, and searches must not depend on the process.
        self._set(_hash=hash((zlib.crc32(f"{kind} {name}".encode()), parts)))
        self._set(is_scalar=kind in ("real", "integer"))
        self._set(shape=self._shape())
        return _sorts.setdefault((kind, name, parts), self)

    def __init_subclass__(cls) -> NoReturn:
        raise TypeError("Sort cannot be subclassed")

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return Sort, (self.kind, self.name, self.parts)

    @property
    def is_index(self) -> bool:
        return self.kind in ("index", "product")

    @property
    def is_function(self) -> bool:
        return self.kind == "function"

    @property
    def domain(self) -> Sort:
        return self.parts[0]

    @property
    def codomain(self) -> Sort:
        return self.parts[1]

    def _shape(self) -> tuple[Sort, ...] | None:
        if self.is_scalar:
            return ()
        if self.is_function and self.domain.is_index and self.codomain.shape is not None:
            return (self.domain, *self.codomain.shape)
        return None

    @property
    def is_array(self) -> bool:
        return bool(self.shape)

    @property
    def is_vector(self) -> bool:
        return len(self.shape or ()) == 1

    @property
    def is_matrix(self) -> bool:
        return len(self.shape or ()) == 2

    @property
    def is_operator(self) -> bool:
        return self.is_function and self.domain.is_vector and self.domain == self.codomain

    @property
    def is_sequence(self) -> bool:
        return self.is_function and self.domain == INTEGER

    def accepts(self, other: Sort) -> bool:
        """Whether a term of sort `other` may stand here: integers are reals."""
        return self == other or (self.kind == "real" and other.kind == "integer")

    def variables(self) -> frozenset[Sort]:
        if self.kind in ("index", "any"):
            return frozenset([self])
        return frozenset().union(*(part.variables() for part in self.parts))

    def substitute(self, sorts: Mapping[Sort, Sort]) -> Sort:
        if not self.parts:
            return sorts.get(self, self)
        first, second = (part.substitute(sorts) for part in self.parts)
        return function(first, second) if self.is_function else product(first, second)

    def may_become(self, other: Sort) -> bool:
        """Whether this is a sort variable of which `other` is an instance."""
        return other.is_index if self.kind == "index" else self.kind == "any" and other != BOOL

    def match(self, actual: Sort, found: dict[Sort, Sort]) -> bool:
        """Extend `found` so that this sort, with its variables replaced, accepts `actual`."""
        if self.kind in ("index", "any"):
            return self.may_become(actual) and found.setdefault(self, actual) == actual
        if not self.parts:
            return self.accepts(actual)
        if self.kind != actual.kind or (self.domain == REAL and actual.domain != REAL):
            return False
        (first, second), (left, right) = self.parts, actual.parts
        return first.match(left, found) and second.match(right, found)

    def __repr__(self) -> str:
        if self.kind == "product":
            return "×".join(f"({p})" if p.parts else str(p) for p in self.parts)
        if self.is_vector:
            return f"vector over {self.domain}"
        if self.is_matrix:
            return f"{self.domain} by {self.codomain.domain} matrix"
        if self.is_sequence:
            return f"sequence ({self.codomain})"
        if self.is_function:
            return f"function ({self.domain} to {self.codomain})"
        return self.name or self.kind


def _well_formed(sort: Sort) -> bool:
    if type(sort.kind) is not str or type(sort.name) is not str or type(sort.parts) is not tuple:
        return False
    if sort.kind in ("index", "any"):
        return bool(sort.name) and not sort.parts
    if sort.kind in ("real", "integer", "statement", "sample"):
        return not sort.name and not sort.parts
    if sort.name or [type(part) for part in sort.parts] != [Sort, Sort]:
        return False
    if sort.kind == "product":
        return all(part.is_index for part in sort.parts)
    # Values are never of integer sort, so putting an integer for a real keeps every term sorted.
    return sort.is_function and sort.codomain.kind not in ("integer", "any")


def require_sorts(sorts: tuple[Sort, ...]) -> None:
    if type(sorts) is not tuple or (sorts and any(type(sort) is not Sort for sort in sorts)):
        raise SortError(f"{sorts} is not a tuple of sorts")


_shared = lru_cache(maxsize=None, typed=True)  # typed, so that a look-alike meets the checks

REAL = Sort("real")
INTEGER = Sort("integer")
BOOL = Sort("statement")
SAMPLE = Sort("sample")  # the probability space, whose points `probability` binds
ANY = Sort("any", "D")  # in a lemma: whatever a binder ranges over


@_shared
def index_set(name: str) -> Sort:
    return Sort("index", name)


@_shared
def product(first: Sort, second: Sort) -> Sort:
    return Sort("product", "", (first, second))


@_shared
def function(domain: Sort, codomain: Sort) -> Sort:
    return Sort("function", "", (domain, REAL if codomain == INTEGER else codomain))


def vector(index: Sort) -> Sort:
    return function(index, REAL)


def matrix(rows: Sort, columns: Sort) -> Sort:
    return function(rows, vector(columns))


def sequence(values: Sort) -> Sort:
    return function(INTEGER, values)
