"""The symbols of a document so far, and the reading of each formula in their light."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress

from ..syntax import Notation, ReadError, Scope
from ..syntax.informal import (
    Knowledge,
    Tree,
    Understanding,
    parse,
    spelled,
    understand,
    understand_chain,
    understood,
)
from ..terms import Var
from ..terms.build import all_of
from ..terms.standard import RANGES
from .conventions import Conventions, tree_of


class Vocabulary:
    def __init__(self, conventions: Conventions, notation: Notation) -> None:
        self.usage = conventions.usage
        self.scope = Scope((), notation)  # what the comments have given
        self.known = Knowledge(self.usage)
        self.own = (
            {"costs"} if conventions.costs else set()
        )  # notation that a formula has redefined
        self.departures: frozenset[str] = frozenset()  # and that the prose has
        self.seen: set[Var] = set(RANGES)

    @property
    def notation(self) -> Notation:
        return self.scope.notation

    def tree(self, latex: str) -> Tree:
        return parse(latex, self.notation)

    def _knowledge(self, trees: Sequence[Tree]) -> Knowledge:
        known = self.known
        known.declared = {(v.name, v.sort.is_sequence): v for v in self.scope.variables}
        known.own = self.departures | self.own
        known.place = format(zlib.crc32(" ".join(map(spelled, trees)).encode()), "x")
        return known

    def read(self, left: Tree, sign: str, right: Tree, written: str = "") -> list[Understanding]:
        """Where comments declare symbols, the text is also tried as `prove` would read it."""
        return self._best(
            lambda: understand([left, right], [sign], self._knowledge([left, right])), written
        )

    def _best(self, infer: Callable[[], list[Understanding]], written: str) -> list[Understanding]:
        try:
            found = infer()
        except ReadError:
            if declared := self.as_declared(written):
                return declared
            raise
        return found if found[0].is_sure else self.as_declared(written) or found

    def as_declared(self, written: str) -> list[Understanding]:
        with suppress(ReadError):
            if written and (self.scope.given or self.scope.variables):
                readings = self.scope.readings(written)
                return [Understanding(x.term, x.implied) for x in readings if not x.remote]
        return []

    def read_text(self, latex: str) -> list[Understanding]:
        tree = self.tree(latex)
        return understand_chain(tree, self._knowledge([tree]))

    def greedy(self, policy: str, values: str) -> list[Understanding]:
        """That the policy is greedy for a vector over states or over pairs."""
        first, second = tree_of(policy, self.notation), tree_of(values, self.notation)
        if first is None or second is None:
            raise ReadError("the policy or its values cannot be read")
        tree = Tree("chain", "greedy", (first, Tree("sign", "in"), second))
        return [understood(tree, self._knowledge([tree]))]

    def give(self, text: str) -> None:
        """Add a given. What it declares overrules what was worked out."""
        scope = self.scope.copy()
        try:
            scope.add(text)
        except ReadError as error:
            try:
                (found,) = self.read_text(text)
            except (ReadError, ValueError):
                raise error from None
            if found.unknowns:
                raise
            scope = self.scope.copy()
            scope.add(all_of(*found.implied, found.term))
        self.scope = scope

    def accept(self, found: Understanding) -> tuple[Var, ...]:
        """Remember the sorts of its symbols, and say which of them are new."""
        new = tuple(sorted(found.term.free - self.seen - {*self.scope.variables}, key=str))
        self.seen.update(new)
        self.known.sorts.update(found.sorts)
        return new
