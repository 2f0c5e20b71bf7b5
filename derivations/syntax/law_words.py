"""The words in which a given says how random variables are drawn."""

import re
from collections.abc import Callable
from itertools import groupby

from .faults import fault
from .tree import Node, joined

_LAWS = {
    "iid": r"independent,?\s+(?:and\s+)?identically\s+distributed",
    "independent": r"(?:mutually\s+)?independent(?!\}?\s*\()",
    "subgaussian": r"(?:[-‐–]\s*)?sub[-‐\s]?gaussian",
    "martingale": r"(?:a\s+)?martingale[-\s]+differences?(?:\s+sequence)?",
    "generative": r"(?:a\s+)?generative\s+model",
}
_FILLERS = (
    r"is|are|with|random\s+variables?"
    r"|(?:samples?|draws?)(?:\s+(?:per|(?:at|for)\s+each)\s+(?:state[-–\s]+action\s+)?pair)?"
)
_NAMED = "|".join(f"(?P<{name}>{words})" for name, words in _LAWS.items())
SPEAKS_OF_LAW = re.compile(rf"(?<![A-Za-z])(?:{_NAMED})(?![A-Za-z])", re.IGNORECASE)
LAW_WORD = re.compile(rf"(?:{_NAMED}|(?P<filler>{_FILLERS}))(?![A-Za-z])", re.IGNORECASE)


def _is_word(token: Node) -> bool:
    return token.kind in ("LAW", "IID")


def _trimmed(tokens: list[Node]) -> list[Node]:
    """Without what only joins it to the words around it."""
    while tokens and tokens[0].kind in ("AND", "COMMA"):
        tokens = tokens[1:]
    while tokens and (tokens[-1].kind in ("AND", "COMMA") or tokens[-1].matches("SIGN", "sub")):
        tokens = tokens[:-1]
    return tokens


def law_tree(tokens: list[Node], parsed: Callable[[list[Node]], Node]) -> Node | None:
    """A node whose value lists the laws that are named, and whose parts are the formulas."""
    words = [token for token in tokens if _is_word(token) and token.value != "filler"]
    if not words:
        return None
    first, last = tokens.index(words[0]), tokens.index(words[-1])
    if [token.kind for token in tokens[:first][-1:] + tokens[last + 1 :][:1]] == ["OPEN", "CLOSE"]:
        tokens = tokens[: first - 1] + tokens[first : last + 1] + tokens[last + 2 :]
    laws = sorted({word.value for word in words})
    runs = (_trimmed(list(run)) for is_word, run in groupby(tokens, _is_word) if not is_word)
    formulas = list(filter(None, runs))
    if "subgaussian" not in laws:
        formulas = [[token for formula in formulas for token in formula]]
    if not all(formulas) or not formulas:
        raise fault(words[0], "the formula that this speaks of is missing")
    node = joined("law", sorted([*map(parsed, formulas), *words], key=lambda part: part.start))
    node.value, node.parts = " ".join(laws), tuple(x for x in node.parts if not _is_word(x))
    return node
