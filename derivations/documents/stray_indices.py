"""Indices that a step leaves free, or binds to no purpose."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ..syntax.informal import Tree, spelled
from ..syntax.informal.attempt import is_finite_model
from ..syntax.informal.trees import bound_by, free_names, key
from ..terms import ops
from .lines import Line, indices


def _sums(side: Tree) -> list[tuple[Tree, Tree]]:
    """Each index of a sum, with the sum's body."""
    sums = (x for x in side.walk() if x.matches("operator", "sum") and x.parts)
    return [(index, x.parts[0]) for x in sums for index in bound_by(x)]


def _left_behind(left: Tree, right: Tree) -> Iterator[Tree]:
    """The indices of sums that are dropped. Under a mean, a letter may name a random variable."""
    means = (x for x in right.walk() if x.matches("operator", "expectation", "probability"))
    loose = free_names(right).difference(free_names(left), *map(free_names, means))
    return (index for index, _ in _sums(left) if key(index) in loose)


def _mistaken(left: Tree, right: Tree) -> Iterator[tuple[Tree, Tree]]:
    """A sum over s' whose terms are in s, which the left side does not have."""
    for index, body in _sums(right):
        if key(index) not in free_names(body):
            loose = free_names(body) & free_names(right) - free_names(left)
            names = (x for x in body.walk() if x.kind == "name" and key(x) in loose)
            yield from ((index, name) for name in names if name.value == index.value)


def _unmatched(line: Line) -> Iterator[str]:
    operators = [x for side in line.sides for x in side.walk() if bound_by(x)]
    idle = any(key(x) not in free_names(y.parts[0]) for y in operators for x in bound_by(y))
    left, right = map(indices, line.term.args)
    # One on the left alone may cancel, and an update has its sample on the right alone.
    gained = right - left if left and line.term.op is ops.EQ else set()
    for variable in sorted(left ^ right if idle else gained, key=str):
        base, *marks = variable.name.split("_")
        yield spelled(Tree("name", base, marks=tuple(marks)))


def _faults(line: Line) -> Iterator[tuple[str, str]]:
    if not is_finite_model(line.term):
        yield from ((name, f"{name} is free on one side only") for name in _unmatched(line))
    if line.term.op in (ops.EQ, ops.LE, ops.LT):  # a sum may well exceed one of its terms
        for name in map(spelled, _left_behind(*line.sides)):
            yield name, f"the sum over {name} is gone, and {name} is still there"
    for index, other in _mistaken(*line.sides):
        name = spelled(other)
        yield name, f"a sum runs over {spelled(index)}, and its terms are in {name}"


def stray_index(line: Line, explained: Collection[str]) -> str:
    """Words for the first such index, unless the text says which one it is."""
    if len(line.sides) != 2 or line.term.op not in ops.RELATIONS:
        return ""
    return next((words for name, words in _faults(line) if name not in explained), "")
