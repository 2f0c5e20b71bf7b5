"""What stands outside all brackets in a formula: signs, arrows, words, gaps and the rest."""

from __future__ import annotations

import re
from dataclasses import dataclass

from .layout import CLOSERS, OPENERS, follows_environment, without_layout
from .pieces import Place
from .tokens import Token, written

_SPELLINGS = {
    "=": r"= ==",
    r"\le": r"\le \leq \leqslant \leqq <= ≤ ⩽ ≦",
    r"\ge": r"\ge \geq \geqslant \geqq >= ≥ ⩾ ≧",
    "<": r"< \lt",
    ">": r"> \gt",
    r"\ne": r"\ne \neq ≠ \not=",
    ":=": r":= \coloneqq \coloneq \triangleq \doteq \defeq \eqdef \colon= \vcentcolon= ≔ ≜ ≝ ≐ "
    r"\equiv ≡",
    "=:": r"=: \eqqcolon",
    r"\in": r"\in ∈",
}
_OTHER_SIGNS = (
    r"\approx \simeq \sim \propto \to \rightarrow \longrightarrow \leftarrow \gets \mapsto "
    r"\subset \subseteq \supset \supseteq \notin \ll \gg \lesssim \gtrsim \asymp \cong \preceq "
    r"\lneq \gneq \nless \ngtr \subsetneq \supsetneq "
    r"\succeq \prec \succ \nleq \ngeq \not\le \not\leq \not\ge \not\geq \not< \not> \not\in ≈ → ← ∼"
)
_ARROWS = {
    "implies": r"\implies \Rightarrow \Longrightarrow \therefore ⇒ ⟹ ∴ =>",
    "iff": r"\iff \Leftrightarrow \Longleftrightarrow ⇔ ⟺",
    "because": r"\impliedby \Leftarrow \Longleftarrow \because ⇐ ⟸",
}
_MEANINGS = {
    **{text: ("sign", sign) for sign, texts in _SPELLINGS.items() for text in texts.split()},
    **{text: ("sign", text) for text in _OTHER_SIGNS.split()},
    **{text: ("arrow", arrow) for arrow, texts in _ARROWS.items() for text in texts.split()},
    **dict.fromkeys((r"\\", r"\cr", r"\newline"), ("row", "")),
    **dict.fromkeys((r"\quad", r"\qquad"), ("gap", "")),
    **dict.fromkeys((",", ";", "，", "；"), ("comma", "")),
    **dict.fromkeys((":", r"\colon", r"\land", r"\wedge"), ("colon", "")),
    **dict.fromkeys((r"\forall", "∀"), ("forall", "")),
    **dict.fromkeys((r"\exists", "∃", r"\lor", r"\vee", r"\neg"), ("exists", "")),
    **dict.fromkeys((" ", "~", r"\,", r"\;", r"\:", r"\!", "\\ ", "\\\n"), ("space", "")),
}
_TO = (r"\to", r"\rightarrow", r"\longrightarrow", "→")
_OPERANDS = ("+", "-", "=", "/", r"\cdot", r"\times", r"\le", r"\leq", r"\ge", r"\geq", "<", ">")
# An equation's number that is pushed aside by hand is no factor.
_SPACED, _NUMBER = re.compile(r"(?:(?:~|\\[,;: ]) ?){2}$"), re.compile(r"\((?:[\d.]+[a-z]?|\*+)\)")


def is_sign(text: str) -> bool:
    """Whether it is the sign of a relation, or an arrow between two."""
    return _MEANINGS.get(text, ("",))[0] in ("sign", "arrow")


@dataclass(eq=False)
class Mark:
    """`kind` is sign, arrow, row, tab, gap, comma, colon, forall, exists, words, over, space, or
    math for anything else. A tab's value says whether it is the first of its row."""

    kind: str
    value: str
    tokens: list[Token]

    @property
    def place(self) -> Place:
        first, last = self.tokens[0], self.tokens[-1]
        width = max(first.width, last.offset + last.width - first.offset)
        return first._replace(width=width).place


def _starts_link(tokens: list[Token], at: int) -> bool:
    """Whether the row here opens with a sign, which no bracket left open can hide."""
    ahead = [t for t in tokens[at : at + 8] if t.kind not in ("space", "over") and t.text != "&"]
    return bool(ahead) and _MEANINGS.get(ahead[0].text, ("",))[0] == "sign"


