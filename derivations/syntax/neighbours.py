"""Tokens whose part depends on their neighbours, settled so that the grammar need not look."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from .bars import bars_by_bracket, ends_operand, pair_brackets, starts_operand
from .choices import Choices, Fork
from .faults import fault, refusal
from .leibniz import with_derivatives
from .tree import Gap, Node

_NOTHING = Node("NOTHING", "", 0, 0)
_STARRED = ("Q", "V", "pi", "Pi", "T")


def _at(tokens: list[Node], position: int) -> Node:
    return tokens[position] if 0 <= position < len(tokens) else _NOTHING


def in_place(tokens: list[Node]) -> list[Node]:
    """With each mark, script and blank known for what it is."""
    while tokens and tokens[-1].kind in ("STOP", "COMMA"):
        tokens = tokens[:-1]
    tokens = _split_digits(_script_marks(_undersets(tokens)))
    for at, token in enumerate(tokens):
        tokens[at] = _in_place(_at(tokens, at - 1), token, _at(tokens, at + 1), tokens, at)
    return tokens


def settled(tokens: list[Node]) -> list[Node]:
    tokens = _double_bars(with_derivatives(in_place(tokens)))
    pair_brackets(tokens)
    _stars(tokens)
    tokens = _quantifiers(_norm_orders(tokens))
    for before, token in pairwise(tokens):
        if token.gap == Gap.WIDE and ends_operand(before) and starts_operand(token):
            raise refusal(token, "a product, or a new formula? Write \\cdot or a comma before this")
    return tokens


def _double_bars(tokens: list[Node]) -> list[Node]:
    """In `KL(p || q)` two bars make one."""
    if not any(token.value in ("KL", "L") for token in tokens):
        return tokens
    for bars, inside in bars_by_bracket(tokens):
        if inside and len(bars) == 2 and bars[0] + 1 == bars[1] and tokens[bars[0]].value == "abs":
            tokens[bars[0]].value, tokens[bars[1]].kind = "norm", ""
    return [token for token in tokens if token.kind]


def with_long_exponents(tokens: list[Node], choices: Choices) -> list[Node]:
    """In plain text, `n^1/2`, `gamma^2k` and `gamma^n+1` may have more in their exponents."""
    for at in reversed([at for at, token in enumerate(tokens) if token.kind == "SUP"]):
        first = at + 1 + _at(tokens, at + 1).matches("SIGN", "sub")
        head, after, last = (_at(tokens, first + ahead) for ahead in range(3))
        tight, counts = not after.gap and not last.gap, ("n", "k", "t", "N", "H")
        root = head.matches("NUMBER", "1") and after.kind == "SLASH" and last.kind == "NUMBER"
        shifted = head.matches("NAME", *counts) and after.kind == "SIGN" and last.kind == "NUMBER"
        scaled = head.kind == "NUMBER" and after.matches("NAME", *counts) and not after.gap
        likely = root or _at(tokens, at - 1).matches("NAME", "gamma")
        fork, stop = Fork.POWER if likely else Fork.REMOTE_POWER, first + 3 - scaled
        if (scaled or (tight and (root or shifted))) and choices.other(fork, head.value):
            opening, closing = (
                head.retyped("OPEN", "brace"),
                tokens[stop - 1].retyped("CLOSE", "brace"),
            )
            tokens = [*tokens[: at + 1], opening, *tokens[at + 1 : stop], closing, *tokens[stop:]]
    return tokens


def _undersets(tokens: list[Node]) -> list[Node]:
    r"""`\underset{a}{\max}` is `\max_{a}`."""
    for at in reversed([at for at, token in enumerate(tokens) if token.kind == "UNDERSET"]):
        stop, depth = at + 2, int(_at(tokens, at + 1).matches("OPEN", "brace"))
        while depth and stop < len(tokens):
            depth += (tokens[stop].kind == "OPEN") - (tokens[stop].kind == "CLOSE")
            stop += 1
        if [token.kind for token in tokens[stop : stop + 3]] != ["OPEN", "OPERATOR", "CLOSE"]:
            raise fault(tokens[at], r"\underset sets a variable under an operator such as \max")
        below = [tokens[at].retyped("SUB"), *tokens[at + 1 : stop]]
        tokens = [*tokens[:at], tokens[stop + 1], *below, *tokens[stop + 3 :]]
    return tokens


def _is_mark(token: Node) -> bool:
    return token.matches("MARK", "star", "prime") or token.matches("TIMES", "asterisk")


def _script_marks(tokens: list[Node]) -> list[Node]:
    r"""`^*`, `_*` and `^{\prime}` are marks on the letter, and no scripts."""
    kept: list[Node] = []
    at = 0
    while at < len(tokens):
        token, at = tokens[at], at + 1
        marks: list[Node] = []
        if token.kind in ("SUP", "SUB") and _is_mark(_at(tokens, at)):
            marks, at = [tokens[at]], at + 1
        elif token.kind in ("SUP", "SUB") and _at(tokens, at).matches("OPEN", "brace"):
            stop = at + 1
            while _is_mark(_at(tokens, stop)):
                stop += 1
            if stop > at + 1 and _at(tokens, stop).matches("CLOSE", "brace"):
                marks, at = tokens[at + 1 : stop], stop + 1
        for mark in marks:
            value = "prime" if mark.value == "prime" else "star"
            kept.append(Node("MARK", value, token.start, tokens[at - 1].end))
        kept += [] if marks else [token]
    return kept


def _split_digits(tokens: list[Node]) -> list[Node]:
    r"""As in TeX, `\frac12` has two arguments."""
    kept: list[Node] = []
    owed: list[int] = [0]  # for each open brace, the arguments that a \frac still waits for
    for token in tokens:
        while owed[-1] and token.kind == "NUMBER" and len(token.value) > 1:
            if not token.value.isdigit() or len(token.value) > owed[-1]:
                raise fault(token, r"put braces around each part of the \frac")
            kept.append(replace(token, value=token.value[0], end=token.start + 1))
            token = replace(token, value=token.value[1:], start=token.start + 1)
            owed[-1] -= 1
        kept.append(token)
        if token.matches("CLOSE", "brace") and len(owed) > 1:
            owed.pop()
        elif token.kind == "FRAC":
            owed[-1] = 2
        elif token.kind != "ACCENT":
            owed[-1] = max(0, owed[-1] - 1)
            owed += [0] * token.matches("OPEN", "brace")
    return kept


def _in_place(before: Node, token: Node, after: Node, tokens: list[Node], at: int) -> Node:
    alone = before.kind == "OPEN" and after.kind == "CLOSE"
    script = _at(tokens, at - 2) if alone else before
    leads = starts_operand(after) and not after.gap
    if token.matches("OPERATOR", "inf") and after.kind != "SUB":
        return token.retyped("CONSTANT", "infinity")
    if token.kind == "OPERATOR" and script.kind == "SUB":
        return token.retyped("NAME", token.value)
    if token.matches("SIGN", "add") and script.kind in ("SUB", "SUP") and (alone or not leads):
        return token.retyped("CONSTANT", "plus")
    if token.kind in ("STOP", "COLON") or token.matches("TIMES", "cdot"):
        if before.kind in ("OPEN", "COMMA") and after.kind in ("BAR", "COMMA", "CLOSE"):
            return token.retyped("CONSTANT", "blank")
        if token.kind == "STOP":
            return token.retyped("COLON")
    return token


def _stars(tokens: list[Node]) -> None:
    """Tell the star of `Q* - Q` from the product in `Q*gamma`."""
    doubtful, products, stars = None, 0, 0
    for at, token in enumerate(tokens):
        if not token.matches("TIMES", "asterisk"):
            continue
        letter, after = at - 1, _at(tokens, at + 1)
        while _at(tokens, letter).kind == "MARK" and tokens[letter].value != "star":
            letter -= 1
        braced = _at(tokens, letter).matches("CLOSE", "brace")
        name = _at(tokens, letter - braced)
        raised = _at(tokens, letter - 1).kind == "SUP"
        if token.gap or not name.matches("NAME", *_STARRED):
            products += 1
        elif after.gap or not starts_operand(after) or _opens_entry(tokens, at + 1):
            token.kind, token.value, stars = "MARK", "star", stars + 1
        elif after.matches("OPEN", "round") and name.value in "QV" and not raised:
            raise refusal(token, "a star or a product? Write ^* for a star, or put spaces around *")
        elif name.value != "T":  # T* is T
            doubtful = token
    if doubtful is not None and stars and not products:
        raise refusal(doubtful, "a star or a product? Write ^* for a star, or put spaces around *")


def _opens_entry(tokens: list[Node], at: int) -> bool:
    first, following = _at(tokens, at + 1), _at(tokens, at + 2)
    index = first.matches("NAME", "s", "a") or first.matches("CONSTANT", "blank")
    listed = following.kind in ("MARK", "COMMA", "MID", "CLOSE", "SUB")
    return _at(tokens, at).matches("OPEN", "round", "square") and index and listed


def _norm_orders(tokens: list[Node]) -> list[Node]:
    """‖x‖∞ has a subscript, as Unicode has no small ∞."""
    kept = tokens[:1]
    for before, token in pairwise(tokens):
        if before.matches("CLOSE", "abs", "norm"):
            if token.matches("CONSTANT", "infinity"):
                kept.append(token.retyped("SUB"))
            elif token.kind == "NUMBER" and not token.gap:
                raise refusal(token, "a subscript or a factor? Write _ or \\cdot before this")
        kept.append(token)
    return kept


def _binder_end(tokens: list[Node], at: int) -> int:
    """Where the variables end, after a quantifier that has no colon."""
    depth = 0
    for stop in range(at + 1, len(tokens)):
        token, before = tokens[stop], tokens[stop - 1]
        if not depth:
            if token.kind in ("CLOSE", "QUANTIFIER", "COLON"):
                return stop
            if token.gap and ends_operand(before) and starts_operand(token):
                return stop
            if token.kind == "COMMA" and not _is_variable(tokens, stop + 1):
                return stop
        depth += (token.kind == "OPEN") - (token.kind == "CLOSE")
    return len(tokens)


def _is_variable(tokens: list[Node], at: int) -> bool:
    stop = at + 1
    while _at(tokens, stop).kind == "MARK":
        stop += 1
    after = _at(tokens, stop)
    ends = after.kind in ("COMMA", "NOTHING", "QUANTIFIER", "COLON", "CLOSE")
    parted = after.matches("RELATION", "in") or (after.gap > Gap.NONE and starts_operand(after))
    lone = _at(tokens, at).matches("NAME", "s", "a")
    return _at(tokens, at).kind == "NAME" and (ends or after.value == "in" or (parted and lone))


def _has_colon(tokens: list[Node], at: int) -> bool:
    depth = 0
    for token in tokens[at + 1 :]:
        if not depth and token.kind in ("COLON", "CLOSE", "QUANTIFIER"):
            return token.kind == "COLON"
        depth += (token.kind == "OPEN") - (token.kind == "CLOSE")
    return False


def _quantifiers(tokens: list[Node]) -> list[Node]:
    """Bring `A for all k` and `∀k, A` to the form `∀k: A`."""
    places = [at for at, token in enumerate(tokens) if token.kind == "QUANTIFIER"]
    for at in reversed(places):
        if _has_colon(tokens, at):
            continue
        stop, colon = _binder_end(tokens, at), tokens[at].retyped("COLON")
        binder, before, rest = tokens[at:stop], tokens[:at], tokens[stop:]
        if rest and rest[0].kind == "CLOSE" and _at(tokens, at - 1).kind == "OPEN":
            before, rest = before[:-1], rest[1:]
        rest = rest[1:] if rest and rest[0].kind == "COMMA" else rest
        if rest or not before or tokens[at].value != "forall":
            tokens = [*before, *binder, colon, *rest]
        else:
            before = before[:-1] if before[-1].kind == "COMMA" else before
            return [*binder, colon, *_quantifiers(before)]
    return tokens
