"""Pairing brackets and bars as authors leave them, with one slip at most."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ..bars import bars_by_bracket, pair_brackets
from ..faults import ReadError
from ..tree import Node

_MOST_BRACKETS = 80  # in a formula that is to be mended


def paired(tokens: list[Node]) -> Iterator[list[Node]]:
    """Each way to take the bars as they stand, the likeliest first. Raises if there is none."""
    errors = []
    for trusted in (True, False):
        copied = [replace(t, note=t.note * (trusted or t.kind != "BAR")) for t in tokens]
        copied = _with_separators(copied)
        try:
            pair_brackets(copied)
        except ReadError as error:
            errors.append(error)
        else:
            yield copied
    if errors[1:]:
        raise errors[0]


def mends(tokens: list[Node]) -> Iterator[list[Node]]:
    """The formula with one bracket or bar more or less."""
    places = [at for at, token in enumerate(tokens) if token.kind in ("OPEN", "CLOSE", "BAR")]
    places = [at for at in places if tokens[at].value != "brace"]
    changed = []
    for at in places if len(places) <= _MOST_BRACKETS else ():
        token = tokens[at]
        if token.kind == "BAR":
            other = replace(token, value="norm" if token.value == "abs" else "abs")
            changed += [[*tokens[:at], other, *tokens[at + 1 :]]]
            changed += [[*tokens[:at], token, *tokens[at:]]] * (token.value == "abs")
        elif token.kind == "CLOSE":
            changed.append([*tokens[:at], *tokens[at + 1 :]])
    if bars := [token for token in tokens if token.kind == "BAR" and token.note != "given"]:
        changed += [[*tokens, bars[0]]] * (tokens[0] is bars[0] and tokens[-1].kind != "BAR")
    for each in changed:
        with suppress(ReadError):
            yield next(paired(each))


def _with_separators(tokens: list[Node]) -> list[Node]:
    """Take out of the pairing the bars of `p(x | y)`, `KL(p ‖ q)` and `f |_{x = 0}`."""
    for bars, inside in bars_by_bracket(tokens):
        _separate(tokens, bars, inside=inside)
    return [token for token in tokens if token.kind]


def _separate(tokens: list[Node], bars: list[int], inside: bool) -> None:
    given = [at for at in bars if tokens[at].note == "given"]
    single = [at for at in bars if tokens[at].value == "abs"]
    scripted = [at for at in single if [t.kind for t in tokens[at + 1 : at + 2]] == ["SUB"]]
    if len(single) % 2 and scripted:
        tokens[scripted[-1]].kind, tokens[scripted[-1]].value = "MARK", "at"
    elif inside and (len(bars) == 1 or len(given) == 1):
        tokens[(given or bars)[0]].kind = "MID"
    elif inside and len(bars) == 2 and bars[0] + 1 == bars[1]:
        tokens[bars[0]].kind, tokens[bars[1]].kind = "MID", ""
    elif inside and len(single) % 2 and len(single) > 2:
        tokens[single[-1]].kind = "MID"
