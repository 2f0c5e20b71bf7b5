"""The symbols of a document so far, and the reading of each formula in their light."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from ..syntax import Notation, ReadError, Scope
from ..syntax.informal import (
    Knowledge,
    Stages,
    Tree,
    Understanding,
    parse,
    spelled,
    understand,
    understand_chain,
    understood,
)
from ..syntax.informal.own_symbols import timeless
from ..terms import Var
from ..terms.build import all_of
from ..terms.standard import RANGES
from ..theories.horizon import horizon_of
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
        self.stages: list[Stages] = []  # each finite-horizon model that the text may mean

    def set_stages(self, stages: list[Stages]) -> None:
        """One that a comment gives overrules those of the text."""
        given = Stages.of(self.scope.model)
        self.stages = [given] if given else stages
        for each in self.stages:
            self.usage.counters |= each.letters
            self.seen |= each.model.given.free

    @property
    def notation(self) -> Notation:
        return self.scope.notation

    def tree(self, latex: str) -> Tree:
        return parse(latex, self.notation)

    def _knowledge(self, trees: Sequence[Tree]) -> Knowledge:
        known = self.known
        known.declared = {(v.name, v.sort.is_sequence): v for v in self.scope.variables}
        known.own = self.departures | self.own
        known.stages = next(iter(self.stages), None)
        known.place = format(zlib.crc32(" ".join(map(spelled, trees)).encode()), "x")
        return known

    def read(self, left: Tree, sign: str, right: Tree, written: str = "") -> list[Understanding]:
        """Where comments declare symbols, the text is also tried as `prove` would read it."""
        return self._best(lambda: self._in_each_model([left, right], sign), written)

    def _in_each_model(self, sides: Sequence[Tree], sign: str) -> list[Understanding]:
        known = self._knowledge(sides)
        found = understand(sides, [sign], known)
        if not self.stages[1:] or not any(map(horizon_of, found[0].implied)):
            return found
        # Where the stages begin and end matters only to a formula that names an end.
        first = self.stages[0].model
        nodes = [x for side in sides for x in side.walk()]
        ends = {v.name for v in first.length.free}
        matters = any(x.value in ends or (x.below and x.below.kind == "number") for x in nodes)
        for stages in self.stages[1:]:
            if matters or stages.model.discount != first.discount:
                found += understand(sides, [sign], replace(known, stages=stages))
        return found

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

    def note_random(self, left: Tree, right: Tree, defines: bool) -> None:
        """Remember a name for a function of the trajectory, until an equation opens with it."""
        usage, nodes = self.usage, list(right.walk())
        if left.kind != "name" or any(x.matches("name", left.value) for x in nodes):
            return
        self.known.random.pop(timeless(left), None)
        timed = [x for x in nodes if x.kind == "name" and x.below and usage.is_count(x.below)]
        random = any(usage.role(x) or x.value in usage.rewards for x in timed)
        random &= not any(x.matches("operator", "expectation", "probability") for x in nodes)
        simple = left.below is None or (left.below.is_plain and usage.is_count(left.below))
        taken = left.value in (*usage.rewards, *usage.policies, *"VvQq") or bool(usage.role(left))
        taken = taken or (left.value == "G" and not left.above and "G" not in self.own)
        used = (x for _, meaning in self.known.random.values() for x in meaning.walk())
        circular = any(x.matches("name", left.value) for x in used)
        if defines and random and simple and not (taken or circular):
            self.known.random[timeless(left)] = left, right

    def accept(self, found: Understanding) -> tuple[Var, ...]:
        """Remember the sorts of its symbols, and say which of them are new."""
        new = tuple(sorted(found.term.free - self.seen - {*self.scope.variables}, key=str))
        self.seen.update(new)
        self.known.sorts.update(found.sorts)
        return new
