"""Taking off a formula the environments and delimiters that only arrange it."""

from __future__ import annotations

import re

from .tokens import Token

OPENERS = ("(", "[", r"\{", r"\langle", r"\lbrace", r"\lbrack", "⟨")
CLOSERS = (")", "]", r"\}", r"\rangle", r"\rbrace", r"\rbrack", "⟩")
LAYOUTS = re.compile(
    r"(?:equation|displaymath|math|(?:fl|x|xx)?align(?:at|ed|edat)?|gather(?:ed)?|split|array"
    r"|multline(?:d)?|(?:IEEE)?eqnarray|dmath)\*?"
)
_COLUMNS = re.compile(r"array|(?:x|xx)?align(?:ed)?at\*?|IEEEeqnarray\*?")
_SYSTEMS = re.compile(r"[dr]?cases\*?|matrix")
_BRACES = ((r"\left\{", r"\right."), (r"\left.", r"\right\}"))
_TRAILING = (".", ",", ";", r"\\", r"\,", r"\;", r"\quad")
_MAX_WRAPPINGS = 10


def without_layout(tokens: list[Token]) -> list[Token]:
    for _ in range(_MAX_WRAPPINGS):
        tokens = _without_environments(tokens)
        if (inner := _unwrapped(tokens)) is None:
            break
        tokens = inner
    return _without_open_ends(tokens)


def _without_environments(tokens: list[Token]) -> list[Token]:
    """`aligned` and its like only arrange rows, unless a bracket makes cases or a matrix of it."""
    kept: list[Token] = []
    dropped: list[bool] = []
    at = 0
    while at < len(tokens):
        token, at = tokens[at], at + 1
        if token.kind == "begin":
            last = next((t.text for t in reversed(kept[-3:]) if t.kind != "space"), "")
            dropped.append(bool(LAYOUTS.fullmatch(token.text)) and last not in OPENERS)
            if dropped[-1]:
                ahead = "".join(t.text[:1] for t in tokens[at : at + 60])
                columns = (
                    r"( ?\{(?:[^{}]|\{[^{}]*\})*\})?" if _COLUMNS.fullmatch(token.text) else ""
                )
                at += re.match(r"(\[[tbc]\])?" + columns, ahead).end()  # type: ignore[union-attr]
                continue
        if not (token.kind == "end" and dropped and dropped.pop()):
            kept.append(token)
    return kept


def _unwrapped(tokens: list[Token]) -> list[Token] | None:
    """What is inside, if the whole formula is one group, or a system with a brace beside it."""
    solid = [at for at, token in enumerate(tokens) if token.kind != "space"]
    while len(solid) > 1 and tokens[solid[-1]].text in _TRAILING:
        if tokens[solid[-2]].text == r"\right":
            break
        solid.pop()
    if len(solid) < 3:
        return None
    opening, closing = ("".join(tokens[at].text for at in end) for end in (solid[:2], solid[-2:]))
    if (opening, closing) in _BRACES:
        inner = tokens[solid[1] + 1 : solid[-2]]
        texts = [token.text for token in inner]
        return inner if r"\\" in texts and r"\right." not in "".join(texts) else None
    first = tokens[solid[0]]
    if not (first.kind == "open" or (first.kind == "begin" and _SYSTEMS.fullmatch(first.text))):
        return None
    depth = 0
    for at in solid[:-1]:
        depth += (tokens[at].kind in ("open", "begin")) - (tokens[at].kind in ("close", "end"))
        if depth == 0:
            return None
    closed = tokens[solid[-1]].kind in ("close", "end")
    return tokens[solid[0] + 1 : solid[-1]] + tokens[solid[-1] + 1 :] if closed else None


def _without_open_ends(tokens: list[Token]) -> list[Token]:
    r"""TeX wants `\right.` and `\left.` on either side of a break within brackets."""
    dropped: set[int] = set()
    waiting: list[int] = []
    broken = 0  # how many of those that wait have had their break
    for at, token in enumerate(tokens[:-1]):
        if token.text == r"\\":
            broken = len(waiting)
        elif tokens[at + 1].text != ".":
            continue
        elif token.text == r"\right" and not follows_environment(tokens, at):
            waiting.append(at)
        elif token.text == r"\left" and broken:
            broken -= 1
            start = waiting.pop(broken)
            dropped |= {start, start + 1, at, at + 1}
    return [token for at, token in enumerate(tokens) if at not in dropped]


def follows_environment(tokens: list[Token], at: int) -> bool:
    return any(token.kind == "end" for token in tokens[max(0, at - 2) : at])
