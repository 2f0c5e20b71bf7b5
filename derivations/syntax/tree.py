"""What was written, before it has a meaning: tokens, and the tree made of them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

GROUPING = ("round", "square", "curly", "brace")  # the brackets that may only group


class Gap(IntEnum):
    NONE = 0
    SPACE = 1
    WIDE = 2  # \quad or a new row, which part one formula from the next


@dataclass(slots=True, eq=False)
class Node:
    """A token has a `kind` in capitals, as in the grammar; a rule has one in small letters."""

    kind: str
    value: str
    start: int
    end: int
    parts: tuple[Node, ...] = ()
    gap: Gap = Gap.NONE  # the space before it
    command: bool = False  # written with a backslash
    note: str = ""  # of a bar: "open" or "close"; of a letter: "set" or "in a word"

    def matches(self, kind: str, *values: str) -> bool:
        return self.kind == kind and (not values or self.value in values)

    def walk(self) -> Iterator[Node]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def retyped(self, kind: str, value: str = "") -> Node:
        """Another token at the same place."""
        return Node(kind, value, self.start, self.end, gap=self.gap)


def joined(kind: str, parts: list[Node] | tuple[Node, ...], value: str = "") -> Node:
    start, end = min(part.start for part in parts), max(part.end for part in parts)
    return Node(kind, value, start, end, tuple(parts), parts[0].gap)


def unwrapped(node: Node) -> Node:
    """The node without the braces or round brackets around it."""
    while node.matches("group", "brace", "round"):
        node = node.parts[0]
    return node


def listed(node: Node) -> tuple[Node, ...]:
    return node.parts if node.kind == "list" else (node,)