def _group_end(tokens: list[Token], start: int) -> int:
    depth = nested = 0
    row = aligned = 0  # the last break, and the first that has an aligned sign in its row
    for at in range(start, len(tokens)):
        token = tokens[at]
        nested += (token.kind == "begin") - (token.kind == "end")
        if token.kind != "words":
            depth += token.kind in ("open", "begin") or token.text in OPENERS
            depth -= token.kind in ("close", "end") or token.text in CLOSERS
        if depth <= 0:
            return at + 1
        if token.text == r"\right" and follows_environment(tokens, at) and depth == 1:
            return at + 2  # the end of cases, which is mostly a dot
        if token.text == r"\\" and not nested:
            if _starts_link(tokens, at + 1):
                return aligned or at
            row = at
        elif token.text == "&" and not nested and _starts_link(tokens, at + 1):
            aligned = aligned or row
    return aligned or len(tokens)  # a bracket that is never closed costs only its own row


def _as_math(tokens: list[Token]) -> list[Token]:
    """Within brackets, words stay and the layout goes."""
    cases = any(token.kind == "begin" for token in tokens)
    layout = () if cases else ("&", r"\\", r"\quad", r"\qquad")
    return [
        token.becomes("char", rf"\text{{{token.text}}}") if token.kind == "words" else token
        for token in tokens
        if token.kind == "words" or (token.kind != "over" and token.text not in layout)
    ]


def _joins(text: str) -> bool:
    return text in _OPERANDS or _MEANINGS.get(text, ("",))[0] == "sign"


def _is_name(tokens: list[Token], at: int) -> bool:
    r"""Whether the words are part of an expression, as in `\text{Var}(X)` or `1 + \text{cost}`."""
    before = [t.text for t in tokens[max(0, at - 3) : at] if t.kind != "space" and t.text != "&"]
    after = [t.text for t in tokens[at + 1 : at + 4] if t.kind != "space" and t.text != "&"]
    word = re.fullmatch(r"(?!(?:and|or|if|so|for|by|then|with|where)$)\w[\w-]*", tokens[at].text)
    if before and _joins(before[-1]):
        return True
    leads = bool(after) and _joins(after[0]) and after[0] != "-"
    applied = re.match(r"(?:\\(?:left|[bB]igg?l?))?[(\[]|[_^']", "".join(after))
    return (leads and not before) or bool(word and (leads or applied))


def marks_of(undecorated: list[Token]) -> list[Mark]:
    tokens, marks = without_layout(undecorated), []
    at = tabs = 0
    while at < len(tokens):
        token, stop = tokens[at], at + 1
        pair = tokens[at : at + 2]
        if token.kind == "over" or (token.kind == "words" and not _is_name(tokens, at)):
            mark = Mark(token.kind, token.text, [token])
        elif token.kind in ("open", "begin", "words") or token.text in OPENERS:
            stop = _group_end(tokens, at)
            group = tokens[at:stop]
            words = [t.text for t in group if t.kind == "words"]
            remark = token.text in "([" and any(" " in w or w[:1] == "(" for w in words)
            if remark and next(t for t in group[1:] if t.kind != "space").kind == "words":
                mark = Mark("words", " " + written(group), group)
            else:
                mark = Mark("math", "", _as_math(group))
        elif token.text in ("^", "_") and pair[1:] and pair[1].kind in ("char", "macro"):
            mark, stop = Mark("math", "", pair), at + 2
        elif token.text in _TO and r"\forall" in [t.text for t in tokens[stop : stop + 2]]:
            mark = Mark("arrow", "implies", [token])
        elif token.text == "&":
            tabs += 1
            mark = Mark("tab", str(tabs), [token])
        elif pair[1:] and (both := _MEANINGS.get(token.text + pair[1].text)):
            mark, stop = Mark(*both, pair), at + 2
        else:
            mark = Mark(*_MEANINGS.get(token.text, ("math", "")), [token])
        pushed = "".join(t.text for t in tokens[max(0, at - 4) : at])
        if _SPACED.search(pushed) and _NUMBER.fullmatch(written(mark.tokens)):
            marks.append(Mark("gap", "", [token.becomes("macro", r"\quad")]))
        tabs = 0 if mark.kind == "row" else tabs
        marks.append(mark)
        at = stop
    return marks
