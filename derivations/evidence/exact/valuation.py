"""The exact evaluator's core: variables, binders and definitions.

An operation's meaning is a function in `MEANINGS`. A definition without one is unfolded.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import prod

from flint import fmpq

from ... import terms
from ...terms import App, Definition, Lam, Num, Op, Sort, Term, Var
from ...terms.definedness import as_argument
from ...terms.definition import at_arguments
from ...terms.registry import Registry
from .arrays import Value, entrywise, stack
from .numbers import Undecided, Undefined, require, tidy

Meaning = Callable[["Valuation", App], Value]
MEANINGS = Registry[Op, Meaning]()
meaning = MEANINGS.rule_for

unbind = lru_cache(maxsize=4096)(terms.unbind)
unfold = lru_cache(maxsize=4096)(terms.unfold)
conditions = lru_cache(maxsize=4096)(terms.conditions)
_as_argument = lru_cache(maxsize=4096)(as_argument)
_at_arguments = lru_cache(maxsize=4096)(at_arguments)


class Exhausted(Exception):
    """The budget of steps is spent. Unlike `Undecided`, nothing inside the evaluator catches it."""


@dataclass(eq=False)
class World:
    """What all the scopes of one evaluation share."""

    sizes: Mapping[str, int]
    lookup: Callable[[Var], Value]
    steps: int
    deadline: float


class Valuation:
    """One bound variable's value, inside its parent. A value is kept where its variables are."""

    def __init__(
        self, world: World, parent: Valuation | None = None, variable: Var | None = None
    ) -> None:
        self.world, self.parent, self.variable = world, parent, variable
        self.known: dict[Term, Value] = {}

    def spend(self, steps: int) -> None:
        if steps > self.world.steps or time.monotonic() > self.world.deadline:
            raise Exhausted
        self.world.steps -= steps

    def size(self, index: Sort) -> int:
        if index.parts:
            return prod(map(self.size, index.parts))
        if index.name not in self.world.sizes:
            raise ValueError(f"the size of {index} is not given")
        return self.world.sizes[index.name]

    def shape(self, sort: Sort) -> tuple[int, ...]:
        """The dimensions of an array that is about to be made."""
        shape = tuple(map(self.size, sort.shape or ()))
        self.spend(prod(shape) // 4)
        return shape

    def bind(self, variable: Var, value: Value) -> Valuation:
        self.spend(1)
        inner = Valuation(self.world, self, variable)
        inner.known[variable] = value
        return inner

    def at(self, function: Term, argument: Value) -> Value:
        """The body of a binder, at one value of its variable."""
        variable, body = unbind(function)
        return self.bind(variable, argument).value(body)

    def value(self, term: Term) -> Value:
        scope = self
        while scope.parent is not None and scope.variable not in term.free:
            scope = scope.parent
        if term not in scope.known:
            scope.spend(1)
            scope.known[term] = scope._compute(term)
        return scope.known[term]

    def _compute(self, term: Term) -> Value:
        if isinstance(term, Num):
            return tidy(fmpq(term.value.numerator, term.value.denominator))
        if isinstance(term, Var):
            return self.world.lookup(term)
        if isinstance(term, Lam):
            self.require_defined(term)
            return self.function(term)
        if term.sort.is_array:
            self.shape(term.sort)
        try:
            result = self._applied(term)
        except Undefined as error:
            if len(error.args) == 1:  # the innermost term is the one to blame
                error.args += (term,)
            raise
        return result if term.sort.shape is None else entrywise(self._tidy, result)

    def _tidy(self, x: Value) -> Value:
        """Long numbers cost more."""
        if type(x) is fmpq:
            self.spend(x.height_bits() >> 9)
        return tidy(x)

    def _applied(self, term: App) -> Value:
        op = term.op
        if not isinstance(op, Definition):
            if op not in MEANINGS:
                raise Undecided(f"{op} has no exact meaning")
            return MEANINGS[op](self, term)
        if op.binds and op in MEANINGS:
            return MEANINGS[op](self, term)  # which knows where its functions must be defined
        for argument in term.args:
            self.argument(argument)
        if op.domain is not None:
            domain = _at_arguments(term, op.domain)
            require(self.unchecked(domain), f"it is outside the domain of {op}")
        return MEANINGS[op](self, term) if op in MEANINGS else self.unchecked(unfold(term))

    def argument(self, term: Term) -> Value:
        """The value of what is handed to a definition: a sequence need be defined only from 0."""
        if not (isinstance(term, Lam) and term.sort.is_sequence):
            return self.value(term)
        for condition in _as_argument(term):
            require(self.unchecked(condition), "it is not defined everywhere")
        return self.function(term)

    def unchecked(self, term: Term) -> Value:
        """The value of a term that the author did not write, so is not to blame for."""
        try:
            if isinstance(term, Lam):
                return self.function(term, self.unchecked_at)
            return self.value(term)
        except Undefined as error:
            raise Undecided("a value is unspecified") from error

    def unchecked_at(self, function: Term, argument: Value) -> Value:
        variable, body = unbind(function)
        return self.bind(variable, argument).unchecked(body)

    def function(self, term: Term, at: Callable[[Term, Value], Value] | None = None) -> Value:
        """A table over an index set, and a callable over anything else."""
        at = at or self.at
        if not term.sort.domain.is_index:
            return lambda argument: at(term, argument)
        count = self.size(term.sort.domain)
        self.spend(count)
        table = [at(term, index) for index in range(count)]
        return stack(table) if term.sort.is_array else table.__getitem__

    def require_defined(self, function: Term) -> None:
        """A function is defined if its body is everywhere. A table shows that as it is made."""
        if not function.sort.domain.is_index:
            for condition in conditions(function):
                require(self.unchecked(condition), "it is not defined everywhere")
