"""Pairing brackets, and bars, which look the same whether they open, close or mean "given"."""

from __future__ import annotations

from collections.abc import Iterator

from .faults import MAX_NESTING, fault, refusal
from .tree import Gap, Node

_ENDS = ("NAME", "NUMBER", "CONSTANT", "MARK", "CLOSE")
_STARTS = ("NAME", "NUMBER", "CONSTANT", "OPEN", "FRAC", "ROOT", "ACCENT", "OPERATOR")
_INTERVALS = {"round", "square"}
_MAX_BARS_OPEN = 8
_MAX_TRIES = 20_000


def ends_operand(token: Node) -> bool:
    return token.kind in _ENDS


def starts_operand(token: Node) -> bool:
    return token.kind in _STARTS


def bars_by_bracket(tokens: list[Node]) -> Iterator[tuple[list[int], bool]]:
    """The positions of the bars directly in each bracket, as it closes, with True. Last come those
    outside all brackets, with False."""
    opened: list[list[int]] = [[]]
    for at, token in enumerate(tokens):
        if token.kind == "OPEN":
            opened.append([])
        elif token.kind == "BAR":
            opened[-1].append(at)
        elif token.kind == "CLOSE" and opened[1:]:
            yield opened.pop(), True
    yield opened[0], False


def pair_brackets(tokens: list[Node]) -> None:
    """Check the brackets, and retype each bar as OPEN, CLOSE or MID."""
    opened: list[tuple[Node | None, list[int]]] = [(None, [])]
    for at, token in enumerate(tokens):
        if token.kind == "OPEN":
            opened.append((token, []))
            if len(opened) > MAX_NESTING:
                raise refusal(token, f"brackets are nested more than {MAX_NESTING} deep")
        elif token.kind == "BAR":
            opened[-1][1].append(at)
        elif token.kind == "CLOSE":
            opener, bars = opened.pop()
            if opener is None:
                raise fault(token, "this bracket closes nothing")
            if opener.value != token.value and {opener.value, token.value} != _INTERVALS:
                raise fault(token, "this bracket does not match the one that it closes")
            _part_divergence(tokens, bars)
            single = [place for place in bars if tokens[place].value == "abs"]
            if len(single) % 2 and (len(bars) == 1 or _stands_apart(tokens, single[-1])):
                _make_mid(tokens, single[-1], bars)
            _pair_bars(tokens, bars)
    opener, bars = opened.pop()
    if opener is not None:
        raise fault(opener, "this bracket is never closed")
    _pair_bars(tokens, bars)


def _part_divergence(tokens: list[Node], bars: list[int]) -> None:
    """The double bar of KL(p ‖ q) is a comma."""
    if len(bars) == 1 and tokens[bars[0]].value == "norm":
        tokens[bars.pop()].kind = "COMMA"


def _stands_apart(tokens: list[Node], at: int) -> bool:
    return tokens[at].command or bool(tokens[at].gap and tokens[at + 1].gap)


def _make_mid(tokens: list[Node], at: int, bars: list[int]) -> None:
    if not tokens[at].note:
        tokens[at].kind = "MID"
        bars.remove(at)


def _pair_bars(tokens: list[Node], bars: list[int]) -> None:
    """A bar closes as early as it can, so |S||A| is a product and ||x|| is two pairs."""
    if not bars:
        return
    pairings = _pairings(tokens, bars)
    opens = next(pairings, None)
    if opens is None:
        raise fault(tokens[bars[-1]], "the bars up to here do not pair up")
    for at, is_open in zip(bars, opens, strict=True):
        # In |x - 2|y| - z| the third bar opens only because the second was taken to close.
        doubtful = is_open and at and ends_operand(tokens[at - 1]) and tokens[at + 1].kind == "SIGN"
        if doubtful and next(pairings, None) is not None:
            raise refusal(tokens[at], r"these bars pair up in two ways: use \lvert and \rvert")
    for at, is_open in zip(bars, opens, strict=True):
        tokens[at].kind = "OPEN" if is_open else "CLOSE"


def _pairings(tokens: list[Node], bars: list[int]) -> Iterator[tuple[bool, ...]]:
    """Each way to pair the bars, as whether each one opens."""
    stack: list[tuple[tuple[bool, ...], tuple[str, ...]]] = [((), ())]
    for _ in range(_MAX_TRIES):
        if not stack:
            return
        chosen, unclosed = stack.pop()
        if len(chosen) == len(bars):
            if not unclosed:
                yield chosen
            continue
        at = bars[len(chosen)]
        bar, before = tokens[at], tokens[at - 1]
        after = tokens[at + 1] if at + 1 < len(tokens) else None
        room = len(unclosed) < min(_MAX_BARS_OPEN, len(bars) - len(chosen))
        leads = after is not None and (starts_operand(after) or after.kind in ("SIGN", "BAR"))
        if bar.note != "close" and room and leads:
            stack.append(((*chosen, True), (*unclosed, bar.value)))
        if bar.note != "open" and unclosed and unclosed[-1] == bar.value:
            starred = before.matches("TIMES", "asterisk") and before.gap == Gap.NONE
            if not chosen[-1] if before.kind == "BAR" else ends_operand(before) or starred:
                stack.append(((*chosen, False), unclosed[:-1]))
    raise refusal(tokens[bars[0]], r"there are too many bars to pair: use \lvert and \rvert")
