"""Text to a tree whose products are still flat."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

from ..faults import MAX_NESTING, ReadError, fault
from ..names import Notation
from ..neighbours import in_place
from ..parser import grammar
from ..tree import Node
from .lexing import tokens_of
from .mending import mends, paired
from .trees import TIMES, Tree, bracketed, factors, items, product, unwrapped

SLASH, SPACE = Tree("sign", "slash"), Tree("sign", "space")
_LEAVES = {"NAME": "name", "NUMBER": "number", "CONSTANT": "constant"}
_SILENT = ("OPEN", "CLOSE", "MID", "COMMA", "COLON", "AND", "OR", "NOT", "MAPSTO")


def parse(source: str, notation: Notation, typeset: bool = True) -> Tree:
    return _parse(notation.without_blackboard(source), tuple(notation.meanings.items()), typeset)


@lru_cache(maxsize=4096)
def _parse(source: str, meanings: tuple[tuple[str, str], ...], typeset: bool) -> Tree:
    tokens = in_place(tokens_of(source, Notation(aliases=dict(meanings)), typeset))
    if not tokens:
        raise ReadError("there is no formula here")
    errors: list[ReadError] = []
    try:
        for way in paired(tokens):
            try:
                return _tree(way, source)
            except ReadError as error:
                errors.append(error)
    except ReadError as error:
        errors.append(error)
    mended = set()
    for way in mends(tokens):
        with suppress(ReadError):
            mended.add(_tree(way, source))
    mended = {tree for tree in mended if not any("-" in x.value for x in tree.walk())}
    if len(mended) != 1:
        raise errors[0]
    return mended.pop()


def _tree(tokens: list[Node], source: str) -> Tree:
    from lark import UnexpectedToken

    if not tokens:
        raise ReadError("there is no formula here", source, 0, len(source))
    try:
        return _invisible(_Builder(tokens).tree(grammar().parse(tokens), 0))
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise fault(tokens[-1], "the formula stops short") from None
        token = tokens[error.token.value]
        raise fault(token, f"did not expect {source[token.start : token.end]} here") from None


class _Builder:
    def __init__(self, tokens: list[Node]) -> None:
        self.tokens = tokens

    def first(self, node: Any) -> Node:
        return self.tokens[node.value] if isinstance(node, str) else self.first(node.children[0])  # type: ignore[attr-defined]

    def tree(self, node: Any, depth: int) -> Tree:
        if depth > 4 * MAX_NESTING:
            raise ReadError("the formula is nested too deeply")
        first = self.first(node)
        if isinstance(node, str):
            return _leaf(first)
        kind = str(node.data)
        kept = [
            x for x in node.children if not isinstance(x, str) or self.first(x).kind not in _SILENT
        ]
        parts = [self.tree(child, depth + 1) for child in kept]
        match kind:
            case "group":
                last = self.first(node.children[-1]).value
                return _group(
                    first.value if first.value == last else f"{first.value}-{last}", parts[0]
                )
            case "factor":
                return _scripted(_visible(parts[0]), parts[1:])
            case "operator":
                return _scripted(Tree("operator", first.value), parts[1:])
            case "sub" | "sup" | "power":
                script = _invisible(parts[-1])
                negative = Tree("sign", "sub") in parts[1:-1]
                script = Tree("signed", "sub", (script,)) if negative else script
                return Tree("sub" if kind == "sub" else "sup", "", (script,))
            case "accent":
                return _accented(_invisible(parts[1]), first.value)
            case "frac":
                return _fraction(first.value, *map(_invisible, parts[1:]))
            case "root":
                return Tree("root", "", tuple(unwrapped(_invisible(x)) for x in parts[1:]))
            case "sum":
                return _sum([_visible(part) for part in parts])
            case "product":
                return _flat(parts, [bool(self.first(child).gap) for child in kept])
        return Tree(kind, "", tuple(map(_invisible, parts)))


def _leaf(token: Node) -> Tree:
    if token.note == "opaque":
        letters = re.findall(r"\\[A-Za-z]+|[A-Za-z]", token.value)
        return Tree("opaque", token.value, tuple(Tree("name", x.lstrip("\\")) for x in letters))
    if token.kind == "MARK":
        return Tree("mark", token.value)
    if token.kind == "TIMES" and token.value in ("times", "asterisk"):
        return TIMES
    return Tree(_LEAVES.get(token.kind, "sign"), token.value)


def _group(bracket: str, inside: Tree) -> Tree:
    inside = _invisible(inside)
    if bracket == "abs" and inside.matches("group", "abs") and not inside.scripts:
        return inside._replace(value="norm")
    return Tree("group", bracket, (inside,))


def _invisible(tree: Tree) -> Tree:
    return _invisible(tree.parts[0]) if tree.matches("group", "brace") else tree


def _visible(tree: Tree) -> Tree:
    """Braces around a sum act as brackets."""
    inside = _invisible(tree)
    return bracketed(inside) if inside is not tree and inside.kind in ("sum", "signed") else inside


def _scripted(base: Tree, scripts: list[Tree]) -> Tree:
    if base.kind == "product":  # a script is set on the last factor
        return base._replace(parts=(*base.parts[:-1], _scripted(base.parts[-1], scripts)))
    for script in scripts:
        if script.matches("mark", "at"):
            base = bracketed(base).marked("at") if base.kind == "name" else base.marked("at")
        elif script.kind == "mark" and base.kind == "operator" and base.below is not None:
            base = base._replace(below=base.below.marked(script.value))
        elif script.kind == "mark":
            base = base.marked(script.value)
        else:
            side = "below" if script.kind == "sub" else "above"
            base = base if getattr(base, side) is None else bracketed(base)
            base = base._replace(**{side: script.parts[0]})  # type: ignore[arg-type]
    return base


def _accented(tree: Tree, accent: str) -> Tree:
    if tree.matches("number", "0", "1") and accent in ("bold", "bb"):
        return Tree("constant", "ones" if tree.value == "1" else "zeros")
    if tree.kind == "product" and (
        accent in ("bold", "cal", "bb") or tree.parts[1].kind == "group"
    ):
        return tree._replace(parts=(_accented(tree.parts[0], accent), *tree.parts[1:]))
    if tree.kind in ("name", "operator"):
        return tree if accent in tree.marks else tree.marked(accent)
    return tree if accent == "bold" else Tree("call", "round", (Tree("name", f"\\{accent}"), tree))


def _fraction(kind: str, top: Tree, bottom: Tree) -> Tree:
    """∂f/∂x and d/dx are derivatives."""
    above, below = ([x for x in factors(part) if x != SPACE] for part in (top, bottom))
    differential = above[0].matches("name", "d", r"\partial") and above[0].is_plain
    if differential and below[1:] and below[0] == above[0]:
        derivative = Tree("operator", "nabla", below=product(below[1:]))
        if above[1:]:
            return bracketed(product([derivative, bracketed(product(above[1:]))]))
        return derivative
    return Tree("frac", "binom" if kind == "binom" else "", (top, bottom))


def _sum(parts: list[Tree]) -> Tree:
    summands, sign = [], "add"
    for part in parts:
        if part.kind == "sign":
            sign = part.value
        else:
            summands.append(part if sign == "add" else Tree("signed", sign, (part,)))
    return summands[0] if len(summands) == 1 else Tree("sum", "", tuple(summands))


def _flat(parts: list[Tree], gaps: list[bool]) -> Tree:
    """A space is kept only after a slash, where it may end the denominator."""
    flat: list[Tree] = []
    for part, gap in zip(parts, gaps, strict=True):
        last = flat[-1] if flat else TIMES
        if gap and SLASH in flat and "sign" not in (last.kind, part.kind):
            flat.append(SPACE)
        shown = _visible(part)
        if part.matches("group", "brace") and last.letter.startswith("\\") and not last.scripts:
            head, *given = last.parts or (last,)  # a macro takes it as an argument
            inside = Tree("list", "", (*given, _invisible(part))) if given else _invisible(part)
            flat[-1] = Tree("call", "curly", (head, inside))
            continue
        encloses = last.matches("operator", "exp", "log", "ln") or last == SLASH
        if shown.kind == "product":
            flat += [bracketed(shown)] if encloses else shown.parts
        else:
            flat.append(shown)
    flat = [_as_operator(flat, at) for at in range(len(flat))]
    for at in reversed(range(len(flat) - 1)):
        if flat[at] == Tree("name", "Delta") and flat[at + 1].kind == "name":
            flat[at : at + 2] = [flat[at + 1].marked("Delta")]
    return Tree("product", "", tuple(flat))


def _as_operator(flat: list[Tree], at: int) -> Tree:
    """The letters E, Σ and ∂, where they are written as operators are."""
    name, following = flat[at], flat[at + 1 : at + 2]
    if name.kind != "name" or not following:
        return name
    if name.value in (r"\nabla", r"\expectation"):  # an estimate of one, with a hat
        return name._replace(kind="operator", value=name.value[1:])
    clause = any(part.kind == "chain" for part in items(name.below))
    inside = following[0].parts[0] if following[0].matches("group", "round", "curly") else name
    averaged = following[0].matches("group", "square") or inside.kind == "conditional" or clause
    capital = inside is not name and inside.matches("name", "X", "Y", "Z")
    if name.value == "E" and (averaged or capital) and {*name.marks} <= {"bold"}:
        return name._replace(kind="operator", value="expectation", marks=())
    indexed = name.below is not None and name.below.matches("name", "s", "a") and name.below.marks
    if name.value == "Sigma" and (clause or indexed):
        return name._replace(kind="operator", value="sum")
    return name._replace(kind="operator", value="nabla") if name.value == r"\partial" else name
