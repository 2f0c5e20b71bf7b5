"""Text to a tree."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from .choices import Choices
from .faults import MAX_LENGTH, MAX_NESTING, ReadError, as_refusal, fault, refusal
from .law_words import law_tree
from .lexer import tokens_of
from .names import Notation
from .neighbours import settled, with_long_exponents
from .tree import Node, joined

if TYPE_CHECKING:
    from lark import Lark

_PUNCTUATION = (
    "OPEN", "CLOSE", "MID", "COMMA", "COLON", "SUB", "SUP", "POWER", "FRAC", "AND", "OR", "NOT",
    "MAPSTO",
)  # fmt: skip
_HEADS = ("OPERATOR", "QUANTIFIER", "ACCENT", "ROOT", "NTH_ROOT")
_MAX_QUANTIFIERS = 20


@cache
def grammar() -> Lark:
    from lark import Lark, Token
    from lark.lexer import Lexer

    class Positions(Lexer):
        """Hands the parser the kind of each token, and its position in the list as its value."""

        def __init__(self, configuration: object) -> None:
            pass

        def lex(self, tokens: list[Node]) -> Iterator[Token]:  # type: ignore[override]
            return (Token(token.kind, at) for at, token in enumerate(tokens))

    rules = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(rules, parser="lalr", lexer=Positions, maybe_placeholders=False)


def parse(
    source: str, notation: Notation, words: Collection[str] = (), choices: Choices | None = None
) -> Node:
    if len(source) > MAX_LENGTH:
        message = f"a formula may have at most {MAX_LENGTH:,} characters"
        raise as_refusal(ReadError(message, "", MAX_LENGTH, MAX_LENGTH + 1))
    tokens = tokens_of(notation.without_blackboard(source), words, choices)
    if choices is not None and "\\" not in source:
        tokens = with_long_exponents(tokens, choices)
    for token in tokens:
        # An author who writes R for the reward still means the bound by R_max.
        is_bound = token.value == "R" and re.match(
            r"R_\{?(?:\\[a-z]+\{)?\\?max", source[token.start :]
        )
        if token.kind == "NAME" and token.note != "set" and not is_bound:
            token.value = notation.meanings.get(token.value, token.value)
    for token, following in pairwise(tokens):
        if token.kind == "ROOT" and token.command and following.matches("OPEN", "square"):
            token.kind = "NTH_ROOT"
    quantifiers = [token for token in tokens if token.kind == "QUANTIFIER"]
    if len(quantifiers) > _MAX_QUANTIFIERS:
        raise refusal(quantifiers[-1], f"a formula may have at most {_MAX_QUANTIFIERS} quantifiers")
    law = law_tree(tokens, lambda formula: _tree(settled(formula), source))
    return law or _tree(settled(tokens), source)


def _tree(tokens: list[Node], source: str) -> Node:
    from lark import UnexpectedToken

    if not tokens:
        raise ReadError("there is no formula here", "", 0, len(source))
    try:
        return _node(grammar().parse(tokens), tokens, 0)
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise fault(tokens[-1], "the formula stops short after this") from None
        token = tokens[error.token.value]
        raise fault(token, f"did not expect {source[token.start : token.end]} here") from None


def _node(tree: Any, tokens: list[Node], depth: int) -> Node:
    if isinstance(tree, str):
        return tokens[tree.value]  # type: ignore[attr-defined]
    if depth > 4 * MAX_NESTING:
        while not isinstance(tree, str):
            tree = tree.children[0]
        raise refusal(_node(tree, tokens, 0), "the formula is nested too deeply")
    parts = [_node(child, tokens, depth + 1) for child in tree.children]
    node, first = joined(str(tree.data), parts), parts[0]
    node.parts = tuple(part for part in parts if part.kind not in _PUNCTUATION)
    node.command = first.command
    if first.kind in _HEADS:
        node.value, node.parts = first.value, node.parts[1:]
    elif first.kind == "OPEN":
        last = parts[-1].value
        node.value = first.value if first.value == last else f"{first.value}-{last}"
    if node.kind == "variables":
        node.kind = "list"
    return node
