"""A formula as it was written, with its brackets and the reach of its operators made plain.

Trees are values: what is written alike is equal. They hold no meanings.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..table import BRACKETS, LETTERS, SIGNS

ACCENTS = ("hat", "bar", "tilde", "low", "check", "dot", "Delta")
GROUPING = ("round", "square", "curly")  # the brackets that may only group
BINDERS = (
    "sum", "prod", "max", "min", "sup", "inf", "lim", "limsup", "liminf", "argmax", "argmin",
    "expectation", "variance", "bigcup", "bigcap",
)  # fmt: skip


class Tree(NamedTuple):
    """| kind | value | parts |
    | --- | --- | --- |
    | name, number, constant, sign | what it is | |
    | group | its bracket | the inside |
    | call | its bracket | the function and the inside |
    | operator | which one | its body |
    | signed | `sub` or `pm` | the summand |
    | sum, product, frac, root, infix, list, conditional, such, chain | | in the order written |
    """

    kind: str
    value: str = ""
    parts: tuple[Tree, ...] = ()
    below: Tree | None = None
    above: Tree | None = None
    marks: tuple[str, ...] = ()  # fonts, accents, primes and stars, in alphabetical order

    def matches(self, kind: str, *values: str) -> bool:
        return self.kind == kind and (not values or self.value in values)

    @property
    def scripts(self) -> tuple[Tree, ...]:
        """What stands below and above it, parted at the commas."""
        return (*items(self.below), *items(self.above))

    @property
    def letter(self) -> str:
        """That of a name, or of the name that is called."""
        head = self.parts[0] if self.kind == "call" else self
        return head.value if head.kind == "name" else ""

    @property
    def is_plain(self) -> bool:
        """Whether it is a letter with at most primes on it."""
        return self.kind == "name" and not self.scripts and {*self.marks} <= {"prime", "bold"}

    def marked(self, *marks: str) -> Tree:
        return self._replace(marks=tuple(sorted((*self.marks, *marks))))

    def walk(self) -> Iterator[Tree]:
        yield self
        for part in (self.below, self.above, *self.parts):
            if part is not None:
                yield from part.walk()


TIMES = Tree("sign", "cdot")
DOTS, INFINITY = Tree("constant", "dots"), Tree("constant", "infinity")


def items(tree: Tree | None) -> tuple[Tree, ...]:
    return () if tree is None else tree.parts if tree.kind == "list" else (tree,)


def factors(tree: Tree) -> list[Tree]:
    return [part for part in tree.parts if part != TIMES] if tree.kind == "product" else [tree]


def product(parts: list[Tree]) -> Tree:
    return parts[0] if len(parts) == 1 else Tree("product", "", tuple(parts))


def bracketed(tree: Tree) -> Tree:
    return Tree("group", "round", (tree,))


def unwrapped(tree: Tree) -> Tree:
    """Without the brackets that only group."""
    while tree.matches("group", *GROUPING) and not (tree.scripts or tree.marks):
        tree = tree.parts[0]
    return tree


def arguments(inside: Tree) -> tuple[Tree, ...]:
    """What is given comes first: (s, a, s') for `s' | s, a`, and (s, s') for `s → s'`."""
    if inside.kind == "conditional":
        return (*items(inside.parts[1]), *items(inside.parts[0]))
    if inside.kind == "chain" and [sign.value for sign in inside.parts[1::2]] == ["to"]:
        return inside.parts[::2]
    return items(unwrapped(inside))


def key(name: Tree) -> str:
    """What an operator binds, and a symbol is known by: all of a name but its power."""
    return spelled(name._replace(above=None) if name.above else name)


def bound_by(operator: Tree) -> list[Tree]:
    """The names under a sum, a maximum or an expectation."""
    below = operator.below
    if below is None or not operator.matches("operator", *BINDERS):
        return []
    below = below.parts[0] if below.kind in ("such", "conditional") else below
    clauses, names = items(unwrapped(below)), list[Tree]()
    for clause in clauses:
        if clause.kind == "chain":
            between = len(clause.parts) == 5 and clause.parts[1].value in ("le", "lt")
            names += items(unwrapped(clause.parts[2 * between]))
            if clause.parts[1].value == "eq" and any(x.matches("constant") for x in clauses):
                break  # i = 1, …, n
        else:
            names.append(clause)
    return [name for name in names if name.kind == "name"]


@lru_cache(maxsize=20_000)
def free_names(tree: Tree) -> frozenset[str]:
    bound = {key(name) for name in bound_by(tree)}
    inside = (free_names(part) for part in (tree.below, tree.above, *tree.parts) if part)
    return frozenset([key(tree)] if tree.kind == "name" else []).union(*inside) - bound


@lru_cache(maxsize=20_000)
def spelled(tree: Tree) -> str:
    """In LaTeX, without bold, sizes, spaces and needless braces."""
    scripts = "'" * tree.marks.count("prime") + _script("_", tree.below)
    scripts += "^*" * ("star" in tree.marks) + _script("^", tree.above)
    if tree.kind == "operator":
        body = [bracketed(x) if x.kind == "sum" else x for x in tree.parts]
        return _beside(_sign(tree.value) + scripts, *map(spelled, body))
    return _body(tree) + scripts + "!" * ("factorial" in tree.marks) + "|" * ("at" in tree.marks)


def _script(sign: str, tree: Tree | None) -> str:
    written = spelled(tree) if tree else ""
    lone = len(written) == 1 or written[1:] in LETTERS or written == r"\infty"
    return written and sign + (written if lone else f"{{{written}}}")


def _beside(*pieces: str) -> str:
    joined = ""
    for piece in pieces:
        runs_on = re.search(r"\\[A-Za-z]+$", joined) and re.match(r"\\?[A-Za-z0-9]", piece)
        joined += " " * bool(runs_on or (joined[-1:].isdigit() and piece[:1].isdigit())) + piece
    return joined


def _sign(name: str) -> str:
    own = {"cdot": r"\cdot", "blank": r"\cdot", "plus": "+", "minus": "-", "star": "*"}
    return own.get(name) or (SIGNS[name].latex if name in SIGNS else f"\\{name}")


def _name(tree: Tree) -> str:
    written = tree.value
    if written in LETTERS or written in ("max", "min", "Pr"):
        written = f"\\{written}"
    elif len(written) > 1 and not written.startswith("\\"):
        written = rf"\text{{{written}}}"
    for font in ("cal", "bb"):
        if font in tree.marks and not (font == "cal" and written in "SA"):
            written = rf"\math{font}{{{written}}}"
    accents = [mark.replace("low", "underline") for mark in tree.marks if mark in ACCENTS]
    return "".join(f"\\{accent} " for accent in accents) + written


def _body(tree: Tree) -> str:
    parts = [spelled(part) for part in tree.parts]
    match tree.kind:
        case "name":
            return _name(tree)
        case "number" | "opaque":
            return tree.value
        case "constant" | "sign":
            return _sign(tree.value)
        case "group" | "call":
            first, _, last = tree.value.partition("-")
            opens = BRACKETS[first][0].latex if first in BRACKETS else rf"\begin{{{first}}}"
            closes = BRACKETS[last or first][1].latex if first in BRACKETS else rf"\end{{{first}}}"
            return _beside(*parts[:-1], opens, parts[-1], closes)
        case "frac":
            return "\\{}{{{}}}{{{}}}".format(tree.value or "frac", *parts)
        case "root":
            return r"\sqrt" + "".join(f"[{part}]" for part in parts[:-1]) + f"{{{parts[-1]}}}"
        case "signed":
            return _beside(_sign(tree.value), *parts)
        case "sum":
            signs = ["" if part.kind == "signed" else "+" for part in tree.parts]
            return "".join(map(str.__add__, signs, parts)).removeprefix("+")
        case "chain":
            return " ".join(parts)
        case "product":
            return _beside(*parts)
    joints = {"list": ",", "conditional": "|", "such": ":"}
    return joints.get(tree.kind, f" {_sign(tree.value or tree.kind)} ").join(parts)


def substituted(tree: Tree, name: Tree, value: Tree) -> Tree:
    """With a value for a name wherever that is free."""
    if tree == name or key(name) not in free_names(tree):
        return value if tree == name else tree
    below, above = (part and substituted(part, name, value) for part in (tree.below, tree.above))
    parts = tuple(substituted(part, name, value) for part in tree.parts)
    return tree._replace(parts=parts, below=below, above=above)
