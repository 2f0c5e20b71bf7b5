"""Leibniz's notation, in which a derivative looks like a fraction."""

from __future__ import annotations

from dataclasses import replace

from .tree import Node


def with_derivatives(tokens: list[Node]) -> list[Node]:
    r"""`\frac{d}{dx}`, `\frac{\partial f}{\partial x}` and `d/dx` as one operator, with x below."""
    for at in reversed(range(len(tokens))):
        if tokens[at].kind == "FRAC":
            above = _braced(tokens, at + 1)
            below = _braced(tokens, at + 3 + len(above))
            stop = at + 5 + len(above) + len(below)
        elif tokens[at].matches("NAME", "d", "partial") and tokens[at + 1 : at + 4]:
            slash = tokens[at + 1].kind == "SLASH"
            above, below, stop = [tokens[at]] * slash, tokens[at + 2 : at + 4], at + 4
        else:
            continue
        signs = {
            part[0].value if part and part[0].kind == "NAME" else "" for part in (above, below)
        }
        # A lone d over d x is no quotient that anyone writes, but d y over d x may be one.
        plain = signs == {"d"} and (not above[1:] or len(below) == 2)
        if (signs == {"partial"} or plain) and below[1:] and below[1].kind in ("NAME", "ACCENT"):
            head = replace(tokens[at], kind="OPERATOR", value="derivative", note=above[0].value)
            head.end = tokens[stop - 1].end
            body = _enclosed(above[1:], "round") if above[1:] else []
            whole = [head, head.retyped("SUB"), *_enclosed(below[1:], "brace"), *body]
            tokens = [*tokens[:at], *(_enclosed(whole, "round") if body else whole), *tokens[stop:]]
    return tokens


def _braced(tokens: list[Node], at: int) -> list[Node]:
    depth = 0
    for stop, token in enumerate(tokens[at:], at):
        depth += token.matches("OPEN", "brace") - token.matches("CLOSE", "brace")
        if not depth:
            return tokens[at + 1 : stop]
    return []


def _enclosed(tokens: list[Node], bracket: str) -> list[Node]:
    return [tokens[0].retyped("OPEN", bracket), *tokens, tokens[-1].retyped("CLOSE", bracket)]
